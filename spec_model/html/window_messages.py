"""https://html.spec.whatwg.org/multipage/web-messaging.html#posting-messages"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..dom.bridge import Value
from ..dom.events import Event, fire_an_event
from .event_loop import queue_a_global_task

if TYPE_CHECKING:
    from .window import Window

POSTED_MESSAGE_TASK_SOURCE = "posted message"


def window_post_message_steps(target_window: Window, serialized: Value) -> None:
    """https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps"""
    # 1-7. Omitted: the binding has checked the target origin, and then serialized the message.

    def deliver_window_message() -> None:
        # 8.1-8.6. Omitted: nothing is transferred, and the binding deserializes.
        # 8.7. Listeners get the message, each followed by its microtasks.
        event = Event("message", "MessageEvent", {"data": serialized, "source": target_window})
        target_window.realm.drive(fire_an_event(target_window, event))

    # 8. The message is a task, on a source of its own.
    queue_a_global_task(
        POSTED_MESSAGE_TASK_SOURCE,
        target_window,
        deliver_window_message,
        kind="deliver window message",
    )
