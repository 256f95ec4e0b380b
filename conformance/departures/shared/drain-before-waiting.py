"""Microtasks that are left waiting run before the loop lets time pass."""

from conformance.departures.notes import goes_on, is_idle
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import (
    EventLoop,
    event_loop_processing_model,
    perform_a_microtask_checkpoint,
)


@step(event_loop_processing_model, "5")
def _(event_loop: EventLoop) -> None:
    while event_loop.microtask_queue and is_idle(event_loop, "due"):
        perform_a_microtask_checkpoint(event_loop)
        while not is_idle(event_loop, "due") and goes_on(event_loop):
            perform_a_microtask_checkpoint(event_loop)
    as_written()
