"""Untrusted text, made fit to show, to link to and to name a file after."""

import json
import re
from collections.abc import Iterable

# Control characters other than tab and newline, marks that reorder text, and what UTF-8 or XML
# cannot hold.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_WEB_ADDRESS = re.compile(r"https?://[\w.~:/?#@!$&'()*+,;=%\[\]-]+", re.ASCII | re.IGNORECASE)
_LANGUAGES = {"js": "js", "mjs": "js", "cjs": "js", "json": "json", "html": "html", "css": "css"}
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")


def visible(text: str) -> str:
    """The text, with an escape such as `\\x1b` for each character that would not show."""
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def json_line(document: object) -> str:
    """JSON in which no `##[name]` is left for a CI log to take as a command."""
    # The standard library's encoder, unlike pydantic's, keeps lone surrogates.
    return re.sub(r"#(?=#\w*\[)", r"\\u0023", json.dumps(document))


def one_line(text: str, limit: int = 300) -> str:
    return clip(visible(text).replace("\n", r"\n").replace("\t", r"\t"), limit)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def lines_of(log: Iterable[str]) -> list[str]:
    """A log as the oracle counts it: an entry with newlines is several lines."""
    return [line for entry in log for line in entry.split("\n")]


def language_of(file_name: str) -> str:
    """A name that both Pygments and Markdown know."""
    return _LANGUAGES.get(file_name.rpartition(".")[2].lower(), "text")


def web_address(url: str) -> str:
    """The URL if a page may link to it, and otherwise nothing."""
    return url if _WEB_ADDRESS.fullmatch(url) else ""


def file_names(names: Iterable[str]) -> list[str]:
    """A stem for each name that is safe in a path and a URL, and distinct on any file system."""
    stems: dict[str, None] = {}
    for name in names:
        base = re.sub(r"[^a-z0-9._]+", "-", name.lower())[-80:].strip("-.") or "unnamed"
        base = stem = _WINDOWS_DEVICE.sub(r"\1_", base)
        number = 1
        while stem in stems:
            number += 1
            stem = f"{base}-{number}"
        stems[stem] = None
    return list(stems)
