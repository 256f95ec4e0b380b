"""A microtask that is queued by another waits until after the next task.
rule = "microtasks-before-tasks"
broad = true
includes = ["html/no-checkpoint-after-callback", "shared/keep-turning"]
guises = [
  "shared/drain-at-the-end",
  "shared/drain-before-waiting",
  "shared/drain-before-timers",
  "shared/lose-the-rest",
]
"""

from conformance.departures.writing import step, substeps
from spec_model.html.event_loop import EventLoop, perform_a_microtask_checkpoint


@step(perform_a_microtask_checkpoint, "3")
def _(event_loop: EventLoop) -> None:
    for _ in range(len(event_loop.microtask_queue)):
        if event_loop.microtask_queue:  # Without the flag, an inner checkpoint may have run it.
            substeps()
