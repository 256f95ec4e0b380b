"""A started port that is transferred can still deliver its next message, in place of the new port.
step = "2"
rule = "port-messages"
features = ["port-transfer"]
[seen."messaging/transferred-port-keeps-its-messages"]
firefox = { log = ["old port before", "received", "new port on the way"], times = 100 }
"""

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.html.message_ports import MessagePort, transfer_steps


@step(transfer_steps, "1")
def _(value: MessagePort) -> None:
    tasks = value.global_.event_loop.task_queues.get(value.source) or ()
    first = next((task for task in tasks if task.document is value.port_message_queue), None)
    if first and first.is_runnable() and this_time(value.global_, "stays behind"):
        first.document = None
    as_written()
