"""An idle period can start while a broadcast message is still on its way.
rule = "idle-callbacks"
features = ["broadcast-channel", "idle-callbacks"]
[seen."idle-callbacks/idle-waits-for-a-broadcast"]
chromium = { log = ["idle", "broadcast"], times = 59 }
firefox = { log = ["idle", "broadcast"], times = 50 }
"""

from conformance.departures.writing import step, substeps
from spec_model.html.event_loop import EventLoop, event_loop_processing_model


@step(event_loop_processing_model, "5")
def _(event_loop: EventLoop) -> None:
    waiting = (task for queue in event_loop.queues_with_a_runnable_task() for task in queue)
    if all(task.kind == "deliver broadcast message" for task in waiting):
        substeps()
