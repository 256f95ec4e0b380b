"""A folder as a program's `files`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from spec_model.errors import Unsupported

LARGEST_FILE = 16 << 20
"""Bytes."""


class Folder(Mapping[str, str]):
    """Reads each file once, when it is first asked for, and lists only those.

    A name that leads out of the folder, by `..` or by a link, is one that it does not have.
    """

    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).resolve()
        self.missing: dict[str, None] = {}
        """The names that were asked for in vain."""
        self._texts: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        if name not in self._texts:
            self._texts[name] = self._read(name)
        return self._texts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._texts))

    def __len__(self) -> int:
        return len(self._texts)

    def _read(self, name: str) -> str:
        try:
            file = (self.root / name).resolve()
            is_there = file.is_relative_to(self.root) and file.is_file()
        except (OSError, RuntimeError, ValueError):  # Too long, a loop of links, a null character.
            is_there = False
        if not is_there:
            self.missing[name] = None
            raise KeyError(name)
        try:
            if file.stat().st_size > LARGEST_FILE:
                raise Unsupported(f"The file {name} is larger than {LARGEST_FILE >> 20} MB.")
            return file.read_bytes().decode("utf-8-sig")
        except OSError as error:
            raise Unsupported(f"The file {name} cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise Unsupported(f"The file {name} is not UTF-8 text; save it as UTF-8.") from None
