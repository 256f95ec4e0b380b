"""https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#animation-frames"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..dom.bridge import Callback
from .webidl import invoke_a_callback_function

if TYPE_CHECKING:
    from .global_scope import Global


def request_animation_frame(target: Global, callback: Callback) -> int:
    """https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#dom-animationframeprovider-requestanimationframe"""
    # 1-2. Omitted: a window and its workers are always supported.
    # 3. A new handle.
    target.animation_frame_callback_identifier += 1
    handle = target.animation_frame_callback_identifier
    # 4-5. The callback goes in a map, not in a task queue.
    target.map_of_animation_frame_callbacks[handle] = callback
    # 6. The script gets the handle.
    return handle


def cancel_animation_frame(target: Global, handle: int) -> None:
    """https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#animationframeprovider-cancelanimationframe"""
    # 1. Omitted: a window and its workers are always supported.
    # 2-3. The callback leaves the map.
    target.map_of_animation_frame_callbacks.pop(handle, None)


def run_the_animation_frame_callbacks(target: Global, now: float) -> None:
    """https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#run-the-animation-frame-callbacks"""
    # 1. The global's callbacks.
    callbacks = target.map_of_animation_frame_callbacks
    # 2. One that is requested from now on waits for the next frame.
    callback_handles = list(callbacks)
    # 3. In the order of requesting, except those that were cancelled meanwhile.
    for handle in callback_handles:
        if handle in callbacks:
            # 3.1-3.2. Take it.
            callback = callbacks.pop(handle)
            # 3.3. Call it. Its microtasks run before the next one.
            target.realm.drive(invoke_a_callback_function(target, callback, [now], "report"))
