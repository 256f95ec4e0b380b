"""All timers fire in one synchronous call, and promise reactions wait until none is left. Callbacks
of queueMicrotask may not wait, since a fake clock can run those itself.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model"
step = "2.8"
rule = "microtasks-before-tasks"
features = ["timers"]
includes = ["shared/lower-the-flag", "shared/keep-turning"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop
from spec_model.html.timers import timer_initialization_steps
from spec_model.html.window import Window


@step(timer_initialization_steps, "9.4")
def _(event_loop: EventLoop) -> None:
    event_loop.performing_a_microtask_checkpoint = True
    as_written()


@step(timer_initialization_steps, "9.9")
def _(global_: Window, event_loop: EventLoop) -> None:
    while own := [m for m in event_loop.microtask_queue if m.kind == "microtask callback"]:
        if global_.session.either("leaves queueMicrotask alone"):
            break
        event_loop.microtask_queue.remove(own[0])
        own[0].steps()
    as_written()
