"""The engine takes all code for one file. So each of a program's files gets lines of its own."""

from bisect import bisect_right
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from spec_model.ecma262.script import MODEL_LINES
from spec_model.errors import Unsupported
from spec_model.program import Program


class Source(NamedTuple):
    url: str
    """Empty for the program's own script or page, which starts on line 1."""
    text: str
    first_line: int
    is_a_file: bool = False
    """False for code that a script has made, which has the `url` that its imports start from."""
    page_lines: tuple[int, ...] = ()
    """For code that is made from an attribute in the page: where each of its lines stands there."""

    @property
    def name(self) -> str:
        """For people. Empty for the program's own script or page."""
        if not self.is_a_file:
            return self.url and "code that a script made"
        scheme, _, path, *_ = urlsplit(self.url)
        return unquote(path[1:]) if scheme == "http" else f"a {scheme}: URL"

    def line(self, engine_line: int) -> int:
        return engine_line - self.first_line + 1


class Sources:
    def __init__(self, program: Program) -> None:
        self.all = [Source("", program.script, 1)]
        self._first_lines: dict[tuple[str, str, tuple[int, ...]], int] = {}

    def first_line(
        self, url: str, text: str, is_a_file: bool = True, page_lines: tuple[int, ...] = ()
    ) -> int:
        """Where a file starts. It is the same in every run of a question."""
        if (key := (url, text, page_lines)) not in self._first_lines:
            last = self.all[-1]
            first_line = last.first_line + _count_lines(last.text)
            if first_line + _count_lines(text) > MODEL_LINES:
                raise Unsupported(f"The program's files have more than {MODEL_LINES:,} lines.")
            self.all.append(Source(url, text, first_line, is_a_file, page_lines))
            self._first_lines[key] = first_line
        return self._first_lines[key]

    def at(self, engine_line: int) -> Source:
        return self.all[bisect_right(self.all, engine_line, key=lambda each: each.first_line) - 1]

    def as_written(self, engine_line: int) -> int | None:
        """The line of the program's own text or files that it stands for, if there is one."""
        source = self.at(engine_line)
        if source.page_lines:
            return source.page_lines[: source.line(engine_line)][-1]
        return engine_line if source.is_a_file or not source.url else None


def _count_lines(text: str) -> int:
    return len(text.splitlines()) + 1
