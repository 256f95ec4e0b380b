"""The task of the turn is known even during its microtasks."""

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop, Task, event_loop_processing_model


@step(event_loop_processing_model, "2.5")
def _(event_loop: EventLoop, oldest_task: Task) -> None:
    as_written()
    notes(event_loop).task = oldest_task
