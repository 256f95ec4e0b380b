"""Reading what users hand in, and saying what is wrong with it."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

STDIN = Path("-")


class BadInput(Exception):
    """A file or an argument is at fault. The message gives the place and the cause."""


def bad_file(
    path: Path, cause: str, line: int | None = None, column: int | None = None
) -> BadInput:
    """An error in the form `file:line:column: cause`, which editors can follow."""
    place = ["<stdin>" if path == STDIN else path, line, line and column]
    return BadInput(":".join(str(part) for part in place if part) + f": {cause}")


def read_text(path: Path) -> str:
    """The text of a UTF-8 file. `-` is standard input."""
    try:
        source = sys.stdin.fileno() if path == STDIN else path
        with open(source, encoding="utf-8-sig", closefd=path != STDIN) as file:
            return file.read()
    except OSError as error:
        raise bad_file(path, f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise bad_file(path, "this is not UTF-8 text; save the file as UTF-8", line) from None


def write_text(path: Path, text: str) -> None:
    """Write a UTF-8 file, and the folders that lead to it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise bad_file(path, f"cannot be written: {error.strerror}") from None


def check_writable(folder: Path) -> None:
    """Refuse now, not after a long run, a folder that cannot be made or written to."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise bad_file(folder, f"cannot be written: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise bad_file(folder, "cannot be written: Permission denied")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing if no choice is close."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower, n=1, cutoff=0.7)
    return f" (did you mean {by_lower[close[0]]!r}?)" if close else ""
