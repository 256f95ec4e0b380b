"""Virtual time, where some things happen at a time that nobody fixed.

A frame or a response may come at any time, and a timer set there counts from that time. So a
moment is an offset from such an unknown, and the clock keeps what the schedule so far implies about
the differences between unknowns (a difference-bound matrix). Most programs have only unknown 0.
"""

from collections.abc import Container, Sequence
from typing import TypeAlias

Moment: TypeAlias = tuple[int, float]
"""An unknown, and milliseconds after it."""


class WindowClock:
    def __init__(self) -> None:
        self.now: Moment = (0, 0)
        self._most: dict[int, dict[int, float]] = {0: {0: 0}}
        """`_most[a][b]` is the most that unknown a can be after unknown b."""
        self._unknowns = 0

    def state(self) -> object:
        rows = ((a, *row.items()) for a, row in self._most.items())
        return (self.now, self._unknowns, *rows)

    def after(self, milliseconds: float) -> Moment:
        return (self.now[0], self.now[1] + milliseconds)

    def most(self, a: Moment, b: Moment) -> float:
        """The most that `a` can be after `b`."""
        return a[1] - b[1] + self._most[a[0]][b[0]]

    def allows(self, moment: Moment, limits: Sequence[Moment], slack: float) -> bool:
        """Whether `moment` can be no later than each of `limits`, give or take the slack."""
        return all(self.most(limit, moment) + slack >= 0 for limit in limits)

    def require(self, moment: Moment, limits: Sequence[Moment], slack: float) -> None:
        """Record that it is so."""
        unknown, offset = moment
        tighter = {other: bound - offset for other, bound in self._cap(limits, slack).items()}
        for row in self._most.values():
            via = row[unknown]
            for other, bound in tighter.items():
                row[other] = min(row[other], via + bound)

    def wait_until(self, moment: Moment) -> None:
        if self.most(self.now, moment) <= 0:
            self.now = moment
        elif self.most(moment, self.now) > 0:
            column = {
                other: min(self.most((other, 0), moment), self.most((other, 0), self.now))
                for other in self._most
            }
            self._move(self._cap([moment], 0), column)

    def wait_any_time(self, limits: Sequence[Moment], slack: float) -> None:
        """Let an unknown time pass, but no further than the first of `limits`."""
        column = {other: self.most((other, 0), self.now) for other in self._most}
        self._move(self._cap(limits, slack), column)

    def keep_only(self, unknowns: Container[int]) -> None:
        for unused in [u for u in self._most if u not in unknowns and u != self.now[0]]:
            del self._most[unused]
            for row in self._most.values():
                del row[unused]

    def _cap(self, limits: Sequence[Moment], slack: float) -> dict[int, float]:
        """The most that a moment can be after each unknown, if it is within `limits`."""
        return {
            other: min(self.most(limit, (other, 0)) for limit in limits) + slack
            for other in self._most
        }

    def _move(self, cap: dict[int, float], column: dict[int, float]) -> None:
        """Make now a new unknown. Time never runs backwards, whatever `cap` says."""
        row = {other: max(cap[other], self.most(self.now, (other, 0))) for other in self._most}
        self._unknowns += 1
        new = self._unknowns
        for other, bound in column.items():
            self._most[other][new] = bound
        self._most[new] = {**row, new: 0}
        self.now = (new, 0)
