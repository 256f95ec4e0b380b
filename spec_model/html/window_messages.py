"""https://html.spec.whatwg.org/multipage/web-messaging.html#posting-messages"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..dom.events import fire_an_event
from .event_loop import queue_a_global_task
from .message_ports import MessagePort, with_transfer

if TYPE_CHECKING:
    from .window import Window

POSTED_MESSAGE_TASK_SOURCE = "posted message"


def window_post_message_steps(
    target_window: Window, serialized: str, ports: Sequence[MessagePort], is_same_origin: bool
) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps"""
    # 1-5. Omitted: the binding has checked the target origin.
    # 6-7. Any ports leave with the message.
    message = with_transfer(target_window, serialized, ports)

    def deliver_window_message() -> None:
        # 8.1. A message for another origin is dropped.
        if not is_same_origin:
            return
        # 8.2-8.6. The value, and any ports, are made anew.
        event = message.event(target_window, source=target_window, has_origin=True)
        # 8.7. Listeners get the message, each followed by its microtasks.
        target_window.realm.drive(fire_an_event(target_window, event))

    # 8. The message is a task, on a source of its own.
    queue_a_global_task(
        POSTED_MESSAGE_TASK_SOURCE,
        target_window,
        deliver_window_message,
        kind="deliver window message",
    )
