"""queueMicrotask callbacks run apart from promise jobs: before them in a timer, after them
elsewhere.
url = "https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-queuemicrotask"
step = "1"
rule = "microtask-order"
scripted = true
features = ["queueMicrotask"]
includes = ["shared/note-the-task"]
"""

from collections import deque

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import EventLoop, perform_a_microtask_checkpoint


@step(perform_a_microtask_checkpoint, "3.1")
def _(event_loop: EventLoop) -> None:
    task = notes(event_loop).task
    first = "microtask callback" if task and task.source == "timer" else "promise job"
    if notes(event_loop).last_microtask[0] is task:  # Each queue is emptied before the other.
        first = notes(event_loop).last_microtask[1]
    queued = sorted(event_loop.microtask_queue, key=lambda each: each.kind != first)
    event_loop.microtask_queue = deque(queued)
    notes(event_loop).last_microtask = task, queued[0].kind
    as_written()
