"""Connects a global's transcription to its JavaScript realm."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from spec_model.ecma262.values import JSObject

from . import timers
from .event_loop import queue_a_task
from .global_scope import Global
from .promise_rejections import RejectedPromise, host_promise_rejection_tracker
from .scripting import host_enqueue_promise_job
from .webidl import convert_to_long, invoke_a_callback_function


@dataclass
class NamedDocument:
    """A document that `$loop` knows by name."""

    fully_active: bool = True


class Agent:
    def __init__(self, global_: Global) -> None:
        self.global_ = global_
        self.session = global_.session
        self.event_loop = global_.event_loop
        self.user_agent = global_.event_loop.user_agent
        self._documents: dict[str, NamedDocument] = defaultdict(NamedDocument)
        self._rejected: dict[int, RejectedPromise] = {}

    def create_a_new_realm(self, globals_: Mapping[str, Path]) -> None:
        self.global_.realm = self.session.open_realm(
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
                **self.global_.bridge.host_functions(),
            },
            globals_,
            in_a_worker=self.event_loop.worker_global_scope is not None,
        )

    def enqueue_promise_job(self, job: JSObject, kind: str) -> None:
        self.session.count_microtask()
        host_enqueue_promise_job(job, self.global_)

    def track_rejection(self, id_: int, box: JSObject, operation: str) -> None:
        promise = self._rejected.pop(id_, None) or RejectedPromise(box)
        if operation == "reject":
            self._rejected[id_] = promise
        else:
            promise.promise_is_handled = True
        host_promise_rejection_tracker(self.global_, promise, operation)

    def queue_microtask(self, callback: JSObject) -> None:
        self.session.count_microtask()
        timers.queue_microtask(self.global_, callback)

    def set_timer(self, given: JSObject | str, timeout: float, repeat: bool) -> int:
        handler = self._code(*json.loads(given)) if isinstance(given, str) else given
        if len(self.global_.map_of_active_timers) > self.session.budget.limits.tasks:
            raise self.session.budget.exceeded("tasks", "Too many timers: they may never end")
        delay = convert_to_long(timeout)
        return timers.timer_initialization_steps(self.global_, handler, delay, repeat)

    def _code(self, text: str, line: int | None) -> timers.Code:
        return timers.Code(text, self.session.sources.at(line or 1).url or self.global_.url)

    def clear_timer(self, number: float) -> None:
        id_, ids = convert_to_long(number), self.global_.map_of_settimeout_and_setinterval_ids
        wait = ids.get(id_)
        timers.clear_timeout(self.global_, id_)
        if wait and id_ not in ids:
            self.user_agent.forget(wait)

    def queue_task(self, source: str, callback: JSObject, document: str | None) -> None:
        """`$loop.queueTask`"""

        def queued_callback() -> None:
            self.global_.realm.drive(
                invoke_a_callback_function(self.global_, callback, (), "report")
            )

        named = None if document is None else self._documents[document]
        queue_a_task(
            json.loads(source), queued_callback, self.event_loop, named, kind="queued callback"
        )

    def set_fully_active(self, document: str, fully_active: bool) -> None:
        """`$loop.setFullyActive`"""
        self._documents[document].fully_active = fully_active
