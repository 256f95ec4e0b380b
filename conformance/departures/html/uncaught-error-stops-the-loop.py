"""No task runs after a callback throws. If that is a microtask, the loop may go on.
rule = "error-reporting"
features = ["uncaught-errors"]
"""

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop, event_loop_processing_model
from spec_model.html.webidl import invoke_a_callback_function
from spec_model.html.window import Window


@step(invoke_a_callback_function, "14.6")
def _(global_: Window) -> None:
    running = global_.event_loop.currently_running_task
    if not (running and running.source == "microtask") or global_.session.either("microtasks too"):
        notes(global_.event_loop).has_stopped = True


@step(event_loop_processing_model, "5")
def _(event_loop: EventLoop) -> None:
    if notes(event_loop).has_stopped:
        return
    as_written()
