"""An idle period starts even though a task is runnable.
rule = "idle-callbacks"
features = ["idle-callbacks"]
"""

from conformance.departures.writing import as_written, step, substeps
from spec_model.html.event_loop import EventLoop, event_loop_processing_model


@step(event_loop_processing_model, "5")
def _(event_loop: EventLoop) -> None:
    if event_loop.queues_with_a_runnable_task():
        substeps()
    else:
        as_written()
