"""https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spec_model.errors import Unsupported

from ..dom.events import EventTarget, fire_an_event
from .event_loop import DOM_MANIPULATION_TASK_SOURCE, queue_a_global_task
from .message_ports import with_transfer

if TYPE_CHECKING:
    from .global_scope import Global


class BroadcastChannel(EventTarget):
    interface = "BroadcastChannel"

    def __init__(self, global_: Global, channel_name: str) -> None:
        super().__init__(global_)
        self.channel_name = channel_name
        self.closed_flag = False
        global_.broadcast_channels.append(self)
        if global_.session.channel_owners.setdefault(channel_name, global_) is not global_:
            raise Unsupported("The model lacks a BroadcastChannel between event loops.")


def broadcast_channel_post_message(this: BroadcastChannel, serialized: str) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#dom-broadcastchannel-postmessage"""
    global_ = this.global_
    # 1. Omitted: the page is always eligible for messaging.
    # 2-3. Omitted: the binding has refused a closed channel, and only then serialized the message.
    # 4-5. Omitted: there is one origin.
    # 6-8. Every other channel of this name, oldest first.
    destinations = [
        channel
        for channel in global_.broadcast_channels
        if channel.channel_name == this.channel_name and channel is not this
    ]
    for destination in destinations:

        def deliver_broadcast_message(destination: BroadcastChannel = destination) -> None:
            # 9.1. A channel that was closed meanwhile gets nothing.
            if destination.closed_flag:
                return
            # 9.2-9.3. Omitted: the binding deserializes.
            # 9.4. Listeners get the message.
            event = with_transfer(global_, serialized, ()).event(global_, has_origin=True)
            global_.realm.drive(fire_an_event(destination, event))

        # 9. Each gets a task, on the source that load and unhandledrejection use too.
        queue_a_global_task(
            DOM_MANIPULATION_TASK_SOURCE,
            global_,
            deliver_broadcast_message,
            kind="deliver broadcast message",
        )
