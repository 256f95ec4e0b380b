"""A timer that is set in a microtask is nested in the timer before it, and so can be clamped.
rule = "timer-clamp"
features = ["timers"]
includes = ["shared/note-the-task"]
[seen."timers/microtask-timer-keeps-its-place"]
chromium = { log = ["later", "earlier"], times = 99 }
firefox = { log = ["later", "earlier"], times = 100 }
webkit = { log = ["later", "earlier"], times = 100 }
"""

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop, Task, perform_a_microtask_checkpoint


@step(perform_a_microtask_checkpoint, "3.2")
def _(event_loop: EventLoop, oldest_microtask: Task) -> None:
    as_written()
    if outer_task := notes(event_loop).task:
        oldest_microtask.timer_nesting_level = outer_task.timer_nesting_level
