"""The log that is being judged."""

from collections.abc import Iterable
from functools import cached_property

from spec_model.session import split_lines


class GivenLog:
    def __init__(self, entries: Iterable[str], typed: bool) -> None:
        self.typed = typed
        """Spacing does not count, since an editor or a web page may have changed it."""
        self.lines = [line for entry in entries for line in split_lines(entry)]
        self._keys = [self.key(line) for line in self.lines] if typed else self.lines

    def key(self, line: str) -> str:
        return " ".join(line.split()) if self.typed else line

    def has(self, index: int, line: str) -> bool:
        return index < len(self._keys) and self._keys[index] == (
            self.key(line) if self.typed else line
        )

    @cached_property
    def _all(self) -> frozenset[str]:
        return frozenset(self._keys)

    def doubt(self, index: int, line: str, fixed_prefix: str | None, stream: str) -> str | None:
        """Why a conforming console might not have `line` at `index`, though the model does."""
        if self.key(line) in self._all:
            return None
        if stream == "err":
            return "whether console.warn and console.error go to the log"
        if fixed_prefix is None or index >= len(self._keys):
            return None
        starts_alike = self._keys[index].startswith(self.key(fixed_prefix))
        return "how a console prints an object" if starts_alike else None

    def doubt_after_an_error(self, index: int) -> str | None:
        if index < len(self.lines) and self.lines[index].lstrip().startswith("Uncaught"):
            return "how a console shows an uncaught error"
        return None
