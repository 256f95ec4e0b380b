"""The rendering half of the processing model:
https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spec_model.user_agent import InParallel, Wait

from .animation_frames import run_the_animation_frame_callbacks
from .event_loop import RENDERING_TASK_SOURCE, queue_a_global_task

if TYPE_CHECKING:
    from .global_scope import Global
    from .window import Window


def start_rendering(global_: Global) -> None:
    event_loop = global_.event_loop
    if worker := event_loop.worker_global_scope:
        event_loop.user_agent.in_parallel(worker.wait_for_frames())
    for window in event_loop.same_loop_windows:
        event_loop.user_agent.in_parallel(wait_for_rendering_opportunities(window))


def wait_for_rendering_opportunities(window: Window) -> InParallel:
    """https://html.spec.whatwg.org/multipage/webappapis.html#rendering-opportunity

    A frame without callbacks has no effect here, so none is offered.
    """
    event_loop = window.event_loop

    def rendering_task() -> None:
        update_the_rendering(window)

    def has_callbacks() -> bool:
        return bool(window.map_of_animation_frame_callbacks)

    while True:
        # 1. A frame may come at any time: no rate is required, and no task causes one.
        yield Wait("rendering", "frame", RENDERING_TASK_SOURCE, has_callbacks)
        # 2. Note when.
        event_loop.last_render_opportunity_time = event_loop.user_agent.now()
        # 3. Rendering is a task, which competes with the other queues.
        queue_a_global_task(RENDERING_TASK_SOURCE, window, rendering_task, kind="rendering task")


def update_the_rendering(window: Window) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering"""
    # 1. All callbacks of a frame get the same time.
    frame_timestamp = window.event_loop.last_render_opportunity_time
    # 2-5. Omitted: there is one visible document, and skipping it is the same as a later frame.
    # 6-13. Omitted: there is no reveal, autofocus, resize, scroll, media query, CSS animation,
    # fullscreen or canvas.
    # 14. Animation frame callbacks run.
    run_the_animation_frame_callbacks(window, frame_timestamp)
    # 15-23. Omitted: there is no style, layout, resize or intersection observer, focus, view
    # transition or paint.
