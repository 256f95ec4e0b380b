"""https://html.spec.whatwg.org/multipage/web-messaging.html#message-ports

Until a port or its twin is transferred, its tasks are in the one unshipped port message queue, in
the order of posting, and are passed over while it is not enabled. After that it is its own source.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from spec_model.user_agent import Stamp

from ..dom.events import Event, EventTarget, fire_an_event
from .crossing import Crossing
from .event_loop import queue_a_task

if TYPE_CHECKING:
    from .global_scope import Global

UNSHIPPED_PORT_MESSAGE_QUEUE = "unshipped port message queue"


class PortMessageQueue:
    """Stands as the document of its tasks, so that they are runnable only once it is enabled."""

    fully_active = False


@dataclass(frozen=True, eq=False)
class Message:
    """What serializing with transfer gives."""

    serialized: str
    ports: Sequence[MessagePort]
    """The detached ports, each of which stands for its data holder."""
    sender: Global
    sent: Stamp | None

    def event(self, receiver: Global, **more: object) -> Event:
        """The ports come to life here. The binding deserializes the rest."""
        ports = [transfer_receiving_steps(holder, receiver) for holder in self.ports]
        fields = {"serialized": self.serialized, "is_own": receiver is self.sender, "ports": ports}
        return Event("message", "MessageEvent", fields | more)


class MessagePort(EventTarget):
    interface = "MessagePort"

    source = UNSHIPPED_PORT_MESSAGE_QUEUE
    """Another, once it has been shipped."""
    crossing: Crossing[Message] | None = None
    """Once it has been shipped: the messages that are on their way from another loop."""
    closed_at: Stamp | None = None
    is_shut = False

    def __init__(self, global_: Global) -> None:
        super().__init__(global_)
        self.entangled_with: MessagePort | None = None
        self.port_message_queue = PortMessageQueue()
        self.message_event_target: EventTarget = self
        self.detached = False
        self.is_in_transit = False

    def ship(self, source: str = "") -> None:
        if self.crossing:
            return
        messages = self.take_messages()
        self.global_.shipped_ports += 1
        self.source = source or f"port message queue {self.global_.shipped_ports}"
        self.crossing = Crossing(
            self.global_,
            self.source,
            source or "port message",
            partial(_add_a_task, self),
            lambda: self.port_message_queue.fully_active and not self.is_shut,
        )
        for message in messages:
            self.receive(message)

    def shut(self) -> None:
        """For the hidden port of a terminated worker's owner: no message passes any more."""
        self.entangled_with, self.is_shut = None, True

    def receive(self, message: Message) -> None:
        crossing = self.crossing
        if crossing and (
            crossing.in_flight or self.is_in_transit or message.sender is not self.global_
        ):
            crossing.send(message, message.sent)
        else:
            _add_a_task(self, message)

    def take_messages(self) -> list[Message]:
        """Empty its queue, of those that have arrived and those that are on their way."""
        messages = []
        for queue in self.global_.event_loop.task_queues.values():
            for task in [task for task in queue if task.document is self.port_message_queue]:
                queue.remove(task)
                steps: Any = task.steps
                messages.append(steps.args[-1])
        if self.crossing:
            messages += (message for message, _ in self.crossing.in_flight)
            self.crossing.in_flight.clear()
        return messages


def entangle(one: MessagePort, other: MessagePort) -> None:
    one.entangled_with, other.entangled_with = other, one


def new_message_channel(global_: Global) -> tuple[MessagePort, MessagePort]:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messagechannel"""
    # 1-2. Two new ports.
    port1, port2 = MessagePort(global_), MessagePort(global_)
    # 3. What is posted to one arrives at the other.
    entangle(port1, port2)
    return port1, port2


def with_transfer(global_: Global, serialized: str, ports: Sequence[MessagePort]) -> Message:
    """The binding has serialized the value, and made sure that the ports can be transferred."""
    for port in ports:
        transfer_steps(port)
    return Message(serialized, ports, global_, global_.event_loop.user_agent.stamp())


def transfer_steps(value: MessagePort) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#message-ports:transfer-steps"""
    value.global_.session.uses("port-transfer")
    # 1. The port has been shipped.
    value.ship()
    # 2. Its messages go with it, and so will those that are posted while it travels.
    # Ruling: to the letter it works on until the new port takes over. But the text also calls it
    # unusable, so from now on it delivers nothing, and cannot post, start or close.
    value.detached = value.is_in_transit = True
    value.port_message_queue.fully_active = False
    for message in value.take_messages():
        value.receive(message)
    # 3-4. Its twin counts as shipped too.
    if remote_port := value.entangled_with:
        remote_port.ship()


