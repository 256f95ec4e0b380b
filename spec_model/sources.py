"""The engine takes all code for one file. So each of a program's files gets lines of its own."""

from bisect import bisect_right
from typing import NamedTuple

from spec_model.ecma262.script import MODEL_LINES
from spec_model.errors import Unsupported
from spec_model.program import Program


class Source(NamedTuple):
    url: str
    """Empty for the program's own script or page, which starts on line 1."""
    text: str
    first_line: int

    def line(self, engine_line: int) -> int:
        return engine_line - self.first_line + 1


class Sources:
    def __init__(self, program: Program) -> None:
        self.all = [Source("", program.script, 1)]
        self._is_page = program.page
        self._first_lines: dict[str, int] = {}

    def first_line(self, url: str, text: str) -> int:
        """Where a file starts. It is the same in every run of a question."""
        if url not in self._first_lines:
            last = self.all[-1]
            first_line = last.first_line + _count_lines(last.text)
            if first_line + _count_lines(text) > MODEL_LINES:
                raise Unsupported(f"The program's files have more than {MODEL_LINES:,} lines.")
            self.all.append(Source(url, text, first_line))
            self._first_lines[url] = first_line
        return self._first_lines[url]

    def holds(self, code: str, first_line: int) -> bool:
        """Whether code is a whole file or a page's script, and not made from a string."""
        source = self.at(first_line)
        lines = source.text.split("\n", source.line(first_line) - 1)
        return code == source.text or (self._is_page and f">{code}<" in lines[-1])

    def at(self, engine_line: int) -> Source:
        return self.all[bisect_right(self.all, engine_line, key=lambda each: each.first_line) - 1]


def _count_lines(text: str) -> int:
    return len(text.splitlines()) + 1
