"""From a variation to the order in which a run should take its tasks."""

import math
from dataclasses import dataclass

from spec_model.moment import ORIGIN, Moment
from spec_model.oracle.ordering import Scheduled
from spec_model.oracle.reduction.execution import Execution, each_in
from spec_model.oracle.reduction.variations import Variation
from spec_model.oracle.timeline import Bound, Timeline, no_later


class NoRoute(Exception):
    """No schedule was found for a variation, though there may be one."""


@dataclass
class Route:
    variation: Variation
    stops: list[tuple[int, set[int]]]
    """The names of the tasks in a good order, each with those that must have begun before it."""


def route_for(variation: Variation) -> Route | None:
    """None if time does not allow it."""
    execution, kept, task = variation
    timing = None
    if execution.timers and execution.slack != math.inf:
        timing = _Timing(variation)
        if not timing.is_possible:
            return None
        kept = timing.kept
    variation = Variation(execution, kept, task)
    before = {each: execution.past[each] ^ 1 << each for each in each_in(kept)}
    for first, second in _order_the_parents(variation, before):
        if timing:
            timing.require_order(first, second)
    names = [turn.task.name for turn in execution.turns]
    ranks = [execution.rank[turn.task] for turn in execution.turns]
    order = sorted(before, key=lambda each: (timing.time_of(each) if timing else 0, ranks[each]))
    stops = [(names[each], {names[e] for e in _latest(before[each], before)}) for each in order]
    return Route(variation, [*stops, (task.name, {names[e] for e in _latest(kept, before)})])


def _latest(turns: int, before: dict[int, int]) -> list[int]:
    latest = []
    while turns:
        latest.append(last := turns.bit_length() - 1)
        turns &= ~(before[last] | 1 << last)
    return latest


def _order_the_parents(variation: Variation, before: dict[int, int]) -> list[tuple[int, int]]:
    """A task that is to run before another of its lane must also be scheduled first."""
    execution, kept, last = variation
    added: list[tuple[int, int]] = []

    def is_kept(number: int | None) -> bool:
        return number is not None and number >= 0 and bool(kept >> number & 1)

    def must_lead(task: Scheduled, other: Scheduled) -> bool:
        if other.turn is not None and is_kept(other.turn):
            return task.turn is not None and bool(before[other.turn] >> task.turn & 1)
        is_stopped = other.turn is None and is_kept(other.stopped_by)
        return (task is last or is_kept(task.turn)) and not is_stopped

    pairs = [
        (task, other)
        for task, other in execution.unordered_pairs
        if is_kept(task.parent) and is_kept(other.parent)
    ]
    count = -1
    while count < (count := len(added)):
        execution.run.steps += len(pairs)
        for task, other in pairs:
            first, second = task.parent, other.parent
            if must_lead(task, other) and not before[second] >> first & 1:
                if before[first] >> second & 1:
                    raise NoRoute
                added.append((first, second))
                for each, earlier in before.items():
                    if each == second or earlier >> second & 1:
                        before[each] |= before[first] | 1 << first
    return added


class _Timing:
    """Times at which the kept turns and then the task can run, with no other task overdue."""

    def __init__(self, variation: Variation) -> None:
        execution, self.kept, task = variation
        self._execution: Execution = execution
        self._timeline = timeline = Timeline(execution.run.count_steps)
        self._moments: dict[int, Moment] = {0: ORIGIN}
        for number in reversed([*each_in(self.kept & ~1)]):
            turn = execution.turns[number]
            self._moments[number] = self._moment_for(
                turn.task, execution.past[number] ^ 1 << number
            )
            timeline.require(self._in_time(turn.task, self._moments[number]))
        end = self._moment_for(task, execution.causes[task] or 0)
        bounds: list[Bound] = []
        for other in execution.tasks:
            if other.parent in self._moments and other.turn not in self._moments:
                stop = other.stopped_by if other.turn is None else None
                bounds += self._in_time(other, self._moments.get(-1 if stop is None else stop, end))
        self.is_possible = timeline.allows(bounds)
        if not self.is_possible:
            return
        timeline.require(bounds)
        for number, moment in self._moments.items():
            if self.kept >> number & 1 and not timeline.allows([no_later(moment, end)]):
                self.kept &= ~execution.future[number]
        self._require([no_later(self._moments[each], end) for each in each_in(self.kept)])

    def require_order(self, first: int, second: int) -> None:
        self._require([no_later(self._moments[first], self._moments[second])])

    def time_of(self, number: int) -> int:
        return self._timeline.value(self._moments[number])

    def _require(self, bounds: list[Bound]) -> None:
        if not self._timeline.allows(bounds):
            raise NoRoute
        self._timeline.require(bounds)

    def _moment_for(self, task: Scheduled, earlier: int) -> Moment:
        after = [self._moments[each] for each in self._execution.latest_of(earlier)]
        return self._timeline.new([*after, self._moments[task.parent].plus(task.delay or 0)])

    def _in_time(self, task: Scheduled, moment: Moment) -> list[Bound]:
        latest = self._execution.latest[task]
        if latest == math.inf:
            return []
        return [no_later(moment, self._moments[task.parent].plus(math.ceil(latest)))]
