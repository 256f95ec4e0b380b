"""One measurement."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str

    def __str__(self) -> str:
        return f"| {self.what} | {self.measured} |"
