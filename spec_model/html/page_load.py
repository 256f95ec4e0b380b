"""The end of parsing: https://html.spec.whatwg.org/multipage/parsing.html#the-end"""

from __future__ import annotations

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from spec_model.user_agent import InParallel, Wait

from ..dom.events import Event, fire_an_event
from .event_loop import (
    DOM_MANIPULATION_TASK_SOURCE,
    NETWORKING_TASK_SOURCE,
    perform_a_microtask_checkpoint,
    queue_a_global_task,
)

if TYPE_CHECKING:
    from .window import Window

# Ruling: each piece of markup comes in a networking task, which may have been queued at any earlier
# time. So it keeps no order with the other tasks of that source, and has a source of its own here.
PARSER_TASK_SOURCE = "parser"

Parsing: TypeAlias = Generator[Callable[[], bool] | None, None, None]
"""The parser's steps. They yield a goal to spin the event loop, or None to wait for more markup."""


def go_on(window: Window, parsing: Parsing) -> None:
    """Run the parser's steps to the end of this task."""
    for goal in parsing:
        if goal:
            spin_the_event_loop(window, goal, parsing)
        else:
            window.event_loop.user_agent.in_parallel(
                resume_the_parser(window, PARSER_TASK_SOURCE, "more markup", parsing)
            )
        return


def spin_the_event_loop(window: Window, goal: Callable[[], bool], rest: Parsing) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#spin-the-event-loop"""
    # 1-4. Omitted: only the parser spins, in a networking task with no script on the stack.
    # 5. Microtasks run.
    perform_a_microtask_checkpoint(window.event_loop)
    # 6. Some time after the goal is met, a new task of that source goes on.
    window.associated_document.once(
        goal, resume_the_parser(window, NETWORKING_TASK_SOURCE, "parser goes on", rest)
    )
    # 7. Omitted: the caller ends the task.


def resume_the_parser(window: Window, source: str, label: str, rest: Parsing) -> InParallel:
    is_loading = window.associated_document.current_document_readiness == "loading"
    yield Wait("markup" if is_loading else "deferred", label, source)
    steps = partial(go_on, window, rest)
    queue_a_global_task(source, window, steps, kind="parse the page")


def the_rest_of_the_parse(window: Window) -> InParallel:
    """The parser may yield after a bare script, so any task can come before it stops parsing."""

    def stop_parsing() -> None:
        go_on(window, the_end(window))

    yield Wait("parser", "end of parsing", PARSER_TASK_SOURCE)
    queue_a_global_task(PARSER_TASK_SOURCE, window, stop_parsing, kind="stop parsing")


def the_end(window: Window) -> Parsing:
    """https://html.spec.whatwg.org/multipage/parsing.html#the-end"""
    document, drive = window.associated_document, window.realm.drive
    # 1-2. Omitted: there is no speculative parser and no document.write.
    # 3. The markup is all there.
    update_the_current_document_readiness(window, "interactive")
    # 4. Omitted: no element here reacts to being closed.
    # 5. Deferred scripts and modules run, in the order of the markup.
    deferred = document.list_of_scripts_that_will_execute_when_the_document_has_finished_parsing
    while deferred:
        # 5.1. Other tasks may run before each, even if it has arrived.
        yield lambda: deferred[0].ready_to_be_parser_executed
        # 5.2. It runs.
        drive(deferred[0].execute())
        # 5.3. On to the next.
        deferred.pop(0)

    def fire_domcontentloaded() -> None:
        # 6.1. Omitted: timing is not reported.
        # 6.2. The event bubbles to the window.
        drive(fire_an_event(document, Event("DOMContentLoaded", bubbles=True)))
        # 6.3-6.5. Omitted: timing, service workers and WebDriver.

    # 6. A task announces it. An async script may come before or after.
    queue_a_global_task(
        DOM_MANIPULATION_TASK_SOURCE, window, fire_domcontentloaded, kind="fire domcontentloaded"
    )

    def fire_load() -> None:
        # 9.1. Everything is there.
        update_the_current_document_readiness(window, "complete")
        # 9.2-9.4. Omitted: there is always a browsing context, and timing is not reported.
        # 9.5. The window hears of it.
        drive(fire_an_event(window, Event("load"), legacy_target_override=document))
        # 9.6-9.10. Omitted: WebDriver, timing and the page showing flag.
        # 9.11. The page is shown.
        pageshow = Event(
            "pageshow", "PageTransitionEvent", {"persisted": False}, bubbles=True, cancelable=True
        )
        drive(fire_an_event(window, pageshow, legacy_target_override=document))
        # 9.12-9.13. Omitted: there is no container, and timing is not reported.

    def after_the_scripts() -> InParallel:
        # 8. Any tasks may run meanwhile. A script that they insert may be too late to count.
        yield Wait("parser", "load event", DOM_MANIPULATION_TASK_SOURCE)
        # 9. The same source, so load never comes before DOMContentLoaded.
        queue_a_global_task(DOM_MANIPULATION_TASK_SOURCE, window, fire_load, kind="fire load")

    # 7. Async scripts come before load, as do those that are inserted while one is awaited.
    # Ruling: the tasks in which 7 and 8 resume run no script, so one wait stands for both spins.
    document.once(
        lambda: (
            not (
                document.list_of_scripts_that_will_execute_in_order_as_soon_as_possible
                or document.set_of_scripts_that_will_execute_as_soon_as_possible
            )
        ),
        after_the_scripts(),
    )
    # 10-11. Omitted: there is no printing, and there are no post-load tasks.


def update_the_current_document_readiness(window: Window, readiness_value: str) -> None:
    """https://html.spec.whatwg.org/multipage/dom.html#update-the-current-document-readiness"""
    document = window.associated_document
    # 1. Omitted: the value is always a new one.
    # 2. This is what readyState shows.
    document.current_document_readiness = readiness_value
    # 3. Omitted: timing is not reported.
    # 4. Listeners hear of it at once.
    window.realm.drive(fire_an_event(document, Event("readystatechange")))
