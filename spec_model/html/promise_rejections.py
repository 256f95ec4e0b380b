"""https://html.spec.whatwg.org/multipage/webappapis.html#unhandled-promise-rejections"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spec_model.ecma262.values import JSObject

from ..dom.bridge import Value
from ..dom.events import Event, fire_an_event
from .event_loop import DOM_MANIPULATION_TASK_SOURCE, queue_a_global_task

if TYPE_CHECKING:
    from .global_scope import Global


@dataclass(eq=False)
class RejectedPromise:
    box: JSObject
    """The JavaScript object `{promise, reason}`."""
    promise_is_handled: bool = False

    def event(self, type_: str, cancelable: bool) -> Event:
        fields = {"rejection": Value(self.box)}
        return Event(type_, "PromiseRejectionEvent", fields, cancelable=cancelable)


def host_promise_rejection_tracker(
    global_: Global, promise: RejectedPromise, operation: str
) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#the-hostpromiserejectiontracker-implementation"""
    about_to_be_notified = global_.about_to_be_notified_rejected_promises_list
    outstanding = global_.outstanding_rejected_promises_weak_set
    # 1-5. Omitted: no script has muted errors, and there is one global.
    if operation == "reject":
        # 6. A promise was rejected with no handler. It has until the next checkpoint ends.
        about_to_be_notified[promise] = None
    if operation == "handle":
        # 7.1. Its handler came in time.
        if promise in about_to_be_notified:
            del about_to_be_notified[promise]
            return
        # 7.2. Or at least before the report was over.
        if promise not in outstanding:
            return
        # 7.3. It was reported, and now has a handler.
        outstanding.remove(promise)

        def fire_rejectionhandled() -> None:
            global_.realm.drive(fire_an_event(global_, promise.event("rejectionhandled", False)))

        # 7.4. A task says so.
        queue_a_global_task(
            DOM_MANIPULATION_TASK_SOURCE,
            global_,
            fire_rejectionhandled,
            kind="fire rejectionhandled",
        )


def notify_about_rejected_promises(global_: Global) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#notify-about-rejected-promises"""
    # 1. The rejections that have no handler yet.
    list_ = list(global_.about_to_be_notified_rejected_promises_list)
    # 2. Mostly there are none.
    if not list_:
        return
    # 3. The next checkpoint starts afresh.
    global_.about_to_be_notified_rejected_promises_list.clear()

    def fire_unhandledrejection() -> None:
        # 4.1. In the order of rejection.
        for p in list_:
            # 4.1.1. A task that ran in between may have added a handler.
            if p.promise_is_handled:
                continue
            # 4.1.2. Tell the page.
            global_.realm.drive(fire_an_event(global_, p.event("unhandledrejection", True)))
            # 4.1.3. Omitted: what the console shows for it is not part of the log.
            # 4.1.4. From now on, a handler brings a rejectionhandled event.
            if not p.promise_is_handled:
                global_.outstanding_rejected_promises_weak_set.add(p)

    # 4. One task reports them all.
    queue_a_global_task(
        DOM_MANIPULATION_TASK_SOURCE,
        global_,
        fire_unhandledrejection,
        kind="fire unhandledrejection",
    )
