"""The search: a program is run again and again, each time with another answer to some choice."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from itertools import count

from spec_model.errors import Unsupported, Untrackable
from spec_model.limits import Budget
from spec_model.oracle.choices import Host, Option
from spec_model.oracle.question import Question
from spec_model.oracle.run import DIFFERS, MATCHES, Diverged, Policy, Run
from spec_model.overrides import Override
from spec_model.program import HostName, Program

# A schedule yet to try, after its rank and a tie-break that puts the newest first: the first
# `depth` choices of an earlier path, and then another option.
_Branch = tuple[tuple[int, ...], int, list[int], int, int]

# The plain search goes on for this long, and then while it needs no more runs for each outcome.
_FEW_SCHEDULES, _LITTLE_WORK, _REPEATS = 40, 50_000, 4
_SHARES, _MANY_QUIET_TASKS = 3, 16


@cache
def _host_class(name: HostName) -> Callable[[Run], Host]:
    """Most questions need only one host, so neither is imported before it is needed."""
    if name == "node":
        from spec_model.oracle.node.host import NodeHost

        return NodeHost
    from spec_model.oracle.html.host import WindowHost

    return WindowHost


class Search(Question):
    def __init__(
        self, program: Program, budget: Budget, overrides: tuple[Override, ...] = ()
    ) -> None:
        super().__init__(program, budget, overrides, _host_class(program.host))
        self._is_reducing = False

    def execute(self, run: Run, is_counted: bool = True) -> Run:
        limits = self.budget.limits
        if self.schedules >= limits.schedules and is_counted:
            raise self.budget.exceeded("schedules", "Too many schedules to try them all")
        if self.work > limits.work:
            raise self.budget.exceeded("work", "Too much work to try every schedule")
        if self.work and self.budget.is_out_of_time():
            raise self.budget.exceeded("seconds", "Too many schedules to try them all in time")
        run.execute()
        self.schedules += is_counted
        self.work += run.work()
        return run

    @contextmanager
    def briefly(self, work: int) -> Iterator[None]:
        """Allow only this much more work."""
        limits = self.budget.limits
        self.budget.limits = replace(limits, work=min(limits.work, self.work + work))
        try:
            yield
        finally:
            self.budget.limits = limits

    def usual(self) -> Run:
        """The oldest ready task first, with no padding."""
        return self.execute(Run(self, 0))

    def guided(self, slack: float | None) -> Run:
        """One run that follows the given log as well as it can, and never goes back."""

        def policy(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
            if run.promise_of(usual) == MATCHES or run.is_starving(usual):
                return usual
            return min(options(), key=run.promise_of)

        return self.pruning(slack, (), policy)

    def all_runs(self, slack: float | None, *, or_at_any_slack: bool = False) -> Iterator[Run]:
        """Runs that between them have every outcome. Each may stop where it leaves the log.

        The plain search goes first, since it mostly ends at once. If it keeps finding what it has
        found, the reduced one takes over. With `or_at_any_slack`, that may show instead that no
        slack gives the log, which is cheaper, as time then plays no part.
        """
        plain = self.plain_runs(slack)
        if not (self._is_reducing and self._may_reduce()) and not (
            yield from self._until_wasteful(plain)
        ):
            return
        if or_at_any_slack and slack != math.inf:
            with suppress(Untrackable, Diverged):
                yield from self._settled_at_any_slack(slack)
                return
        try:
            self._is_reducing = True
            yield from self.reduced_runs(slack)
        except Untrackable:
            self._is_reducing = False
            yield from plain

    def _until_wasteful(self, plain: Iterator[Run]) -> Generator[Run, None, bool]:
        """False if the runs come to an end first."""
        outcomes, start = set(), self.work
        for tried, run in enumerate(plain, 1):
            yield run
            outcomes.add(None if self.given else self.outcome_of(run))
            is_long = tried >= _FEW_SCHEDULES or self.work - start >= _LITTLE_WORK
            if is_long and tried > _REPEATS * len(outcomes) and self._may_reduce():
                return True
        return False

    def _settled_at_any_slack(self, slack: float | None) -> list[Run]:
        """All the runs, if none gives the log; or one that gives it within the slack as well."""
        runs = []
        for run in self.reduced_runs(math.inf):
            if not run.mismatch:
                return [self._confirmed(run, slack)]
            if run.mismatch.doubt:
                raise Untrackable(run.mismatch.doubt.cause)
            runs.append(run)
        return runs

    def outcome_of(self, run: Run) -> tuple[str, ...]:
        return tuple(line for line in run.log if self.observed is None or line in self.observed)

    def plain_runs(self, slack: float | None) -> Iterator[Run]:
        """A run for each schedule, the likeliest first.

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
            is_starving = run.is_starving(usual)
            ranked = sorted(
                (
                    run.promise_of(option) * (not is_starving),
                    option.name != usual.name,
                    place,
                    option,
                )
                for place, option in enumerate(options())
            )
            run.steps += 4 * len(ranked)
            for promise, _, _, option in reversed(ranked[1:]):
                rank = (strayed + 1 + (promise == DIFFERS), -lines, depth) if self.given else (0,)
                heappush(branches, (rank, next(serials), run.path, depth, option.name))
            return ranked[0][3]

        yield self.pruning(slack, (), policy)
        while branches:
            (strayed, *_), _, path, depth, name = heappop(branches)
            yield self.pruning(slack, [*path[:depth], name], policy)

    def reduced_runs(self, slack: float | None) -> Iterator[Run]:
        """Raises `Untrackable`. The work that it has done then does not count."""
        from spec_model.oracle.reduction.recording import RecordedRun
        from spec_model.oracle.reduction.search import reduced_runs

        start = self.work
        # The plain search may yet be the quicker way to a given log, so it keeps its share,
        # unless so many tasks are quiet that it could never end.
        most = self.budget.limits.work // _SHARES if self.given else math.inf
        try:
            for run in reduced_runs(self, slack, self.execute):
                run.slack_mattered |= slack != math.inf and run.horizon > 0
                yield self._confirmed(run, slack) if self.given and not run.mismatch else run
                turns = run.turns if isinstance(run, RecordedRun) else ()
                quiet = sum(not turn.is_observed for turn in turns)
                if self.work - start > most and quiet < _MANY_QUIET_TASKS:
                    raise Untrackable("so many schedules")
        except (Untrackable, Unsupported, Diverged) as error:
            self.work = start
            raise Untrackable(str(error)) from error

    def _may_reduce(self) -> bool:
        """Where lines or reports of the host's may stand depends on more than footprints say."""
        return (
            self.wants_tracking
            and "workers" not in self.used
            and self.budget.limits.schedules > 2 * _FEW_SCHEDULES
            and not (self.run_limits or (self.given and self.given.may_have_reports))
        )

    def _confirmed(self, recorded: Run, slack: float | None) -> Run:
        """A run with footprints knows less of the time between readings, and so accepts more."""
        run = self.execute(Run(self, slack, recorded.path))
        if run.mismatch:
            raise Untrackable("the time between two readings")
        return run

    def pruning(
        self, slack: float | None, prefix: Sequence[int], policy: Policy, is_counted: bool = True
    ) -> Run:
        """A run that stops at a wrong line."""
        run = Run(self, slack, prefix, policy)
        run.prunes = True
        return self.execute(run, is_counted)
