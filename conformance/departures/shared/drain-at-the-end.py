"""When only microtasks are left, the loop may run on past one that queues a task, or end there."""

from conformance.departures.notes import goes_on, is_idle
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import (
    EventLoop,
    Task,
    event_loop_processing_model,
    perform_a_microtask_checkpoint,
)


@step(event_loop_processing_model, "5")
def _(event_loop: EventLoop, oldest_task: Task | None) -> None:
    if oldest_task is None:
        if not event_loop.global_objects[0].session.either("comes back"):
            while event_loop.microtask_queue and not event_loop.performing_a_microtask_checkpoint:
                perform_a_microtask_checkpoint(event_loop)
            return
        while not is_idle(event_loop, "any") and goes_on(event_loop):
            perform_a_microtask_checkpoint(event_loop)
    as_written()
