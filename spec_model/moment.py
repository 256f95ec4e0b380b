"""A point in time of which only bounds may be known."""

from typing import NamedTuple


class Moment(NamedTuple):
    """A whole number of units after a time that nobody has fixed."""

    unknown: int
    offset: int = 0

    def plus(self, units: int) -> "Moment":
        return Moment(self.unknown, self.offset + units)


ORIGIN = Moment(0)
