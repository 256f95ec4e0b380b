"""There is no microtask queue: microtasks wait their turn among the tasks.
rule = "microtasks-before-tasks"
broad = true
"""

from conformance.departures.writing import step
from spec_model.html.event_loop import EventLoop, Task, queue_a_microtask, queue_a_task


@step(queue_a_microtask, "9")
def _(event_loop: EventLoop, microtask: Task) -> None:
    queue_a_task(microtask.source, microtask.steps, event_loop, None, microtask.kind)
