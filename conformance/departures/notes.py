"""All the state that departures in Python keep. It is an attribute of the event loop."""

from __future__ import annotations

import math
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from spec_model.html.event_loop import EventLoop, Task
    from spec_model.html.global_scope import Global

FROM_OUTSIDE = {"animation-frames", "clicks", "fetch", "page-load", "xhr"}
"""The features whose tasks come whenever the user agent likes."""


@dataclass
class Notes:
    task: Task | None = None
    """The task of the latest turn, even while its microtasks run."""
    has_stopped: bool = False
    last_microtask: tuple[Task | None, str] = (None, "")
    """Its kind, after the task that it followed."""
    is_a_library_job: bool = False
    library_jobs: deque[Task] = field(default_factory=deque)
    failed_scripts: tuple[object, ...] = ()
    """The elements that have had their error event."""
    times_asked: Counter[object] = field(default_factory=Counter)


def notes(event_loop: EventLoop) -> Notes:
    found: Notes = vars(event_loop).get("notes") or vars(event_loop).setdefault("notes", Notes())
    return found


def this_time(global_: Global, *question: str | int) -> bool:
    """`session.either`, with an answer of its own each time that the question is asked."""
    times_asked = notes(global_.event_loop).times_asked
    times_asked[question] += 1
    return global_.session.either((*question, times_asked[question]))


def is_idle(event_loop: EventLoop, timers: Literal["none", "due", "any"]) -> bool:
    """Whether there is no task to run, and no timer of those that count."""
    global_, now = event_loop.global_objects[0], event_loop.user_agent.now()
    until = {"none": -math.inf, "due": now, "any": math.inf}[timers]
    if event_loop.performing_a_microtask_checkpoint or event_loop.queues_with_a_runnable_task():
        return False
    if any(due <= until for due in global_.map_of_active_timers.values()):
        return False
    # What comes from outside has a task only once the user agent has chosen it.
    return not global_.session.features & FROM_OUTSIDE or this_time(global_, "is idle")


def goes_on(event_loop: EventLoop) -> bool:
    """Whether a loop that was idle runs more microtasks before it notices that it is not."""
    if not event_loop.microtask_queue or event_loop.performing_a_microtask_checkpoint:
        return False
    return not this_time(event_loop.global_objects[0], "notices")
