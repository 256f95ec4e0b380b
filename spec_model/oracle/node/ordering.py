"""What orders Node's callbacks, for the reduced search."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from spec_model.errors import Untrackable
from spec_model.node.callbacks import Immediate, LoopCallback, Read, Timeout
from spec_model.node.environment import Environment
from spec_model.oracle.ordering import Footprint, IsOlder, Scheduled

_PHASES = ("node/loop.py", "node/immediates.py", "node/timers.py")


class NodeOrdering:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self._is_as_written = not any(each.file in _PHASES for each in env.session.overrides)
        self._footprint = Footprint()
        self._timers: dict[int | None, list[Scheduled]] = {}
        self._handles: dict[object, LoopCallback] = {}
        self._long_reads: set[LoopCallback] = set()
        """Those that take several turns of the loop."""
        self._turns_of_reads: set[int | None] = set()
        self._newest: LoopCallback | None = None

    def describe(self, callback: LoopCallback, parent: int) -> Scheduled:
        self._newest = callback
        task = Scheduled(callback, callback.name, parent, is_last=type(callback) is LoopCallback)
        if isinstance(callback, Timeout):
            task.lane, task.delay, task.may_loop = "timers", callback.msecs, True
            self._timers.setdefault(task.delay, []).append(task)
        elif isinstance(callback, Immediate):
            task.lane, task.may_loop = "immediates", True
        elif isinstance(callback, Read):
            task.lane = "immediates"
        return task

    def wrap(
        self, functions: Mapping[str, Callable[..., object]]
    ) -> Mapping[str, Callable[..., object]]:
        def creating(name: str) -> Callable[..., object]:
            def create(*arguments: object) -> object:
                handle = functions[name](*arguments)
                assert self._newest is not None
                self._handles[handle] = self._newest
                return handle

            return create

        def changing(name: str) -> Callable[..., object]:
            def change(handle: int) -> object:
                self._footprint.writes.add(id(self._handles[handle]))
                return functions[name](handle)

            return change

        def read_file(callback: object, exists: bool, label: str) -> None:
            functions["read_file"](callback, exists, label)
            self._long_reads.update(read for read in self.env.reads[-1:] if read.trips > 1)

        def refuse(*arguments: object) -> None:
            raise Untrackable("what keeps the process alive")

        return {
            **functions,
            "read_file": read_file,
            **{name: creating(name) for name in ("set_timer", "set_immediate")},
            **{name: changing(name) for name in ("clear", "refresh", "has_ref")},
            **dict.fromkeys(("set_ref", "process_exit"), refuse),
        }

    def begin(self, task: Scheduled, footprint: Footprint) -> None:
        self._footprint = footprint
        if isinstance(task.thing, Read):
            self._turns_of_reads.add(task.turn)
        footprint.reads.add(id(task.thing))

    def end(self) -> None:
        if self.env.uncaught_count:
            raise Untrackable("an uncaught exception")
        if self.env.has_ticks_or_microtasks() and not self.env.exiting:
            raise Untrackable("microtasks that outlast their callback")

    def close(self) -> None:
        pass

    def is_live(self, task: Scheduled) -> bool:
        callback: Any = task.thing
        return not callback.destroyed and callback.name == task.name

    def has_one_waker(self, task: Scheduled) -> bool:
        return False

    def waits_for(self, task: Scheduled, other: Scheduled, is_older: IsOlder) -> bool:
        if not self._is_as_written:
            return False
        if task.delay is None or other.delay is None:
            is_queued = isinstance(task.thing, Immediate) or task.thing in self._long_reads
            return is_queued and isinstance(other.thing, Immediate)
        if task.delay == other.delay:
            return True
        # An interval's next wait counts from before its callback.
        if task.delay < other.delay or (task.thing.repeat and task.parent == other.parent):
            return False
        return self._is_not_pulled_ahead(task, other, is_older)

    def follows(self, task: Scheduled, sibling: Scheduled, slack: float, is_older: IsOlder) -> bool:
        if not self._is_as_written:
            return False
        if isinstance(sibling.thing, Immediate):
            # After a read's callback, the check phase comes before any timer.
            is_later_phase = task.delay is not None and task.parent in self._turns_of_reads
            return is_later_phase or task.thing in self._long_reads
        if task.delay is None or sibling.delay is None or task.thing.repeat:
            return False
        # The clock may move between the two calls.
        is_due_later = task.delay > sibling.delay + 1 + slack
        return is_due_later and self._is_not_pulled_ahead(task, sibling, is_older)

    def _is_not_pulled_ahead(self, task: Scheduled, other: Scheduled, is_older: IsOlder) -> bool:
        """A list runs all its timers that are due, so an older one in it can do that."""
        return all(
            each is task or is_older(other, each) or self._led_to(each, task)
            for each in self._timers[task.delay]
        )

    def _led_to(self, earlier: Scheduled, task: Scheduled) -> bool:
        """Whether they are turns of one interval."""
        return earlier.thing is task.thing and task.thing.repeat and not self._is_refreshed(task)

    def _is_refreshed(self, task: Scheduled) -> bool:
        turns = (each for each in self._timers[task.delay] if each.thing is task.thing)
        return any(each.stopped_by is not None and not each.thing.cleared for each in turns)

    def latest(self, task: Scheduled, slack: float, timers: int) -> float:
        """A millisecond may pass before a timer is set, and another in each phase."""
        if task.delay is None or not self._is_as_written:
            return math.inf
        return task.delay + (2 + slack) * (timers + 2)
