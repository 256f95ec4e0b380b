"""All timers fire in one synchronous call, and their microtasks wait until none is left.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model"
step = "2.8"
rule = "microtasks-before-tasks"
features = ["timers"]
includes = ["shared/lower-the-flag", "shared/keep-turning"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop
from spec_model.html.timers import timer_initialization_steps


@step(timer_initialization_steps, "9.4")
def _(event_loop: EventLoop) -> None:
    event_loop.performing_a_microtask_checkpoint = True
    as_written()
