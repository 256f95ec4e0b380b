"""Small changes to the model's source, which describe how an implementation differs from it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent


class Override(NamedTuple):
    """Replace `old`, which occurs exactly once in `file` (relative to this package), by `new`."""

    file: str
    old: str
    new: str


@cache
def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def edited(path: Path, overrides: tuple[Override, ...]) -> str:
    """The text of one of the model's files, with those of `edits` that are about it."""
    source = _source(path)
    for edit in overrides:
        if ROOT / edit.file == path:
            if source.count(edit.old) != 1:
                raise ValueError(f"{edit.file} does not contain exactly one {edit.old!r}")
            source = source.replace(edit.old, edit.new)
    return source
