"""The state of a Node process."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from itertools import count

from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.values import JSObject, Thrown
from spec_model.node.callbacks import Immediate, LoopCallback, Read, Timeout, TimersList
from spec_model.node.machine import Machine
from spec_model.session import Session

MODULE = "entry module"


class UncaughtException(Exception):
    """A JavaScript exception on its way out through Node's own functions."""

    def __init__(self, thrown: Thrown) -> None:
        self.thrown = thrown


class ProcessEnded(Exception):
    """Nothing more runs."""


@dataclass(eq=False, slots=True)
class QueuedJob:
    """An entry of the tick queue or of the microtask queue."""

    kind: str
    steps: Callable[[], object]


class Environment:
    realm: Realm
    machine: Machine

    def __init__(self, session: Session) -> None:
        self.session = session
        self.tick_queue: deque[QueuedJob] = deque()
        self.microtask_queue: deque[QueuedJob] = deque()
        self.has_rejection_to_warn = False
        self.pending_unhandled_rejections: dict[int, JSObject] = {}
        self.reported_rejections: dict[int, JSObject] = {}
        self.async_handled_rejections: deque[JSObject] = deque()

        self.timer_list_map: dict[int, TimersList] = {}
        self.timer_list_ids = count()
        self.refed_timers = 0
        self.immediate_queue: OrderedDict[Immediate, None] = OrderedDict()
        self.outstanding_immediates: OrderedDict[Immediate, None] = OrderedDict()
        self.has_outstanding = False
        self.refed_immediates = 0
        self.reads: list[Read] = []

        self.emitter: JSObject | None = None
        """Emits an event on `process`. None if the script has not touched it."""
        self.exiting = False
        self.module_is_pending = False

        self.callback = LoopCallback(MODULE if session.program.module else "entry script")
        """The last one that the loop called."""
        self.job: QueuedJob | None = None
        self.event: str | None = None
        self.depth = 0
        self.in_microtasks = False
        self.uncaught_count = 0

    def has_ticks_or_microtasks(self) -> bool:
        return bool(self.tick_queue or self.microtask_queue or self.has_rejection_to_warn)

    def call(self, function: JSObject | None, *args: object) -> object:
        """Call JavaScript. None stands for a function of Node's that does nothing."""
        if function is None:
            return None
        self.depth += 1
        result = self.realm.call(function, *args)
        self.depth -= 1
        if isinstance(result, Thrown):
            raise UncaughtException(result)
        return result

    def run(self, callback: LoopCallback, *args: object) -> None:
        # A copy, since a timer that is inserted again gets a new name and place.
        self.callback = copy(callback) if isinstance(callback, Timeout) else callback
        self.machine.note_callback()
        self.call(callback.function, *args)

    def run_job(self, job: QueuedJob) -> None:
        self.job = job
        try:
            job.steps()
        finally:
            self.job = None

    def emit(self, event: str, *args: object) -> bool:
        """Whether `process` had a listener for the event."""
        self.event = event
        try:
            return bool(self.call(self.emitter, event, *args))
        finally:
            self.event = None
