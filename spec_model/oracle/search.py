"""The search: a program is run again and again, each time with another answer to some choice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

from spec_model.ecma262.lowering.dropped_ids import drops_ids
from spec_model.ecma262.script import Mode
from spec_model.errors import NeedsModule
from spec_model.limits import Budget, Limits
from spec_model.oracle.logs.given import GivenLog, Line
from spec_model.oracle.run import Option, Policy, Restart, Run
from spec_model.overrides import Override
from spec_model.program import Program

T = TypeVar("T")

# A schedule yet to try, after its rank and a tie-break that puts the newest first: the first
# `depth` choices of an earlier path, and then another option.
_Branch = tuple[tuple[int, ...], int, list[int], int, int]
_MATCHES, _MAY_MATCH, _DIFFERS = range(3)


class Search:
    def __init__(
        self, program: Program, budget: Budget, overrides: tuple[Override, ...] = ()
    ) -> None:
        self.program = program
        self.budget = budget
        self.overrides = overrides
        self.given: GivenLog | None = None
        self.first_lines: dict[int, Line | None] = {}
        """What each option printed first when it was last taken. Mostly a guide, not a proof."""
        self.first_lines_are_certain = False
        self.mode: Mode = "plain"
        self.was_taken_for_a_module = False
        self.wants_tracking = False
        self.open_kinds: set[str] = set()
        self.run_limits: Limits | None = None
        """Where every run just ends, for the beginnings of an endless program."""
        self.limits_after_a_mismatch: Limits | None = None
        self.work = 0
        self.used: set[str] = set()
        self.left_out: set[str] = set()
        self._schedules = 0

    def until_settled(self, work: Callable[[], T]) -> T:
        """Do `work`, starting over whenever the program observes something that was left out."""
        while True:
            try:
                return work()
            except NeedsModule:
                # Node 24 takes such a file for an ES module, whatever its name.
                if self.program.host != "node" or self.program.module:
                    raise
                self.program = replace(self.program, module=True)
                self.was_taken_for_a_module = True
            except Restart:
                self.left_out.clear()
                self.first_lines.clear()

    def note_open_value(self, kind: str) -> None:
        self.open_kinds.add(kind)
        if self.wants_tracking or kind == "anything":
            self.track_open_values()

    def track_open_values(self) -> None:
        """From now on, or from when the program first gets one. It costs time, and a log that the
        model's own values give needs no tracking to pass."""
        self.wants_tracking = True
        if self.mode != "plain" or not self.open_kinds:
            return
        if self.open_kinds != {"id"} or not drops_ids(self.program.script):
            self.mode, self._schedules = "tracked", 0
            raise Restart

    def execute(self, run: Run, is_counted: bool = True) -> Run:
        limits = self.budget.limits
        if self._schedules >= limits.schedules and is_counted:
            raise self.budget.exceeded("schedules", "Too many schedules to try them all")
        if self.work > limits.work:
            raise self.budget.exceeded("work", "Too much work to try every schedule")
        if self.work and self.budget.is_out_of_time():
            raise self.budget.exceeded("seconds", "Too many schedules to try them all in time")
        run.execute()
        self._schedules += is_counted
        self.work += run.work()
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
            run.steps += 4 * len(ranked)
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
        if line is None or run.comparison is None:
            return _MAY_MATCH
        return _MATCHES if run.comparison.allows(line) else _DIFFERS
