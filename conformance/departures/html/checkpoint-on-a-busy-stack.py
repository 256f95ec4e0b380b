"""Microtasks run after each listener even under dispatchEvent() or click().
url = "https://html.spec.whatwg.org/multipage/webappapis.html#clean-up-after-running-script"
step = "3"
rule = "checkpoint-needs-empty-stack"
"""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.scripting import host_enqueue_promise_job
from spec_model.html.timers import queue_microtask
from spec_model.html.webidl import call_a_user_objects_operation
from spec_model.html.window import Window


@step(call_a_user_objects_operation, "15.2")
def _(global_: Window) -> Steps[None]:
    as_written()
    microtasks = global_.event_loop.microtask_queue
    if not global_.event_loop.performing_a_microtask_checkpoint:
        # With a script on the stack, Python cannot call a closure, but only yield it.
        while microtasks and hasattr(microtasks[0].steps, "closure"):
            yield (vars(microtasks.popleft().steps)["closure"],)


@step(host_enqueue_promise_job, "2")
def _(promise_job: object, job: object) -> None:
    vars(promise_job)["closure"] = job
    as_written()


@step(queue_microtask, "1")
def _(microtask_callback: object, callback: object) -> None:
    vars(microtask_callback)["closure"] = callback
    as_written()
