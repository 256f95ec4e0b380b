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

from collections.abc import Callable

from conformance.departures.writing import step
from spec_model.html.event_loop import queue_a_task
from spec_model.html.message_ports import MessagePort, message_port_post_message_steps
from spec_model.html.window import Window


@step(message_port_post_message_steps, "7")
def _(global_: Window, target_port: MessagePort, deliver_port_message: Callable[[], None]) -> None:
    queue_a_task(
        f"port {target_port.handle}",
        deliver_port_message,
        global_.event_loop,
        target_port.port_message_queue,
        kind="deliver port message",
    )
