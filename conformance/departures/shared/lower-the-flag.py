"""A departure may raise the flag to hold microtasks back for the rest of a turn."""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop, event_loop_processing_model


@step(event_loop_processing_model, "1")
def _(event_loop: EventLoop) -> None:
    as_written()
    event_loop.performing_a_microtask_checkpoint = False
