"""All the state that departures in Python keep. It is an attribute of the event loop."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal, cast

if TYPE_CHECKING:
    from spec_model.dom.bridge import Value
    from spec_model.ecma262.values import Steps
    from spec_model.html.event_loop import EventLoop, Task
    from spec_model.html.fetching_modules import OnSingleFetchComplete
    from spec_model.html.global_scope import Global
    from spec_model.html.module_scripts import ModuleScript
    from spec_model.html.script_element import HTMLScriptElement
    from spec_model.html.window import Window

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
    held_errors: list[Value] | None = None
    late_microtasks: int = 0
    modules_in_the_markup: tuple[str, ...] = ()
    modules_asked_for_again: set[str] = field(default_factory=set)
    imports: dict[object, tuple[str, ...]] = field(default_factory=dict)
    """The URLs that an element, or the module at a URL, has asked for."""
    sources_made: int = 0
    waiting_imports: tuple[Callable[[], None], ...] = ()
    """For each, what queues its next microtask."""
    times_asked: Counter[object] = field(default_factory=Counter)


def notes(event_loop: EventLoop) -> Notes:
    found: Notes = vars(event_loop).get("notes") or vars(event_loop).setdefault("notes", Notes())
    return found


def this_time(global_: Global, *question: str | int) -> bool:
    """`session.either`, with an answer of its own each time that the question is asked."""
    times_asked = notes(global_.event_loop).times_asked
    times_asked[question] += 1
    return global_.session.either((*question, times_asked[question]))


def a_source_of_its_own(event_loop: EventLoop) -> str:
    """For a task that keeps no order with any other."""
    notes(event_loop).sources_made += 1
    return f"unordered {notes(event_loop).sources_made}"


def in_a_task_of_its_own(
    global_: Global, on_complete: OnSingleFetchComplete, queue_a_global_task: Callable[..., object]
) -> OnSingleFetchComplete:
    """Steps that hear of a module's fetch in a later task, which keeps no order with any other."""

    def later(script: ModuleScript | None) -> Steps[None]:
        steps = partial(global_.realm.drive, on_complete(script))
        source = a_source_of_its_own(global_.event_loop)
        queue_a_global_task(source, global_, steps, kind="module is ready")
        yield from ()

    return later


def is_put_off(
    global_: Global, again: Callable[[], object], queue_a_microtask: Callable[..., None]
) -> bool:
    """Whether some steps go behind the other microtasks, to be tried `again` there. Those that are
    put off themselves do not count, or two would wait for each other for ever."""
    kept, loop = notes(global_.event_loop), global_.event_loop

    def look_again() -> None:
        kept.late_microtasks -= 1
        again()

    if len(loop.microtask_queue) > kept.late_microtasks and this_time(global_, "later"):
        global_.session.count_microtask()
        kept.late_microtasks += 1
        queue_a_microtask(look_again, loop, kind="promise job")
        return True
    return False


def release_the_imports(event_loop: EventLoop) -> None:
    kept = notes(event_loop)
    waiting, kept.waiting_imports = kept.waiting_imports, ()
    for go_on in waiting:
        go_on()


def parser_waits_for_a_module(global_: Global) -> bool:
    if global_.event_loop.worker_global_scope:
        return False
    page = cast("Window", global_).associated_document
    waiting = page.list_of_scripts_that_will_execute_when_the_document_has_finished_parsing
    is_parsed = page.current_document_readiness == "interactive"
    return is_parsed and bool(waiting) and waiting[0].type == "module"


def gives_way(el: HTMLScriptElement, scripts: Iterable[HTMLScriptElement]) -> bool:
    """Whether a module that is ready lets another of these go first. It may if one of its files
    was asked for twice. It needs `shared/modules-asked-for-again`."""
    if el.type != "module" or not any(s is not el and s.type == "module" for s in scripts):
        return False
    kept = notes(el.global_.event_loop)
    files = list(kept.imports.get(el, ()))
    for file in files:
        files += (each for each in kept.imports.get(file, ()) if each not in files)
    shares_one = not kept.modules_asked_for_again.isdisjoint(files)
    return shares_one and not this_time(el.global_, "keeps its place")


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
