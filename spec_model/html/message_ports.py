"""https://html.spec.whatwg.org/multipage/web-messaging.html#message-ports

No port is ever transferred. So the tasks of all ports are in the one unshipped port message queue,
in the order of posting, and those of a port that is not enabled are passed over.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..dom.bridge import Value
from ..dom.events import Event, EventTarget, fire_an_event
from .event_loop import queue_a_task

if TYPE_CHECKING:
    from .window import Window

UNSHIPPED_PORT_MESSAGE_QUEUE = "unshipped port message queue"


class PortMessageQueue:
    """Stands as the document of its tasks, so that they are runnable only once it is enabled."""

    fully_active = False


class MessagePort(EventTarget):
    interface = "MessagePort"

    def __init__(self, global_: Window) -> None:
        super().__init__(global_)
        self.entangled_with: MessagePort | None = None
        self.port_message_queue = PortMessageQueue()
        self.detached = False


def new_message_channel(global_: Window) -> tuple[MessagePort, MessagePort]:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messagechannel"""
    # 1-2. Two new ports.
    port1, port2 = MessagePort(global_), MessagePort(global_)
    # 3. What is posted to one arrives at the other.
    port1.entangled_with, port2.entangled_with = port2, port1
    return port1, port2


def message_port_post_message_steps(source_port: MessagePort, serialized: Value) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#message-port-post-message-steps"""
    global_, target_port = source_port.global_, source_port.entangled_with
    # 1-5. Omitted: nothing is transferred, and the binding has serialized the message.
    # 6. Once either end is closed, a message goes nowhere.
    if target_port is None:
        return

    def deliver_port_message() -> None:
        # 7.1-7.6. Omitted: the port stays where it is, and the binding deserializes.
        # 7.7. Listeners get the message, each followed by its microtasks.
        event = Event("message", "MessageEvent", {"data": serialized})
        global_.realm.drive(fire_an_event(target_port, event))

    # 7. The message is a task. It waits there until the port is started.
    queue_a_task(
        UNSHIPPED_PORT_MESSAGE_QUEUE,
        deliver_port_message,
        global_.event_loop,
        target_port.port_message_queue,
        kind="deliver port message",
    )


def start_a_port(this: MessagePort) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messageport-start"""
    # 1. The port is enabled for good. Setting onmessage does this too; addEventListener does not.
    this.port_message_queue.fully_active = True


def close_a_port(this: MessagePort) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messageport-close"""
    # 1. The port is closed.
    this.detached = True
    # 2. The ports part. No step drops the messages that are already queued.
    if other_port := this.entangled_with:
        this.entangled_with = other_port.entangled_with = None
