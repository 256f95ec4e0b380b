"""A broadcast message keeps no order with unhandledrejection or load, which share its source.
url = "https://html.spec.whatwg.org/multipage/web-messaging.html#dom-broadcastchannel-postmessage"
step = "9"
rule = "source-order"
scripted = true
features = ["broadcast-channel"]
[seen."promise-rejections/shares-a-source-with-broadcast-channel"]
chromium = { log = ["unhandled", "broadcast"], times = 55 }
firefox = { log = ["unhandled", "broadcast"], times = 72 }
webkit = { log = ["unhandled", "broadcast"], times = 55 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_task
from spec_model.html.task_kinds import TaskKind


@step(queue_a_task)
def _(source: str, kind: TaskKind) -> None:
    if kind == "deliver broadcast message":
        source = "broadcast"
    as_written()
