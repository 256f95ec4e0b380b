"""The oracle's user agent: lists what may happen next in a window, and lets the run choose.

A wait that ends early only leaves its task in a queue for longer. So a wait is ended just before
its task runs, and the task is put where it could have been queued: after the tasks of its source
that are older than the wait. Before each turn the run chooses a wait to end, if any; if none, it
chooses among the queues at step 2.1.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from copy import copy
from typing import TYPE_CHECKING

from spec_model.moment import Moment
from spec_model.oracle.choices import AnyOf, Option
from spec_model.oracle.html.clock import WindowClock
from spec_model.oracle.html.entry import Entry, usual_order
from spec_model.oracle.html.timeouts import Timeouts, timeout_of, unblocked
from spec_model.oracle.run import FREE_READINGS, FREE_SPINS, Run
from spec_model.user_agent import LATE_FILES, InParallel, TimedWait, UserAgent

if TYPE_CHECKING:
    from spec_model.html.event_loop import EventLoop, Task, TaskQueue
    from spec_model.html.script_element import HTMLScriptElement
    from spec_model.oracle.html.prompt_files import PromptFiles

FRAME = 1000 / 60
_USUAL_WAIT = {"parser": 0, "markup": -0.1, "deferred": -0.1, "network": 5, "file": 5, "user": 1000}

_MANY_ENTRIES = 5000

# The browser may end or put off an idle period at will. So an idle task holds back neither the
# clock nor the timeout of an idle callback.
IDLE = "idle-task"
# Here a task can be overtaken once it is queued, so the end of a wait is a choice of its own.
PRIORITIZED = "posted task"
_AFTER_PARSING = ("fire domcontentloaded", "fire load", "fire click")


class OracleUserAgent(UserAgent):
    event_loop: EventLoop
    has_peers = False
    """Whether there are other loops. sharing.py then makes the choices."""
    prompt_files: PromptFiles | None = None
    """For a page's window."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.clock = WindowClock(run.count_steps)
        self.reading = 0.0
        """What the clock shows to scripts: one of the times that `clock.now` can stand for."""
        self.timeouts = Timeouts()
        self.waits: list[Entry] = []
        """The waits that have no deadline."""
        self.entries: dict[Task, Entry] = {}
        self.current: Entry | None = None
        self._ending: Entry | None = None
        self._arrived: Entry | None = None
        """The wait that has just ended so that its task may run in this turn."""
        self.first = self.running = self
        """The window's user agent. It numbers the entries of all loops, and knows which runs."""
        self._serial = 0
        self._readings = 0

    def now(self) -> float:
        return self.reading

    def slack(self) -> float:
        """How late this loop may be."""
        return self.run.slack()

    def drifts(self, milliseconds: float) -> None:
        self.run.drift += milliseconds

    def read_clock(self) -> float:
        self._readings += 1
        if self._readings > FREE_READINGS:
            self._creep(1 + self._readings // 10_000)
            # After a busy-wait, what has come due usually goes before an idle task.
            for task in self.event_loop.task_queues.get(IDLE, ()):
                self.entries[task].ready = self.reading + 0.5
        return self.reading

    def in_parallel(self, steps: InParallel) -> None:
        wait = next(steps, None)
        if wait is None:
            return
        entry = self._new_entry(wait.source)
        entry.wait, entry.steps = wait, steps
        if isinstance(wait, TimedWait):
            wait.started = entry.serial
            entry.due = self.clock.after(wait.milliseconds)
            entry.ready += wait.milliseconds
            entry.timer_depth += 1
            if wait.milliseconds:
                entry.spins = 0
            self.run.horizon = max(self.run.horizon, entry.ready)
            self.timeouts.add(wait, entry)
        else:
            entry.ready += _USUAL_WAIT.get(wait.kind, 0)
            self.waits.append(entry)
            if wait.sent:
                self.was_sent(entry)
            elif self.prompt_files and self._is_prompt(entry, self.prompt_files):
                return
        self.run.task_is_scheduled(entry)

    def forget(self, wait: TimedWait) -> None:
        self.timeouts.remove(wait)
        for global_ in self.event_loop.global_objects:
            global_.map_of_active_timers.pop(wait, None)

    def task_was_queued(self, task: Task) -> None:
        queue = self.event_loop.task_queues[task.source]
        if entry := self._ending:
            queue.rotate()
            entry.source = task.source  # A departure may have given it another.
        elif task.kind == "fire unhandledrejection" and not self.run.may_use("rejection-events"):
            queue.pop()
            return
        else:
            entry = self._new_entry(task.source)
            if task.source == IDLE:
                entry.ready += 0.5
        entry.task = task
        self.entries[task] = entry
        files = self.prompt_files
        if not (self._ending or (files and task.source == "networking" and files.takes(entry))):
            self.run.task_is_scheduled(entry)
        if len(self.entries) > self.run.budget.limits.tasks:
            raise self.run.budget.exceeded("tasks", "Too many tasks: the program may never end")

    def takes_another_turn(self) -> bool:
        if self.current and not self.current.parent and not self.run.may_use("page-load"):
            self.waits = [entry for entry in self.waits if entry.source != "parser"]
        if self.prompt_files and self._begins_a_prompt_task(self.prompt_files):
            return True
        if self.has_peers:
            return self.takes_a_turn_among_peers()
        while True:
            self.run.task_has_ended()
            heads = self._heads(self.event_loop.queues_with_a_runnable_task())
            self._arrived = None
            if not (self.waits or self.timeouts.pending):
                return bool(heads)
            earliest = self.timeouts.earliest()
            usual = self._usual(heads, earliest)
            if usual is None:
                return False
            wait = self._choose_a_wait(usual, heads, earliest)
            if wait is None:
                return True
            self._begin(wait, heads, earliest)
            self._end_wait(wait)
            if wait.task:
                self._arrived = wait
                return True

    def choose_task_queue(self, queues: Sequence[TaskQueue]) -> TaskQueue:
        heads = self._heads(queues)
        if self._arrived and self._arrived.source in heads:
            entry = self._arrived
        else:
            options = sorted(heads.values(), key=usual_order)
            entry = self.run.choose(options[0], lambda: options)
            is_idle = entry.source == IDLE
            self._begin(entry, heads, self.timeouts.earliest() if is_idle else [])
        return self.event_loop.task_queues[entry.source]

    def has_time_before(self, deadline: Callable[[], float]) -> bool:
        # Every timer that is due may have ended just before, leaving its task in another queue.
        if self.run.tracing:
            deadline()
        return True

    def keeps_the_timer_task_current(self) -> bool:
        return self.run.either("keeps the timer task current")

    def parses_on(self, place: int) -> bool:
        return self.run.either(("parses on", place))

    def fetching_for(self, script: HTMLScriptElement) -> AbstractContextManager[None]:
        files = self.prompt_files
        return files.fetching_for(script) if files else super().fetching_for(script)

    def module_was_asked_for(self, key: Hashable) -> None:
        if self.prompt_files:
            self.prompt_files.asks_for(key)

    def preloads_the_imports_of(self, url: str) -> bool:
        return not self.run.either(("preloads no imports", url))

    def may_interrupt_the_parser(self) -> bool:
        entry = self.current
        if entry and entry.task and entry.task.kind == "parse the page":
            return False
        while entry and entry.source != IDLE:
            if entry.task and entry.task.kind in _AFTER_PARSING:
                return False
            if entry.wait and entry.wait.kind == "deferred":
                return False
            entry = entry.parent
        return True

    def was_sent(self, entry: Entry) -> None:
        raise NotImplementedError

    def takes_a_turn_among_peers(self) -> bool:
        raise NotImplementedError

    def next_serial(self) -> int:
        counter = self.first
        counter._serial += 1
        if counter._serial == _MANY_ENTRIES:
            self.run.pause_garbage_collection()
        return counter._serial

    def _new_entry(self, source: str) -> Entry:
        entry = Entry(self.first.running.current, source, self.next_serial(), self.reading)
        entry.lines_before = len(self.run.log)
        return entry

    def _is_prompt(self, entry: Entry, files: PromptFiles) -> bool:
        """The usual schedule goes on as though these files took as long as others."""
        assert entry.wait is not None
        kind = entry.wait.kind
        if kind == "deferred":
            entry.ready = max(entry.ready, files.usual_arrival + _USUAL_WAIT[kind])
        elif files.script and entry.parent:
            entry.ready = max(entry.ready, entry.parent.ready + _USUAL_WAIT[kind])
        return kind == "file" and files.takes(entry)

    def _begins_a_prompt_task(self, files: PromptFiles) -> bool:
        """It takes no choice and no time, and its footprint is part of that of the task before."""
        if self.event_loop.microtask_queue:
            self.run.observes(LATE_FILES)  # A departure has left them for the next task.
        entry, files.script = files.entries.popleft() if files.entries else (None, None)
        if entry:
            self.run.count_task()
            self.current = self._arrived = entry
            self.drifts(0.25)
            if not entry.task:
                self._end_wait(entry)
        return bool(entry)

    def _heads(self, queues: Sequence[TaskQueue]) -> dict[str, Entry]:
        """For each source, the task that step 2.3 would take."""
        tasks = (queue.first_runnable_task() for queue in queues)
        return {task.source: self.entries[task] for task in tasks if task}

    def _choose_a_wait(
        self, usual: Entry, heads: dict[str, Entry], earliest: list[Entry]
    ) -> Entry | None:
        """None, to go on with a task that is queued already."""
        queued = AnyOf([*heads.values()])

        def options() -> list[Option]:
            entries = self._options(heads, earliest)
            return [*{id(each): each for each in map(as_an_option, entries)}.values()]

        def as_an_option(entry: Entry) -> Option:
            return queued if entry.task else entry

        chosen = self.run.choose(as_an_option(usual), options)
        usual.put_off_for(chosen)
        return chosen if isinstance(chosen, Entry) else None

    def _begin(self, entry: Entry, heads: dict[str, Entry], earliest: list[Entry]) -> None:
        self.run.count_task()
        self.current, self._readings = entry, 0
        self._pass_time(entry, heads, earliest)
        self.run.task_begins(entry.name)

    def _usual(self, heads: dict[str, Entry], earliest: list[Entry]) -> Entry | None:
        if self.waits or len(earliest) > 1:
            candidates = [*heads.values(), *self._open_waits(heads)]
            if len(earliest) > 1:
                earliest = self._timers(heads, earliest, 0) or earliest
        else:
            candidates = [*heads.values()]
        if heads:
            # A timer or a wait that is overdue has been for no longer than this task has waited.
            candidates += [entry for entry in earliest if self._is_due(entry, heads)]
        else:
            candidates += earliest
        return min(candidates, key=usual_order, default=None)

    def _is_due(self, timer: Entry, heads: dict[str, Entry]) -> bool:
        if _tasks_wait(heads) and not self.clock.allows(timer.due, [self.clock.now], 0):
            return False
        return _has_its_turn(timer, heads)

    def _options(self, heads: dict[str, Entry], earliest: list[Entry]) -> list[Entry]:
        options = [*heads.values(), *self._open_waits(heads)]
        if earliest:
            for timer in self._timers(heads, earliest, self.slack()):
                options.append(timer)
                if timer.source == PRIORITIZED and PRIORITIZED in heads:
                    options.append(backdated := copy(timer))
                    backdated.name, backdated.leads = ~timer.name, False
        return sorted(options, key=usual_order)

    def _open_waits(self, heads: dict[str, Entry]) -> list[Entry]:
        waits = []
        for entry in self.waits:
            wait = entry.wait
            assert wait is not None
            if _has_its_turn(entry, heads) and wait.can_end():
                if wait.kind == "rendering":
                    last = self.event_loop.last_render_opportunity_time
                    entry.ready = max(last + FRAME, math.ceil(self.reading / FRAME) * FRAME)
                waits.append(entry)
        return waits

    def _timers(self, heads: dict[str, Entry], earliest: list[Entry], slack: float) -> list[Entry]:
        limits = self._limits(heads, earliest)
        soon = list(
            self.timeouts.leaders(lambda entry: self.clock.allows(entry.due, limits, slack))
        )
        if len(soon) < self.timeouts.leader_count:
            self.run.slack_mattered = True
        return [entry for entry in unblocked(soon) if _has_its_turn(entry, heads)]

    def _limits(self, heads: dict[str, Entry], earliest: list[Entry]) -> list[Moment]:
        """Without padding, time does not pass a timer's deadline, nor pass while a task waits."""
        limits = [entry.due for entry in earliest]
        return [*limits, self.clock.now] if _tasks_wait(heads) else limits

    def _pass_time(self, entry: Entry, heads: dict[str, Entry], earliest: list[Entry]) -> None:
        clock, wait = self.clock, entry.wait
        if entry.task is None and isinstance(wait, TimedWait):
            if any(other.due.unknown != clock.now.unknown for other in earliest):
                clock.require(entry.due, self._limits(heads, earliest), self.slack())
            clock.wait_until(entry.due)
            self.reading = max(self.reading, entry.ready)
            # Browsers clamp nested timers sooner, and in more cases, than the text requires.
            self.drifts(max(1, 5 - wait.milliseconds) if entry.timer_depth > 4 else 1)
        else:
            if (entry.task is None or entry.source == IDLE) and not _tasks_wait(heads):
                if (earliest or self.has_peers) and (slack := self.slack()) != math.inf:
                    clock.wait_any_time([other.due for other in earliest], slack)
                if not (entry.is_put_off or (wait and wait.kind == "user")):
                    self.reading = max(self.reading, entry.ready)
                    self.run.horizon = max(self.run.horizon, self.reading)
                entry.spins = 0
            self.drifts(0.25)
        if entry.spins > FREE_SPINS and (
            len(self.timeouts.pending) > (entry.task is None)
            or self.waits
            or self.has_peers
            or "clock" in self.run.features
        ):
            self.run.steer("how fast the machine polls")
            self._creep(1)

    def _creep(self, milliseconds: float) -> None:
        self.run.uses("clock-creep")
        self.clock.now = self.clock.after(milliseconds)
        self.reading += milliseconds
        self.drifts(milliseconds)
        self.run.horizon = max(self.run.horizon, self.reading)

    def _end_wait(self, entry: Entry) -> None:
        if isinstance(entry.wait, TimedWait):
            self.timeouts.remove(entry.wait)
        else:
            self.waits.remove(entry)
        self._ending = None if entry.source == PRIORITIZED else entry
        self.in_parallel(entry.steps)
        self._ending = None
        if entry.source == PRIORITIZED and not entry.leads:
            self._backdate(entry)

    def _backdate(self, timer: Entry) -> None:
        """Move a timer's new task ahead of those that scripts queued during its wait."""
        queue = self.event_loop.task_queues[PRIORITIZED]
        place = len(queue) - 1
        while place:
            before = self.entries[queue[place - 1]]
            delayed = before.parent and before.parent.source == PRIORITIZED and before.parent.wait
            if delayed or before.serial < timeout_of(timer).started:
                break
            place -= 1
        queue.insert(place, queue.pop())


def _tasks_wait(heads: dict[str, Entry]) -> bool:
    return len(heads) > (IDLE in heads)


def _has_its_turn(wait: Entry, heads: dict[str, Entry]) -> bool:
    """False while a task of the same source that is older than the wait has yet to run."""
    head = heads.get(wait.source)
    return head is None or head.serial > wait.serial or wait.source in (IDLE, PRIORITIZED)
