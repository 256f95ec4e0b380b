"""The forms that a TARGET can have."""

import re

_CLASS = re.compile(r"(.+):([^\W\d][\w.]*)")


def names_a_file(text: str) -> bool:
    return text.lower().endswith(".toml")


def names_a_class(text: str) -> bool:
    return not names_a_file(text) and bool(_CLASS.fullmatch(text))
