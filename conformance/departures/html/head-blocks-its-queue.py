"""A task that is not runnable holds up the tasks behind it.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model"
step = "2.3"
rule = "first-runnable"
features = ["runnable"]
"""

from conformance.departures.writing import step
from spec_model.html.event_loop import TaskQueue


@step(TaskQueue.first_runnable_task)
def _(self: TaskQueue) -> object:
    return self[0] if self and self[0].is_runnable() else None
