"""Closing a port removes its listeners.
rule = "port-messages"
features = ["message-channel"]
[seen."messaging/closing-a-port-keeps-its-listeners"]
webkit = { log = ["first listener"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.message_ports import MessagePort, close_a_port


@step(close_a_port, "1")
def _(this: MessagePort) -> None:
    as_written()
    while this.event_listener_list:
        this.event_listener_list.pop().removed = True
