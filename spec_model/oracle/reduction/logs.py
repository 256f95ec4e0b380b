"""All the logs of one execution whose turns were not taken to conflict by printing.

Each turn prints the same wherever it stands, so a log is an order of the turns that print. One that
time and the lanes allow is then run without footprints, which costs far less.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from spec_model.moment import ORIGIN
from spec_model.oracle.choices import NO, YES, Option, members
from spec_model.oracle.reduction.execution import Execution, each_in
from spec_model.oracle.reduction.recording import RecordedRun, TooLenient
from spec_model.oracle.run import Pruned, Run
from spec_model.oracle.timeline import Timeline, no_later

Log = tuple[str, ...]

_SPARE_ORDERS, _ORDERS_FOR_EACH_LOG = 200, 10
"""How many orders of one execution may turn out to give nothing new."""


def other_logs(
    execution: Execution, seen: set[Log], execute: Callable[[Run], object]
) -> Iterator[Run]:
    """A run for each that is not in `seen`. Where that fails, printing must conflict after all."""
    recorded, turns = execution.run, execution.turns
    seen.add(tuple(recorded.log))
    ends = pairwise([0, *(turn.lines for turn in turns)])
    lines = {number: recorded.log[a:b] for number, (a, b) in enumerate(ends) if b > a}
    if any(turn.repeats for turn in turns):
        raise _too_lenient(recorded)
    for tried, order in enumerate(_orders(execution, sum(1 << each for each in lines))):
        if tried > _SPARE_ORDERS + _ORDERS_FOR_EACH_LOG * len(seen):
            raise _too_lenient(recorded)
        log, recorded.steps = tuple(chain(*map(lines.__getitem__, order))), 2 * len(order)
        stops = None if log in seen else _stops_for(execution, order)
        recorded.question.work += recorded.steps
        if stops:
            execute(run := _Replay(recorded, stops))
            if run.is_stuck or tuple(run.log) != log:
                raise _too_lenient(recorded)
            seen.add(log)
            yield run


def _too_lenient(run: RecordedRun) -> TooLenient:
    run.strictness.log = True
    return TooLenient()


def _orders(execution: Execution, printers: int) -> Iterator[list[int]]:
    begun: list[tuple[list[int], int]] = [([], printers)]
    while begun:
        order, left = begun.pop()
        if not left:
            yield order
        for each in each_in(left):
            if execution.past[each] & left == 1 << each:
                begun.append(([*order, each], left ^ 1 << each))


def _stops_for(execution: Execution, order: list[int]) -> list[tuple[int, set[int]]] | None:
    """As those of a `Route`. None only if no schedule has the turns in this order."""
    past, edges = [*execution.past], [*pairwise(order)]
    pairs = [(one, other) for one, other in execution.unordered_pairs if one.turn and other.turn]
    done = 0
    while done < len(edges):
        for first, second in edges[done:]:
            if past[first] >> second & 1:
                return None
            past = [each | past[first] if each >> second & 1 else each for each in past]
        execution.run.steps += (len(edges) - done) * len(past) // 4 + len(pairs)
        done = len(edges)
        for task, other in pairs:
            assert task.turn and other.turn
            leads = past[other.turn] >> task.turn & 1
            if leads and not past[other.parent] >> task.parent & 1:
                edges.append((task.parent, other.parent))
            elif past[task.parent] >> other.parent & 1 and not past[task.turn] >> other.turn & 1:
                edges.append((other.turn, task.turn))
    if (times := _times(execution, edges)) is None:
        return None
    names = [turn.task.name for turn in execution.turns]
    return [
        (names[number], {names[each] for each in each_in(past[number] ^ 1 << number)})
        for number in sorted(range(len(names)), key=times.__getitem__)
    ]


def _times(execution: Execution, edges: list[tuple[int, int]]) -> list[int] | None:
    """When each turn can run, with no task overdue."""
    if not execution.timers or execution.slack == math.inf:
        return [0] * len(execution.turns)
    timeline, moments = Timeline(execution.run.count_steps), [ORIGIN]
    for number, turn in enumerate(execution.turns[1:], 1):
        earlier = execution.latest_of(execution.past[number] ^ 1 << number)
        due = moments[turn.task.parent].plus(turn.task.delay or 0)
        moments.append(timeline.new([*(moments[each] for each in earlier), due]))
    bounds = [no_later(moments[first], moments[second]) for first, second in edges]
    for task, latest in execution.latest.items():
        end = task.stopped_by if task.turn is None else task.turn
        if end is not None and latest != math.inf:
            bounds.append(no_later(moments[end], moments[task.parent].plus(math.ceil(latest))))
    if not timeline.allows(bounds):
        return None
    timeline.require(bounds)
    return [timeline.value(moment) for moment in moments]


class _Replay(Run):
    is_stuck = False

    def __init__(self, recorded: RecordedRun, stops: list[tuple[int, set[int]]]) -> None:
        super().__init__(recorded.question, recorded.fixed_slack, (), _Replay._next)
        self._given_answers, self._stops = recorded.answers, dict(stops)

    def task_begins(self, name: int) -> None:
        self._stops.pop(name, None)

    def either(self, question: object) -> bool:
        if question not in self.answered:
            answer = self.answered[question] = self._given_answers.get(question, True)
            self.choose_exactly(YES if answer else NO)
        return self.answered[question]

    def _next(self: Any, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
        offered = {each.name: option for option in options() for each in members(option)}
        self.steps += 4 * len(offered) + len(self._stops)
        for name, earlier in self._stops.items():
            if name in offered and earlier.isdisjoint(self._stops):
                return offered[name]
        self.is_stuck = True
        raise Pruned
