"""Messages keep their order for each port, but not across ports.
url = "https://html.spec.whatwg.org/multipage/web-messaging.html#unshipped-port-message-queue"
step = ""
rule = "port-messages"
features = ["message-channel"]
[seen."messaging/ports-share-one-order"]
chromium = { log = ["b1", "a1", "b2", "a2"], times = 100 }
firefox = { log = ["b1", "a1", "b2", "a2"], times = 100 }
webkit = { log = ["a1", "a2", "b1", "b2"], times = 51 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.message_ports import MessagePort, message_port_post_message_steps


@step(message_port_post_message_steps, "7")
def _(target_port: MessagePort) -> None:
    if not target_port.crossing:
        target_port.source = f"port {target_port.handle}"
    as_written()
