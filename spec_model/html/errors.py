"""https://html.spec.whatwg.org/multipage/webappapis.html#runtime-script-errors"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps

from ..dom.bridge import Value
from ..dom.events import Event, fire_an_event

if TYPE_CHECKING:
    from .global_scope import Global
    from .workers import WorkerGlobalScope


def report_an_exception(global_: Global, exception: Value | str) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception

    An exception stays in its own realm. For one of a worker's, only a description comes, as JSON.
    """
    # 1. Nobody has dealt with it yet.
    not_handled = True
    # 2-5. The binding works out its message and position. No error is muted.
    error_info = {"error" if isinstance(exception, Value) else "description": exception}
    # 6. An error listener that throws does not cause a second error event.
    if not global_.in_error_reporting_mode:
        # 6.1. Enter the mode.
        global_.in_error_reporting_mode = True
        # 6.2. Listeners are called at once, not in a later task.
        event = Event("error", "ErrorEvent", error_info, cancelable=True)
        not_handled = yield from fire_an_event(global_, event)
        # 6.3. Leave the mode.
        global_.in_error_reporting_mode = False
    # 7. A worker passes it on to its owner, unless a listener has cancelled the event.
    if not_handled and (worker := global_.event_loop.worker_global_scope):
        # 7.1. The error itself is left behind.
        if isinstance(exception, Value):
            exception = str(
                (yield global_.bridge.binding("html/js/error-info.js", "describe", exception))
            )
        # 7.2. A task of the owner's tells the Worker object, on the DOM manipulation source.
        worker.queue_for_the_owner(report_a_workers_exception(worker, exception))
    # 7.3. Omitted: what a console shows for it is not part of the log.


def report_a_workers_exception(global_: WorkerGlobalScope, description: str) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception

    Ruling: the text after these steps has an error pass over an owner that has been terminated.
    But a closing worker drops the task of step 7.2, so there the error ends.
    """
    # 7.2.1. The object that stands for the worker in its owner.
    worker_object = global_.worker
    # 7.2.2. The event tells of the error, but does not hold it.
    event = Event("error", "ErrorEvent", {"description": description}, cancelable=True)
    not_handled = yield from fire_an_event(worker_object, event)
    # 7.2.3. If that is not cancelled either, it counts as the owner's own.
    if not_handled:
        yield from report_an_exception(worker_object.global_, description)


def position_of(global_: Global, engine_line: int | None) -> dict[str, object]:
    """The file and the line of an error, and whether every browser would name that line."""
    source = global_.session.sources.at(engine_line or 1)
    is_in_a_file = source.is_a_file or (not source.url and global_.session.program.page)
    is_certain = bool(engine_line and is_in_a_file and not global_.realm.has_evaluated_text)
    return {
        "url": source.url or global_.url,
        "line": source.line(engine_line or 1),
        "isCertain": is_certain and global_.session.stands_alone(engine_line or 1),
    }
