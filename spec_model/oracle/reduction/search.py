"""Runs each variation that no earlier run has covered, until none is left."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Any

from spec_model.errors import Untrackable
from spec_model.oracle.choices import Option, members
from spec_model.oracle.question import Question
from spec_model.oracle.reduction.execution import Execution, each_in
from spec_model.oracle.reduction.logs import Log, other_logs
from spec_model.oracle.reduction.recording import RecordedRun, Strictness, TooLenient
from spec_model.oracle.reduction.steering import NoRoute, Route, route_for
from spec_model.oracle.reduction.variations import Variation, variations
from spec_model.oracle.run import MATCHES, Run

_MOST_DETOURS = 4
_FEW_TURNS = 20


def reduced_runs(
    question: Question, slack: float | None, execute: Callable[[Run], object]
) -> Iterator[Run]:
    """A run for each outcome, and few others. Raises `Untrackable` where it cannot be sure."""
    # Noting a page's footprints takes several times as long as running it.
    lists_a_page = question.program.page and not question.given and question.observed is None
    strictness = Strictness(log=not lists_a_page)
    logs: set[Log] = set()
    while True:
        try:
            untried: list[dict[object, bool]] = [{}]
            while untried:
                given = untried.pop()
                answers = dict(given)
                yield from _Search(question, slack, answers, strictness, logs).runs(execute)
                for asked in list(answers)[len(given) :]:
                    untried.append({**given, asked: False})
                    given = {**given, asked: True}
            return
        except TooLenient:
            continue
        except NoRoute:
            if strictness.lanes:
                raise Untrackable("which schedules are possible") from None
            strictness.lanes = True


class _Search:
    """With one answer to each question of `either`."""

    def __init__(
        self,
        question: Question,
        slack: float | None,
        answers: dict[object, bool],
        strictness: Strictness,
        logs: set[Log],
    ) -> None:
        self.question = question
        self.slack = slack
        self.answers = answers
        self.strictness = strictness
        self.logs = logs
        self._runs_with: dict[int, int] = {}
        """For each turn's id, the set of the runs that have it."""
        self._influences: list[dict[int, list[int]]] = []
        """For each run, what came before each task."""

    def runs(self, execute: Callable[[Run], object]) -> Iterator[Run]:
        untried: list[tuple[int, int, Variation]] = []
        serials = count()
        route: Route | None = None
        while True:
            run = RecordedRun(
                self.question, self.slack, _Driver(route), self.answers, self.strictness
            )
            execute(run)
            if run.comparison and not run.mismatch:
                yield run
                return
            run.steps = 0
            execution = Execution(run)
            self._remember(execution)
            if route and not self._is_covered(route.variation):
                raise NoRoute
            # With a log, the runs that got furthest are varied first.
            rank = -run.mismatch.index if run.mismatch else 0
            for variation in variations(execution):
                heappush(untried, (rank, next(serials), variation))
            self.question.work += run.steps
            if run.comparison and route is None and _is_nothing_gained(execution):
                raise Untrackable("tasks that all print and affect each other")
            yield run
            if not self.strictness.log:
                yield from other_logs(execution, self.logs, execute)
            route = None
            while route is None or self._is_covered(route.variation):
                if not untried:
                    return
                route = self._route_for(heappop(untried)[2])

    def _route_for(self, variation: Variation) -> Route | None:
        run = variation.execution.run
        run.steps = 10
        route = None if self._is_covered(variation) else route_for(variation)
        self.question.work += run.steps
        return route

    def _remember(self, execution: Execution) -> None:
        bit = 1 << len(self._influences)
        for id_ in execution.ids:
            self._runs_with[id_] = self._runs_with.get(id_, 0) | bit
        self._influences.append(
            {turn.task.name: execution.influences(i) for i, turn in enumerate(execution.turns)}
        )

    def _is_covered(self, variation: Variation) -> bool:
        """Whether some run has all the kept turns, and the task with nothing else before it."""
        execution, kept, task = variation
        runs = -1
        for each in execution.latest_of(kept, execution.history):
            runs &= self._runs_with[execution.ids[each]]
        ids = {execution.ids[each] for each in each_in(kept)}
        execution.run.steps += len(ids) // 4
        found = (self._influences[each].get(task.name) for each in each_in(runs))
        return any(each is not None and ids.issuperset(each) for each in found)


def _is_nothing_gained(execution: Execution) -> bool:
    """The plain search then tries as few schedules, and each costs less."""
    turns = execution.turns[1:]
    is_long = len(turns) > _FEW_TURNS
    return is_long and not execution.run.ruled_out and all(turn.is_observed for turn in turns)


class _Driver:
    """The policy of one run: follow the route, and then the log, with loops that spin last."""

    def __init__(self, route: Route | None) -> None:
        self._stops = route.stops if route else []
        self._detours = 0

    def __call__(self, run: Any, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
        def has_begun(name: int) -> bool:
            return name in run.tasks_by_name and run.tasks_by_name[name].turn is not None

        self._stops = [stop for stop in self._stops if not has_begun(stop[0])]
        is_as_good = self._rank(run, usual) == (False, MATCHES)
        if not self._stops and (is_as_good or run.is_starving(usual)):
            return usual
        offered = {each.name: option for option in options() for each in members(option)}
        run.steps += 4 * len(offered) + len(self._stops)
        ready = [name for name, earlier in self._stops if all(map(has_begun, earlier))]
        if ready and ready[0] not in offered and self._detours < _MOST_DETOURS:
            # Node's loop may have to move on to another phase.
            for name, option in offered.items():
                if name not in run.tasks_by_name and ~name not in run.tasks_by_name:
                    self._detours += 1
                    return option
        self._detours = 0
        for name in ready:
            if name in offered:
                return offered[name]
        known = (option for name, option in offered.items() if ~name not in run.tasks_by_name)
        return min(known, key=lambda option: (*self._rank(run, option), option.name != usual.name))

    def _rank(self, run: RecordedRun, option: Option) -> tuple[bool, int]:
        spins = all(run.spins(each.name) for each in members(option))
        return spins, run.promise_of(option)
