"""The global object: the state that each section keeps on it, and the calls between sections."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps, Thrown
from spec_model.errors import BadProgram
from spec_model.session import Session
from spec_model.user_agent import TimedWait

from ..dom.bridge import Bridge, Callback, Value
from ..dom.events import Event, EventTarget
from ..dom.nodes import Document
from . import errors, idle_callbacks, promise_rejections
from .event_loop import EventLoop

if TYPE_CHECKING:
    from spec_model.ecma262.engine.realm import Realm
    from spec_model.ecma262.script import Script

    from ..dom.abort import AbortSignal
    from ..dom.mutation_observers import MutationObserver
    from .broadcast_channels import BroadcastChannel
    from .scheduler import TaskSignal


class Window(EventTarget):
    """Also holds what belongs to the agent, since it is the agent's only global."""

    interface = "Window"
    realm: Realm

    def __init__(self, event_loop: EventLoop, session: Session) -> None:
        super().__init__(self)
        event_loop.same_loop_windows.append(self)
        self.event_loop = event_loop
        self.session = session
        self.bridge = Bridge(self)
        self.associated_document = Document(self)
        self.javascript_execution_context_stack: list[object] = []
        self.in_error_reporting_mode = False
        self.current_event: Event | None = None

        self.about_to_be_notified_rejected_promises_list: dict[
            promise_rejections.RejectedPromise, None
        ] = {}
        self.outstanding_rejected_promises_weak_set: set[promise_rejections.RejectedPromise] = set()

        self.unused_timer_ids = count(1)
        self.map_of_settimeout_and_setinterval_ids: dict[int, TimedWait] = {}
        self.map_of_active_timers: dict[TimedWait, float] = {}

        self.animation_frame_callback_identifier = 0
        self.map_of_animation_frame_callbacks: dict[int, Callback] = {}

        self.current_scheduling_state: tuple[AbortSignal | None, TaskSignal | str] | None = None
        """The abort source and the priority source that scheduler.yield() inherits."""
        self.idle_callback_identifier = 0
        self.list_of_idle_request_callbacks: dict[int, idle_callbacks.IdleRequest] = {}
        self.list_of_runnable_idle_callbacks: dict[int, idle_callbacks.IdleRequest] = {}

        self.mutation_observer_microtask_queued = False
        self.pending_mutation_observers: dict[MutationObserver, None] = {}
        self.broadcast_channels: list[BroadcastChannel] = []
        self.open_requests: dict[str, int | None] = {}
        """The URLs whose answers the program does not fix, and the line that asked for each."""

    def create_a_classic_script(self, source: str) -> Script | Thrown:
        try:
            return self.session.compile(source)
        except BadProgram as error:
            return self.bridge.throw_syntax_error(error.cause)

    def report_an_exception(self, exception: Thrown) -> Steps[None]:
        self.session.uses("uncaught-errors")
        self.session.threw(exception.box)
        return errors.report_an_exception(self, Value(exception.box))

    def notify_about_rejected_promises(self) -> None:
        if self.about_to_be_notified_rejected_promises_list:
            self.session.uses("unhandled-rejections")
        promise_rejections.notify_about_rejected_promises(self)

    def start_an_idle_period(self, get_deadline: Callable[[], float]) -> None:
        # Without a new callback the browser is taken to decline, or the loop would never rest.
        if self.list_of_idle_request_callbacks:
            idle_callbacks.start_an_idle_period(self, get_deadline)


def report_error(window: Window, error: Value) -> Steps[None]:
    """`reportError()`. A console shows it as it does an uncaught error."""
    window.session.threw(error.box)
    return errors.report_an_exception(window, error)
