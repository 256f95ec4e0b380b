"""A program in a window: connects the transcription to the JavaScript realm."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from spec_model.ecma262.engine.global_names import PLATFORM
from spec_model.ecma262.values import JSObject
from spec_model.session import Session
from spec_model.user_agent import UserAgent

from . import timers
from .event_loop import (
    NETWORKING_TASK_SOURCE,
    EventLoop,
    event_loop_processing_model,
    queue_a_global_task,
    queue_a_task,
)
from .globals import GLOBALS, NAMED_ACCESS
from .page_load import the_rest_of_the_parse
from .promise_rejections import RejectedPromise, host_promise_rejection_tracker
from .scripting import host_enqueue_promise_job, run_a_classic_script
from .user_interaction import the_users_clicks
from .webidl import convert_to_long, invoke_a_callback_function
from .window import Window


@dataclass
class NamedDocument:
    """A document that `$loop` knows by name."""

    fully_active: bool = True


class Page:
    def __init__(self, session: Session, user_agent: UserAgent) -> None:
        self.session = session
        self.user_agent = user_agent
        self.event_loop = EventLoop(user_agent)
        self.window = Window(self.event_loop, session)
        self._documents: dict[str, NamedDocument] = defaultdict(NamedDocument)
        self._rejected: dict[int, RejectedPromise] = {}

    def load(self) -> None:
        """Make the realm, and queue the task in which the parser reaches the script."""
        window, program = self.window, self.session.program
        script = self.session.compile(program.script, "console")
        globals_: dict[str, Path] = GLOBALS
        if program.html:
            from ..dom.parsing import parse_body

            ids = parse_body(window.associated_document, program.html)
            globals_ = dict.fromkeys(set(ids) - PLATFORM, NAMED_ACCESS) | GLOBALS
        window.realm = self.session.open_realm(
            {
                "enqueue_promise_job": self.enqueue_promise_job,
                "track_rejection": self.track_rejection,
                "read_clock": self.user_agent.read_clock,
                "may_use": self.session.may_use,
                "queue_microtask": self.queue_microtask,
                "set_timer": self.set_timer,
                "clear_timer": self.clear_timer,
                "queue_task": self.queue_task,
                "set_fully_active": self.set_fully_active,
                **window.bridge.host_functions(),
            },
            globals_,
        )

        def run_the_script() -> None:
            self.user_agent.in_parallel(the_rest_of_the_parse(window))
            if program.clicks:
                self.session.uses("clicks")
                self.user_agent.in_parallel(the_users_clicks(window, program.clicks))
            run_a_classic_script(script, window)

        queue_a_global_task(NETWORKING_TASK_SOURCE, window, run_the_script, kind="run the script")

    def run(self) -> None:
        event_loop_processing_model(self.event_loop)

    def enqueue_promise_job(self, job: JSObject, kind: str) -> None:
        self.session.count_microtask()
        host_enqueue_promise_job(job, self.window)

    def track_rejection(self, id_: int, box: JSObject, operation: str) -> None:
        promise = self._rejected.pop(id_, None) or RejectedPromise(box)
        if operation == "reject":
            self._rejected[id_] = promise
        else:
            promise.promise_is_handled = True
        host_promise_rejection_tracker(self.window, promise, operation)

    def queue_microtask(self, callback: JSObject) -> None:
        self.session.count_microtask()
        timers.queue_microtask(self.window, callback)

    def set_timer(self, handler: JSObject | str, timeout: float, repeat: bool) -> int:
        if isinstance(handler, str):
            handler = json.loads(handler)
        if len(self.window.map_of_active_timers) > self.session.budget.limits.tasks:
            raise self.session.budget.exceeded("tasks", "Too many timers: they may never end")
        delay = convert_to_long(timeout)
        return timers.timer_initialization_steps(self.window, handler, delay, repeat)

    def clear_timer(self, number: float) -> None:
        id_, ids = convert_to_long(number), self.window.map_of_settimeout_and_setinterval_ids
        wait = ids.get(id_)
        timers.clear_timeout(self.window, id_)
        if wait and id_ not in ids:
            self.user_agent.forget(wait)

    def queue_task(self, source: str, callback: JSObject, document: str | None) -> None:
        """`$loop.queueTask`"""

        def queued_callback() -> None:
            self.window.realm.drive(invoke_a_callback_function(self.window, callback, (), "report"))

        named = None if document is None else self._documents[document]
        queue_a_task(
            json.loads(source), queued_callback, self.event_loop, named, kind="queued callback"
        )

    def set_fully_active(self, document: str, fully_active: bool) -> None:
        """`$loop.setFullyActive`"""
        self._documents[document].fully_active = fully_active
