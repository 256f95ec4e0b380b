"""One measurement, and the goal that it is held against."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    goal: str
    met: bool

    def __str__(self) -> str:
        return (
            f"| {self.what} | {self.measured} | {self.goal}{'' if self.met else ': **missed**'} |"
        )
