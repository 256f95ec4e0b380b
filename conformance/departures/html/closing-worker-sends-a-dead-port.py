"""A port that a worker transfers just before it closes can arrive with no messages and no twin.
rule = "port-messages"
features = ["port-transfer", "workers"]
[seen."workers/port-outlives-its-worker"]
firefox = { log = [], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.global_scope import Global
from spec_model.html.message_ports import MessagePort, transfer_receiving_steps


@step(transfer_receiving_steps, "2")
def _(data_holder: MessagePort, global_: Global) -> None:
    sender = data_holder.global_.event_loop.worker_global_scope
    if sender and sender.closing and global_.session.either(("dead port", data_holder.handle)):
        data_holder.take_messages()
        data_holder.entangled_with = None
    as_written()
