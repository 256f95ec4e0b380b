"""Time, of which only bounds are known: the solver behind both hosts' clocks.

Each moment that nothing fixes is an unknown whole number. A schedule is possible if the bounds that
it puts on their differences have a solution. The timeline keeps one solution, and repairs it when
a new bound is added by moving unknowns later.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from spec_model.moment import Moment

Bound: TypeAlias = tuple[int, int, int]
"""`(a, b, gap)`: unknown b is at least `gap` after unknown a."""
Bounds: TypeAlias = Sequence[Bound]


def no_later(early: Moment, late: Moment) -> Bound:
    return early.unknown, late.unknown, early.offset - late.offset


def earlier(early: Moment, late: Moment) -> Bound:
    return early.unknown, late.unknown, early.offset - late.offset + 1


class Timeline:
    """Its methods take alternatives: sets of bounds, of which at least one is to hold."""

    def __init__(self, count_steps: Callable[[int], None]) -> None:
        self._count_steps = count_steps
        self._values = [0]
        self._edges: list[list[tuple[int, int]]] = [[]]
        self._open: list[list[Sequence[Bounds]]] = [[]]
        """For each unknown, the undecided alternatives that moving it later can break."""
        self._least = [0]
        self._most: list[float] = [0]
        """Loose limits, counted from the origin, that settle most questions with no search."""
        self._moved: list[tuple[int, int]] = []
        self._tried: list[int] = []

    def new(self, after: Sequence[Moment], until: Moment | None = None) -> Moment:
        """An unknown between these. The caller has made sure that there is room for it."""
        moment = Moment(len(self._values))
        self._values.append(max(map(self.value, after)))
        self._edges.append([])
        self._open.append([])
        self._least.append(max(map(self.least, after)))
        self._most.append(math.inf)
        for each in after:
            self._edges[each.unknown].append((moment.unknown, each.offset))
        if until:
            self.require([no_later(moment, until)])
            self._most[-1] = self.most(until)
        return moment

    def value(self, moment: Moment) -> int:
        """In the solution at hand."""
        return self._values[moment.unknown] + moment.offset

    def least(self, moment: Moment) -> int:
        return self._least[moment.unknown] + moment.offset

    def most(self, moment: Moment) -> float:
        return self._most[moment.unknown] + moment.offset

    def holds(self, *alternatives: Bounds) -> bool:
        """In the solution at hand."""
        values = self._values
        for bounds in alternatives:
            for a, b, gap in bounds:
                if values[a] + gap > values[b]:
                    break
            else:
                return True
        return False

    def allows(self, *alternatives: Bounds) -> bool:
        if self.holds(*alternatives):
            return True
        if all(map(self._is_hopeless, alternatives)):
            return False
        solved = self._solve(alternatives)
        self._undo(0, 0)
        return solved

    def prefer(self, *alternatives: Bounds) -> bool:
        """Change to a solution in which this holds, if there is one. It commits to nothing."""
        if self.holds(*alternatives):
            return True
        solved = self._solve(alternatives)
        self._moved.clear()
        self._undo(0, 0)
        return solved

    def require(self, *alternatives: Bounds) -> None:
        if not self.prefer(*alternatives):
            raise AssertionError("The schedule contradicts itself")
        alive = [bounds for bounds in alternatives if not self._is_hopeless(bounds)]
        if len(alive) > 1:
            for unknown in {a for bounds in alive for a, _, _ in bounds}:
                self._open[unknown].append(alive)
            return
        for a, b, gap in alive[0]:
            if a != b and self._most[a] + gap > self._least[b]:
                self._edges[a].append((b, gap))

    def _is_hopeless(self, bounds: Bounds) -> bool:
        return any(
            gap > 0 if a == b else self._least[a] + gap > self._most[b] for a, b, gap in bounds
        )

    def _solve(self, alternatives: Sequence[Bounds]) -> bool:
        """Try each alternative, and in turn those of whatever its repair breaks."""
        stack: list[tuple[Iterator[Bounds], int, int, int]] = [(iter(alternatives), 0, 0, 0)]
        while stack:
            self._count_steps(12 + 2 * (len(self._moved) - stack[-1][2]))
            untried, checked, moved, tried = stack[-1]
            self._undo(moved, tried)
            bounds = next(untried, None)
            if bounds is None:
                stack.pop()
            elif not self._is_hopeless(bounds) and all(self._try(*bound) for bound in bounds):
                for place in range(checked, len(self._moved)):
                    undecided = self._open[self._moved[place][0]]
                    if broken := next((each for each in undecided if not self.holds(*each)), None):
                        stack.append((iter(broken), place, len(self._moved), len(self._tried)))
                        break
                else:
                    return True
        return False

    def _try(self, a: int, b: int, gap: int) -> bool:
        """Add a bound for now. It is impossible if the repair comes round to moving `a`."""
        values, edges = self._values, self._edges
        edges[a].append((b, gap))
        self._tried.append(a)
        if values[a] + gap <= values[b]:
            return True
        moves = deque([(b, values[a] + gap)])
        while moves:
            unknown, value = moves.popleft()
            if value > values[unknown]:
                if unknown == a:
                    return False
                self._moved.append((unknown, values[unknown]))
                values[unknown] = value
                for other, distance in edges[unknown]:
                    if value + distance > values[other]:
                        moves.append((other, value + distance))
        return True

    def _undo(self, moved: int, tried: int) -> None:
        while len(self._moved) > moved:
            unknown, value = self._moved.pop()
            self._values[unknown] = value
        while len(self._tried) > tried:
            self._edges[self._tried.pop()].pop()
