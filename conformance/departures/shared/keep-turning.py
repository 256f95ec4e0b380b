"""The loop goes on while microtasks wait, and a turn without a task gives them a checkpoint."""

from conformance.departures.writing import as_written, step, substeps
from spec_model.html.event_loop import (
    EventLoop,
    Task,
    event_loop_processing_model,
    perform_a_microtask_checkpoint,
)
from spec_model.user_agent import UserAgent


@step(event_loop_processing_model)
def _(event_loop: EventLoop, user_agent: UserAgent) -> None:
    user_agent = event_loop.user_agent
    while user_agent.takes_another_turn() or event_loop.microtask_queue:
        substeps()


@step(event_loop_processing_model, "3")
def _(event_loop: EventLoop, oldest_task: Task | None) -> None:
    if oldest_task is None:
        perform_a_microtask_checkpoint(event_loop)
        if event_loop.performing_a_microtask_checkpoint:  # It is stuck, so they will never run.
            return
    as_written()
