"""Closing a port drops the messages that are already queued for it.
url = "https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messageport-close"
step = "2"
rule = "port-messages"
features = ["message-channel"]
[seen."messaging/closing-the-receiver-keeps-queued-messages"]
chromium = { log = ["message 1"], times = 100 }
[seen."messaging/closed-port-delivers-to-a-new-listener"]
webkit = { log = ["closed"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.message_ports import MessagePort, deliver_a_port_message


@step(deliver_a_port_message, "7.7")
def _(final_target_port: MessagePort) -> None:
    if final_target_port.detached:
        return
    as_written()
