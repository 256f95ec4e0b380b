"""What a window and a worker's global share: the state that each section keeps on a global, and
the calls between sections."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps, Thrown
from spec_model.session import Session
from spec_model.user_agent import TimedWait

from ..dom.bridge import Bridge, Callback, Value
from ..dom.events import Event, EventTarget
from . import errors, promise_rejections
from .event_loop import EventLoop
from .graph_fetches import GraphFetches

if TYPE_CHECKING:
    from spec_model.ecma262.engine.realm import Realm

    from ..dom.abort import AbortSignal
    from .blob_urls import BlobUrlEntry
    from .broadcast_channels import Broadcast, BroadcastChannel
    from .crossing import Crossing
    from .document import Document
    from .fetching_modules import LoadState, ModuleMap
    from .module_specifiers import ImportMap
    from .scheduler import TaskSignal
    from .workers import WorkerGlobalScope


class Global(EventTarget):
    """It is its agent's only global. So it stands for that, and for its settings object."""

    realm: Realm
    associated_document: Document | None = None

    def __init__(self, event_loop: EventLoop, session: Session, url: str) -> None:
        super().__init__(self)
        event_loop.global_objects.append(self)
        self.event_loop = event_loop
        self.session = session
        self.url = url
        self.bridge = Bridge(self)
        self.javascript_execution_context_stack: list[object] = []
        self.in_error_reporting_mode = False
        self.current_event: Event | None = None

        self.about_to_be_notified_rejected_promises_list: dict[
            promise_rejections.RejectedPromise, None
        ] = {}
        self.outstanding_rejected_promises_weak_set: set[promise_rejections.RejectedPromise] = set()

        self.module_map: ModuleMap = {}
        self.import_map: ImportMap | None = None
        """None until one is registered, or a specifier is resolved."""
        self.graph_fetches = GraphFetches(session)
        self.load_states: list[LoadState] = []
        self.reactions: list[tuple[Callable[[], None], Callable[[], None]]] = []
        self.rest_of_the_job: Callable[[], None] | None = None
        """Steps of a reaction that go on once its promise job has left the engine."""

        self.unused_timer_ids = count(1)
        self.map_of_settimeout_and_setinterval_ids: dict[int, TimedWait] = {}
        self.map_of_active_timers: dict[TimedWait, float] = {}

        self.animation_frame_callback_identifier = 0
        self.map_of_animation_frame_callbacks: dict[int, Callback] = {}

        self.current_scheduling_state: tuple[AbortSignal | None, TaskSignal | str] | None = None
        """The abort source and the priority source that scheduler.yield() inherits."""
        self.broadcast_channels: list[BroadcastChannel] = []
        self.broadcasts: list[Broadcast] = []
        """Those that were posted while there were workers. An origin's globals share both lists."""
        self.incoming_broadcasts: dict[Global, Crossing[tuple[Broadcast, BroadcastChannel]]] = {}
        self.open_requests: dict[str, int | None] = {}
        """The URLs whose answers the program does not fix, and the line that asked for each."""
        self.blob_url_store: dict[str, BlobUrlEntry] = {}
        """A worker shares its owner's."""
        self.shipped_ports = 0
        self.workers: list[WorkerGlobalScope] = []
        """Those that it owns."""

    @property
    def api_base_url(self) -> str:
        return self.url

    def report_an_exception(self, exception: Thrown) -> Steps[None]:
        self.session.uses("uncaught-errors")
        self.session.threw(exception.box, self.realm)
        return errors.report_an_exception(self, Value(exception.box))

    def notify_about_rejected_promises(self) -> None:
        if self.about_to_be_notified_rejected_promises_list:
            self.session.uses("unhandled-rejections")
        promise_rejections.notify_about_rejected_promises(self)


def report_error(global_: Global, error: Value) -> Steps[None]:
    """`reportError()`. A console shows it as it does an uncaught error."""
    global_.session.threw(error.box, global_.realm)
    return errors.report_an_exception(global_, error)
