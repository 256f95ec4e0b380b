"""A task queue is a stack: its newest task runs first.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model"
step = "2.3"
rule = "source-order"
guises = ["html/equal-timers-in-any-order"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import TaskQueue


@step(TaskQueue.first_runnable_task)
def _(self: TaskQueue) -> None:
    self = TaskQueue(reversed(self))
    as_written()
