"""A recorded run as a partial order: which turns had to come before which.

A set of turns is a number, with one bit for each. All schedules that keep to the order do the same.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from spec_model.errors import Untrackable
from spec_model.oracle.ordering import Scheduled
from spec_model.oracle.reduction.recording import RecordedRun, TooLenient, Turn


def each_in(turns: int) -> Iterator[int]:
    """The last first."""
    while turns:
        yield (last := turns.bit_length() - 1)
        turns ^= 1 << last


@dataclass
class _Place:
    writer: int = 0
    readers: int = 0
    commuters: dict[str, int] = field(default_factory=dict)
    is_in_any_order: bool = False


class Execution:
    def __init__(self, run: RecordedRun) -> None:
        self.run, self.turns, self.strictness = run, run.turns, run.strictness
        self.tasks = list(run.tasks_by_name.values())
        self.slack = math.inf if "clock-creep" in run.features else run.most_slack
        self.conflicts: list[int] = []
        """For each turn, the earlier ones that it shares a place with, other than the log."""
        self.printers = 0
        self.past: list[int] = []
        """For each turn, itself and all that must come before it."""
        self.history: list[int] = []
        """Those of them that can have affected it."""
        self.ids: list[int] = []
        """Made from its history, so that a turn with the same id in another run is the same."""
        self.causes: dict[Scheduled, int | None] = {}
        """The turns without which a task cannot run. None if it waits for one that never ran."""
        self._places: dict[Hashable, _Place] = defaultdict(_Place)
        self._changed = {
            place
            for turn in self.turns
            for place in (*turn.footprint.writes, *turn.footprint.commuting)
        }
        self.rank = {task: rank for rank, task in enumerate(self.tasks)}
        """The order in which the tasks were scheduled."""
        self._lanes: dict[Hashable, list[Scheduled]] = defaultdict(list)
        self._children: dict[int, list[Scheduled]] = defaultdict(list)
        for task in self.tasks:
            self._children[task.parent].append(task)
            if task.lane is not None:
                self._lanes[task.lane].append(task)
        self._time_tasks()
        for number, turn in enumerate(self.turns):
            self._add(number, turn)
        for task in self.tasks:
            if task.turn is None:
                self.causes[task] = self._causes_of(task, len(self.turns))
        self.future = [1 << number for number in range(len(self.turns))]
        for number in reversed(range(len(self.turns))):
            for earlier in self.latest_of(self.past[number] ^ 1 << number):
                self.future[earlier] |= self.future[number]

    def latest_of(self, turns: int, order: list[int] | None = None) -> Iterator[int]:
        """Those that no other of them comes after."""
        while turns:
            yield (last := turns.bit_length() - 1)
            turns &= ~(order or self.past)[last]

    def closure(self, turns: int, order: list[int] | None = None) -> int:
        closed = 0
        for each in self.latest_of(turns, order):
            closed |= (order or self.past)[each]
        return closed

    def is_older(self, one: Scheduled, other: Scheduled) -> bool:
        if one.parent == other.parent:
            return self.rank[one] < self.rank[other]
        return 0 <= other.parent < len(self.past) and _has(self.past[other.parent], one.parent)

    def influences(self, number: int) -> list[int]:
        """The ids of the latest turns in its history."""
        earlier = self.history[number] ^ 1 << number
        return [self.ids[each] for each in self.latest_of(earlier, self.history)]

    @cached_property
    def unordered_pairs(self) -> list[tuple[Scheduled, Scheduled]]:
        """Each task that waits for another only if that happens to be scheduled first."""
        self.run.steps += sum(len(lane) ** 2 for lane in self._lanes.values())
        return [
            (task, other)
            for lane in self._lanes.values()
            for task in lane
            for other in lane
            if task.parent != other.parent
            and not (self.is_older(task, other) or self.is_older(other, task))
            and self.run.ordering.waits_for(task, other, self.is_older)
        ]

    def _add(self, number: int, turn: Turn) -> None:
        task, bit = turn.task, 1 << number
        conflicts = self._conflicts_of(turn, bit)
        self.conflicts.append(conflicts)
        direct = conflicts | (self.printers if turn.is_observed else 0)
        self.printers |= bit * turn.is_observed
        causes = self.causes[task] = self._causes_of(task, number) or 0
        direct |= bit - 1 if task.is_last else _bit(task.parent)
        self.history.append(self.closure(direct, self.history) | bit)
        self.past.append(self.closure(direct | causes) | bit)
        self.ids.append(0)
        self.ids[number] = hash((task.name, turn.children, *sorted(self.influences(number))))
        for place in (p for p, how in turn.footprint.commuting.items() if how == "append"):
            state = self._places[place]
            state.is_in_any_order |= bool(state.commuters.get("append", 0) & ~self.history[number])

    def _conflicts_of(self, turn: Turn, bit: int) -> int:
        footprint, strictness, found = turn.footprint, self.strictness, 0
        writes, commuting = set(footprint.writes), dict(footprint.commuting)
        if strictness.lanes:
            writes.update(("lane", each.lane) for each in self._children[bit.bit_length() - 1])
            writes -= {("lane", None)}
        if strictness.appends:
            writes.update(place for place, how in commuting.items() if how == "append")
        self.run.steps += len(writes) + len(footprint.reads)
        for name in writes | (footprint.reads & self._changed) | commuting.keys():
            place, how = self._places[name], None if name in writes else commuting.get(name)
            if place.is_in_any_order and not how and not strictness.appends:
                strictness.appends = True
                raise TooLenient
            found |= place.writer | (place.readers if how or name in writes else 0)
            for kind, commuters in place.commuters.items():
                found |= commuters if kind != how else 0
            if name in writes:
                place.writer, place.readers, place.commuters = bit, 0, {}
            elif how:
                place.commuters[how] = place.commuters.get(how, 0) | bit
            else:
                place.readers |= bit
        return found

    def _causes_of(self, task: Scheduled, number: int) -> int | None:
        """Its parent, what woke it, and the turn that ran or stopped each that it waits for."""
        if task.is_last:
            return (1 << number) - 1
        causes = _bit(task.parent) | _bit(task.woken_by)
        known = self.closure(causes)
        lane = self._lanes.get(task.lane, [])
        follows = self.run.ordering.follows
        siblings = self._children[task.parent]
        sooner = [(s, True) for s in siblings if follows(task, s, self.slack, self.is_older)]
        others = [*sooner, *self._due_sooner(task), *((each, False) for each in reversed(lane))]
        self.run.steps += len(others) // 4
        for other, is_due_sooner in others:
            end = other.stopped_by if other.turn is None else other.turn
            if other is task or (end is not None and _has(known, end)):
                continue
            if is_due_sooner or (
                self.is_older(other, task)
                and self.run.ordering.waits_for(task, other, self.is_older)
            ):
                if end is not None and end < number:
                    causes, known = causes | 1 << end, known | self.past[end]
                elif task.turn is not None:
                    raise Untrackable("a task that overtakes another")
                elif not is_due_sooner:
                    return None
        return causes

    # Time. With finite slack, each task runs within some span after a turn whose time is free.

    def _time_tasks(self) -> None:
        self.timers = sum(task.delay is not None for task in self.tasks)
        self.latest: dict[Scheduled, float] = dict.fromkeys(self.tasks, math.inf)
        self._spans: dict[Scheduled, tuple[Scheduled, float, float]] = {}
        self._anchored: dict[Scheduled, list[Scheduled]] = defaultdict(list)
        if self.slack == math.inf or not self.timers:
            return
        for task in self.tasks:
            if task.parent >= 0:
                self.latest[task] = self.run.ordering.latest(task, self.slack, self.timers)
            self._spans[task] = task, 0, 0
            if self.latest[task] != math.inf:
                anchor, least, most = self._spans[self.turns[task.parent].task]
                self._spans[task] = anchor, least + (task.delay or 0), most + self.latest[task]
                self._anchored[anchor].append(task)

    def _due_sooner(self, task: Scheduled) -> Iterator[tuple[Scheduled, bool]]:
        if self.latest[task] != math.inf:
            anchor, least, _ = self._spans[task]
            for other in reversed(self._anchored[anchor]):
                if self._spans[other][2] < least:
                    yield other, True


def _bit(number: int | None) -> int:
    return 0 if number is None or number < 0 else 1 << number


def _has(turns: int, number: int) -> bool:
    return number >= 0 and bool(turns >> number & 1)
