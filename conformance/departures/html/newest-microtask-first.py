"""The microtask queue is a stack: its newest microtask runs first.
rule = "microtask-order"
broad = true
"""

from conformance.departures.writing import step
from spec_model.html.event_loop import EventLoop, Task, perform_a_microtask_checkpoint


@step(perform_a_microtask_checkpoint, "3.1")
def _(event_loop: EventLoop, oldest_microtask: Task) -> None:
    oldest_microtask = event_loop.microtask_queue.pop()
