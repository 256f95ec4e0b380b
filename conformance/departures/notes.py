"""All the state that departures in Python keep. It is an attribute of the event loop."""

from __future__ import annotations

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spec_model.html.event_loop import EventLoop, Task
    from spec_model.html.window import Window


@dataclass
class Notes:
    task: Task | None = None
    """The task of the latest turn, even while its microtasks run."""
    has_stopped: bool = False
    is_a_library_job: bool = False
    library_jobs: deque[Task] = field(default_factory=deque)
    times_asked: Counter[object] = field(default_factory=Counter)


def notes(event_loop: EventLoop) -> Notes:
    found: Notes = vars(event_loop).get("notes") or vars(event_loop).setdefault("notes", Notes())
    return found


def this_time(global_: Window, *question: str | int) -> bool:
    """`session.either`, with an answer of its own each time that the question is asked."""
    times_asked = notes(global_.event_loop).times_asked
    times_asked[question] += 1
    return global_.session.either((*question, times_asked[question]))
