"""A port delivers messages without being started.
url = "https://html.spec.whatwg.org/multipage/web-messaging.html#port-message-queue"
rule = "port-messages"
features = ["message-channel"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.message_ports import MessagePort, start_a_port


@step(MessagePort.__init__)
def _(self: MessagePort) -> None:
    as_written()
    start_a_port(self)
