"""https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts

Ruling: the text lists the destinations at the moment of posting, but two loops keep no common time.
Unless messages or timers settle which came first, a channel of another loop may be one or not.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ..dom.events import EventTarget, fire_an_event
from .crossing import Crossing
from .event_loop import DOM_MANIPULATION_TASK_SOURCE, queue_a_global_task
from .message_ports import Message, with_transfer

if TYPE_CHECKING:
    from .global_scope import Global


class Broadcast(NamedTuple):
    number: int
    channel_name: str
    message: Message


class BroadcastChannel(EventTarget):
    interface = "BroadcastChannel"

    def __init__(self, global_: Global, channel_name: str) -> None:
        super().__init__(global_)
        self.channel_name = channel_name
        self.closed_flag = False
        self.made = global_.event_loop.user_agent.stamp()
        global_.broadcast_channels.append(self)
        # The loop that posted one of these may only seem to have been ahead of this one.
        for broadcast in global_.broadcasts:
            if broadcast.message.sender is not global_ and _is_for(broadcast, self, global_):
                _send_across(broadcast, self)


def broadcast_channel_post_message(this: BroadcastChannel, serialized: str) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-broadcastchannel-postmessage"""
    global_ = this.global_
    # 1-3. Omitted: the binding has passed over a worker that is closing, has refused a closed
    # channel, and only then serialized the message.
    message = with_transfer(global_, serialized, ())
    broadcast = Broadcast(len(global_.broadcasts), this.channel_name, message)
    if message.sent:
        global_.broadcasts.append(broadcast)
    # 4-5. Omitted: a global knows only the channels of its origin.
    # 6-8. Every other channel of this name, oldest first.
    destinations = [
        channel
        for channel in global_.broadcast_channels
        if channel is not this and _is_for(broadcast, channel, global_)
    ]
    # 9. Each gets a task, on the source that load and unhandledrejection use too.
    for destination in destinations:
        if destination.global_ is global_:
            _add_a_task(broadcast, destination)
        else:
            _send_across(broadcast, destination)


def _is_for(broadcast: Broadcast, channel: BroadcastChannel, asker: Global) -> bool:
    made, sent = channel.made, broadcast.message.sent
    if channel.channel_name != broadcast.channel_name:
        return False
    return not (made and sent) or asker.event_loop.user_agent.was_there_for(made, sent)


def _send_across(broadcast: Broadcast, destination: BroadcastChannel) -> None:
    sender, receiver = broadcast.message.sender, destination.global_
    if sender not in receiver.incoming_broadcasts:
        receiver.incoming_broadcasts[sender] = Crossing(
            receiver,
            DOM_MANIPULATION_TASK_SOURCE,
            f"broadcast from {sender.event_loop.user_agent.name}",
            lambda item: _add_a_task(*item),
        )
    crossing = receiver.incoming_broadcasts[sender]
    crossing.send((broadcast, destination), broadcast.message.sent)
    # For a new channel, later messages may be on their way already.
    in_flight, place = crossing.in_flight, len(crossing.in_flight) - 1
    while place and in_flight[place - 1][0][0].number > broadcast.number:
        place -= 1
    if place == 0 and len(in_flight) > 1:
        receiver.session.steer("when a new BroadcastChannel gets its first message")
    in_flight.insert(place, in_flight.pop())


def _add_a_task(broadcast: Broadcast, destination: BroadcastChannel) -> None:
    queue_a_global_task(
        DOM_MANIPULATION_TASK_SOURCE,
        destination.global_,
        partial(deliver_a_broadcast_message, destination, broadcast.message),
        kind="deliver broadcast message",
    )


def deliver_a_broadcast_message(destination: BroadcastChannel, message: Message) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-broadcastchannel-postmessage"""
    global_ = destination.global_
    # 9.1. A channel that was closed meanwhile gets nothing.
    if destination.closed_flag:
        return
    # 9.2-9.3. Omitted: the binding deserializes.
    # 9.4. Listeners get the message.
    global_.realm.drive(fire_an_event(destination, message.event(global_, has_origin=True)))
