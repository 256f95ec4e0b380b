"""What orders a window's tasks, for the reduced search."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from spec_model.errors import Untrackable
from spec_model.html.page import Page
from spec_model.oracle.html import watching
from spec_model.oracle.html.before_load import BeforeLoad
from spec_model.oracle.html.entry import Entry
from spec_model.oracle.html.user_agent import IDLE, PRIORITIZED, OracleUserAgent
from spec_model.oracle.ordering import Footprint, IsOlder, Scheduled
from spec_model.user_agent import TimedWait

_CLAMP = 4
_SETTLED_DEPTH = 12
"""By this many nested timers, no further one changes how delays are clamped."""


class WindowOrdering:
    def __init__(self, page: Page, user_agent: OracleUserAgent) -> None:
        self.page = page
        self.user_agent = user_agent
        self.watcher = watching.Watcher()
        self._before_load = BeforeLoad(page.window.associated_document)
        self._running: Scheduled | None = None
        self._written: set[object] = set()
        self._passes_over_otherwise = any(
            each.algorithm.startswith(("TaskQueue", "event_loop_processing_model"))
            for each in page.session.overrides
        )
        page.window.map_of_settimeout_and_setinterval_ids = watching.TimerIds()
        page.window.map_of_active_timers = watching.Deadlines()
        page.window.module_map = watching.ModuleMap()

    def describe(self, entry: Entry, parent: int) -> Scheduled:
        if entry.source == IDLE:
            raise Untrackable("idle periods")
        if entry.task:
            entry.task.is_runnable()  # Its parent thus conflicts with whatever holds it back.
        self._before_load.was_scheduled(entry)
        wait = entry.wait
        task = Scheduled(entry, entry.name, parent, entry.source)
        if isinstance(wait, TimedWait):
            task.delay, task.may_loop = wait.milliseconds, True
            task.is_clampable = wait.milliseconds < _CLAMP and entry.timer_depth > 1
            task.is_deep = entry.timer_depth >= _SETTLED_DEPTH
        task.may_loop |= bool(wait and wait.kind == "rendering")
        return task

    def wrap(
        self, functions: Mapping[str, Callable[..., object]]
    ) -> Mapping[str, Callable[..., object]]:
        return functions

    def begin(self, task: Scheduled, footprint: Footprint) -> None:
        assert task.turn is not None
        self._running, self.watcher.turn, self.watcher.footprint = task, task.turn, footprint
        watching.current.watcher = self.watcher if task.turn else None
        self.is_live(task)

    def end(self) -> None:
        self.close()
        loop = self.page.event_loop
        if loop.microtask_queue or loop.performing_a_microtask_checkpoint:
            raise Untrackable("microtasks that outlast their task")

    def close(self) -> None:
        watching.current.watcher = None
        if task := self._running:
            is_a_frame = task.lane == "rendering" and task.thing.wait
            self.watcher.settle(task.parent, "map_of_animation_frame_callbacks" * bool(is_a_frame))
            self._before_load.settle(task.thing, self.watcher.footprint)
            self._written |= self.watcher.footprint.writes
        self._running = None

    def is_live(self, task: Scheduled) -> bool:
        entry: Entry = task.thing
        if entry.task:
            if not entry.task.is_runnable() and self._passes_over_otherwise:
                raise Untrackable("what becomes of a task that is passed over")
            return entry.task.is_runnable()
        if isinstance(entry.wait, TimedWait):
            return not entry.ended
        assert entry.wait is not None
        is_live = entry in self.user_agent.waits and entry.wait.can_end()
        if entry.wait.kind == "user" and not is_live and task.parent == self.watcher.turn:
            raise Untrackable("a click that waits for its element")
        return is_live

    def has_one_waker(self, task: Scheduled) -> bool:
        return not task.thing.wait or task.thing.wait.kind in ("rendering", "file")

    def waits_for(self, task: Scheduled, other: Scheduled, is_older: IsOlder) -> bool:
        entry, first = task.thing, other.thing
        if isinstance(entry.wait, TimedWait) and isinstance(first.wait, TimedWait):
            later, earlier = copy(entry.wait), copy(first.wait)
            earlier.started, later.started = 0, 1
            return later.waits_for(later, earlier)
        if first.wait:
            return False
        if entry.source == PRIORITIZED and (entry.wait or entry.parent.wait):
            return False  # Its task may be queued at any time after the wait began.
        # Ask the queue itself, since a priority or a departure may say otherwise.
        queue = type(self.page.event_loop.task_queues[entry.source])
        tasks = [first.task] if entry.wait else [first.task, entry.task]
        return self._is_constant(tasks) and queue(tasks).first_runnable_task() is first.task

    def follows(self, task: Scheduled, sibling: Scheduled, slack: float, is_older: IsOlder) -> bool:
        return False

    def latest(self, task: Scheduled, slack: float, timers: int) -> float:
        if task.delay is not None:
            return task.delay + slack
        is_prompt = not task.thing.wait and self._is_constant([task.thing.task])
        return slack * timers if is_prompt and task.woken_by is None else math.inf

    def _is_constant(self, tasks: list[Any]) -> bool:
        """Whether they are runnable, and no task has had a say in that or in their priority."""
        for task in tasks:
            source = getattr(task.document, "priority_source", None)
            if {(id(task.document), "fully_active"), (id(source), "priority")} & self._written:
                return False
        return all(task.is_runnable() for task in tasks)
