"""The loop ends with its last task, whatever microtasks are left."""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop, event_loop_processing_model


@step(event_loop_processing_model, "2")
def _(event_loop: EventLoop) -> None:
    if not event_loop.queues_with_a_runnable_task():
        return
    as_written()