def transfer_receiving_steps(data_holder: MessagePort, global_: Global) -> MessagePort:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#message-ports:transfer-receiving-steps"""
    value = MessagePort(global_)
    # 1. The new port has been shipped.
    value.ship()
    # 2. It gets the messages, in their order, and is not enabled.
    for message in data_holder.take_messages():
        value.receive(message)
    # 3. It takes the old one's place. A twin that is closed stays so.
    if remote_port := data_holder.entangled_with:
        data_holder.entangled_with = None
        if remote_port.detached and not remote_port.is_in_transit:
            value.entangled_with = remote_port
        else:
            entangle(value, remote_port)
    return value


def transfer_within(global_: Global, ports: Sequence[MessagePort]) -> list[MessagePort]:
    """For `structuredClone`."""
    holders = with_transfer(global_, "", ports).ports
    return [transfer_receiving_steps(holder, global_) for holder in holders]


def message_port_post_message_steps(
    source_port: MessagePort, serialized: str, ports: Sequence[MessagePort]
) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#message-port-post-message-steps"""
    target_port = None if source_port.detached else source_port.entangled_with
    # 1-2. Omitted: the binding has refused a port that would transfer itself.
    # 3-4. A port that is sent to itself can never be received.
    doomed = target_port in ports
    # 5. Any ports leave with the message, even if it goes nowhere.
    message = with_transfer(source_port.global_, serialized, ports)
    # 6. Such a message goes nowhere, and nor does one after either end is closed.
    if target_port is None or doomed:
        return
    # 7. The message is a task. It waits there until the port is started.
    target_port.receive(message)


def _add_a_task(target_port: MessagePort, message: Message) -> None:
    queue_a_task(
        target_port.source,
        partial(deliver_a_port_message, target_port, message),
        target_port.global_.event_loop,
        target_port.port_message_queue,
        kind="deliver port message",
    )


def deliver_a_port_message(final_target_port: MessagePort, message: Message) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#message-port-post-message-steps"""
    global_, closed_at = final_target_port.global_, final_target_port.closed_at
    # Another loop may have posted it just as the port was closed.
    if (
        closed_at
        and message.sent
        and global_.event_loop.user_agent.came_first(closed_at, message.sent)
    ):
        return
    # 7.1-7.2. The port may have moved since. A worker's hidden port has another event target.
    message_event_target = final_target_port.message_event_target
    # 7.3-7.6. The value, and any ports, are made anew in this realm.
    event = message.event(global_)
    # 7.7. Listeners get the message, each followed by its microtasks.
    global_.realm.drive(fire_an_event(message_event_target, event))


def start_a_port(this: MessagePort) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messageport-start"""
    # 1. The port is enabled for good. Setting onmessage does this too; addEventListener does not.
    worker = this.global_.event_loop.worker_global_scope
    if not (this.is_in_transit or (worker and worker.closing)):
        this.port_message_queue.fully_active = True


def close_a_port(this: MessagePort) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messageport-close"""
    if this.detached:
        return
    # 1. The port is closed.
    this.detached = True
    # 2. The ports part. No step drops the messages that are already queued.
    # Ruling: the twin gets no close event. The pinned text has one, which was later taken out.
    if other_port := this.entangled_with:
        this.closed_at = this.global_.event_loop.user_agent.stamp()
        this.entangled_with = None
        # With several loops, which message was posted before this is settled as each arrives.
        if not this.closed_at:
            other_port.entangled_with = None
