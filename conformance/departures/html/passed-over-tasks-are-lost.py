"""A task that is not runnable when the loop looks at it is thrown away.
rule = "first-runnable"
features = ["runnable"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import TaskQueue, event_loop_processing_model


@step(event_loop_processing_model, "2.3")
def _(task_queue: TaskQueue) -> None:
    first_runnable = task_queue.first_runnable_task()
    while task_queue[0] is not first_runnable:
        task_queue.popleft()
    as_written()
