"""Users' files and folders, and saying what is wrong with them."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from reports.writing import write_files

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


def unwritable(error: OSError, place: Path) -> BadInput:
    return bad_file(Path(error.filename or place), f"cannot be written: {error.strerror}")


def write_text(path: Path, text: str) -> None:
    """Write a UTF-8 file, and the folders that lead to it. A failure leaves the old one whole."""
    try:
        write_files({path: text})
    except OSError as error:
        raise unwritable(error, path) from None


def check_writable(folder: Path) -> None:
    """Refuse now, not after a long run, a folder that cannot be made or written to."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise bad_file(folder, f"cannot be written: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise bad_file(folder, "cannot be written: Permission denied")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make an --out folder, and keep other runs out of it until the block or the process ends."""
    check_writable(folder)
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(error, folder) from None
        if sys.platform != "win32":
            import fcntl

            try:
                descriptor = os.open(folder, os.O_RDONLY)
                held.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise bad_file(
                    folder,
                    "another loopspec run is using this folder; give each run its own --out, "
                    "and merge them with `loopspec report`",
                ) from None
            except OSError:
                pass  # Some network file systems have no locks.
        yield


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing if no choice is close."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower, n=1, cutoff=0.7)
    return f" (did you mean {by_lower[close[0]]!r}?)" if close else ""
