"""A page's global object."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spec_model.session import Session

from . import idle_callbacks
from .document import Document
from .event_loop import EventLoop
from .global_scope import Global
from .urls import document_url

if TYPE_CHECKING:
    from ..dom.mutation_observers import MutationObserver


class Window(Global):
    interface = "Window"
    associated_document: Document

    def __init__(self, event_loop: EventLoop, session: Session) -> None:
        super().__init__(event_loop, session, document_url(session.program))
        event_loop.same_loop_windows.append(self)
        self.associated_document = Document(self)

        self.idle_callback_identifier = 0
        self.list_of_idle_request_callbacks: dict[int, idle_callbacks.IdleRequest] = {}
        self.list_of_runnable_idle_callbacks: dict[int, idle_callbacks.IdleRequest] = {}

        self.mutation_observer_microtask_queued = False
        self.pending_mutation_observers: dict[MutationObserver, None] = {}

    @property
    def api_base_url(self) -> str:
        return self.associated_document.base_url

    def start_an_idle_period(self, get_deadline: Callable[[], float]) -> None:
        # Without a new callback the browser is taken to decline, or the loop would never rest.
        if self.list_of_idle_request_callbacks:
            idle_callbacks.start_an_idle_period(self, get_deadline)
