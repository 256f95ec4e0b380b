"""The search: a program is run again and again, each time with another answer to some choice."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count

from spec_model.limits import Budget
from spec_model.oracle.choices import Host, Option, members
from spec_model.oracle.logs.given import Line
from spec_model.oracle.question import Question
from spec_model.oracle.run import Policy, Run
from spec_model.overrides import Override
from spec_model.program import Program

# A schedule yet to try, after its rank and a tie-break that puts the newest first: the first
# `depth` choices of an earlier path, and then another option.
_Branch = tuple[tuple[int, ...], int, list[int], int, int]
_MATCHES, _MAY_MATCH, _DIFFERS = range(3)


def _open_host(run: Run) -> Host:
    """Most questions need only one host, so neither is imported before it is needed."""
    if run.program.host == "node":
        from spec_model.oracle.node.host import NodeHost

        return NodeHost(run)
    from spec_model.oracle.html.host import WindowHost

    return WindowHost(run)


class Search(Question):
    def __init__(
        self, program: Program, budget: Budget, overrides: tuple[Override, ...] = ()
    ) -> None:
        super().__init__(program, budget, overrides, _open_host)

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

    def usual(self) -> Run:
        """The oldest ready task first, with no padding."""
        return self.execute(Run(self, 0))

    def guided(self, slack: float | None) -> Run:
        """One run that follows the given log as well as it can, and never goes back."""

        def policy(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
            if self._promise(run, usual) == _MATCHES:
                return usual
            return min(options(), key=lambda option: self._promise(run, option))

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
                (self._promise(run, option), option.name != usual.name, place, option)
                for place, option in enumerate(options())
            )
            run.steps += 4 * len(ranked)
            for promise, _, _, option in reversed(ranked[1:]):
                if promise == _DIFFERS and self.first_lines_are_certain:
                    run.ruled_out += (
                        (lines, str(self.first_lines[m.name])) for m in members(option)
                    )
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

    def _promise(self, run: Run, option: Option) -> int:
        def of(line: Line | None) -> int:
            if line is None or run.comparison is None:
                return _MAY_MATCH
            return _MATCHES if run.comparison.allows(line) else _DIFFERS

        return min(of(self.first_lines.get(each.name)) for each in members(option))
