"""The search: a program is run again and again, each time with another answer to some choice."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

from spec_model.ecma262.script import Script
from spec_model.edits import Edit
from spec_model.limits import Budget
from spec_model.oracle.given import GivenLog
from spec_model.oracle.run import Option, Policy, Restart, Run
from spec_model.program import Program

T = TypeVar("T")

# A schedule yet to try, after its rank and a tie-break that puts the newest first: the first
# `depth` choices of an earlier path, and then another option.
_Branch = tuple[tuple[int, ...], int, list[int], int, int]
_MATCHES, _MAY_MATCH, _DIFFERS = range(3)


class Search:
    def __init__(self, program: Program, budget: Budget, edits: tuple[Edit, ...] = ()) -> None:
        self.program = program
        self.budget = budget
        self.edits = edits
        self.given: GivenLog | None = None
        self.first_lines: dict[int, str | None] = {}
        """What each option printed first when it was last taken. Mostly a guide, not a proof."""
        self.first_lines_are_certain = False
        self.scripts: dict[str, Script] = {}
        self.used: set[str] = set()
        self.left_out: set[str] = set()
        self._schedules = 0

    def until_settled(self, work: Callable[[], T]) -> T:
        """Do `work`, starting over whenever the program observes something that was left out."""
        while True:
            try:
                return work()
            except Restart:
                self.left_out.clear()
                self.first_lines.clear()

    def execute(self, run: Run) -> Run:
        self._schedules += 1
        if self._schedules > self.budget.limits.schedules:
            raise self.budget.exceeded("schedules", "Too many schedules to try them all")
        if self._schedules > 1 and self.budget.is_out_of_time():
            raise self.budget.exceeded("seconds", "Too many schedules to try them all in time")
        run.execute()
        return run

    def usual(self) -> Run:
        """The oldest ready task first, with no padding."""
        return self.execute(Run(self, 0))

    def guided(self, slack: float | None) -> Run:
        """One run that follows the given log as well as it can, and never goes back."""

        def policy(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
            if self._promise(run, usual.name) == _MATCHES:
                return usual
            return min(options(), key=lambda option: self._promise(run, option.name))

        return self._pruning(slack, (), policy)

    def all_runs(self, slack: float | None) -> Iterator[Run]:
        """A run for each schedule, the likeliest first. Each stops where it leaves the log.

        With a log, those that stray least from the best guess since the furthest line go first.
        Going depth first would try every order of some silent tasks before one earlier choice.
        """
        branches: list[_Branch] = []
        serials = count(0, -1)
        strayed = furthest = 0

        def policy(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
            nonlocal strayed, furthest
            lines, depth = len(run.log), len(run.path)
            if lines > furthest:
                strayed, furthest = 0, lines
            ranked = sorted(
                (self._promise(run, option.name), option.name != usual.name, place, option)
                for place, option in enumerate(options())
            )
            for promise, _, _, option in reversed(ranked[1:]):
                if promise == _DIFFERS and self.first_lines_are_certain:
                    run.ruled_out.append((lines, str(self.first_lines[option.name])))
                    continue
                rank = (strayed + 1 + (promise == _DIFFERS), -lines, depth) if self.given else (0,)
                heappush(branches, (rank, next(serials), run.path, depth, option.name))
            return ranked[0][3]

        states: set[object] = set()
        yield self._pruning(slack, (), policy, states)
        while branches:
            (strayed, *_), _, path, depth, name = heappop(branches)
            run = self._pruning(slack, [*path[:depth], name], policy, states)
            if not run.is_a_repeat:
                yield run

    def _pruning(
        self,
        slack: float | None,
        prefix: Sequence[int],
        policy: Policy,
        states: set[object] | None = None,
    ) -> Run:
        run = Run(self, slack, prefix, policy)
        run.prunes, run.states = True, states
        return self.execute(run)

    def _promise(self, run: Run, name: int) -> int:
        line = self.first_lines.get(name)
        if line is None or self.given is None:
            return _MAY_MATCH
        return _MATCHES if self.given.has(len(run.log), line) else _DIFFERS
