"""The end of parsing: https://html.spec.whatwg.org/multipage/parsing.html#the-end"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spec_model.user_agent import InParallel, Wait

from ..dom.events import Event, fire_an_event
from .event_loop import DOM_MANIPULATION_TASK_SOURCE, queue_a_global_task

if TYPE_CHECKING:
    from .window import Window

# The parser pauses and resumes when it likes, so no other source's order binds it.
PARSER_TASK_SOURCE = "parser"


def the_rest_of_the_parse(window: Window) -> InParallel:
    """The parser may yield after the script, so any task can come before it stops parsing."""

    def stop_parsing() -> None:
        the_end(window)

    yield Wait("parser", "end of parsing", PARSER_TASK_SOURCE)
    queue_a_global_task(PARSER_TASK_SOURCE, window, stop_parsing, kind="stop parsing")


def the_end(window: Window) -> None:
    """https://html.spec.whatwg.org/multipage/parsing.html#the-end"""
    document, drive = window.associated_document, window.realm.drive
    # 1-2. Omitted: there is no speculative parser and no document.write.
    # 3. The markup is all there.
    _update_the_current_document_readiness(window, "interactive")
    # 4-5. Omitted: no element is open, and no script is deferred.

    def fire_domcontentloaded() -> None:
        drive(fire_an_event(document, Event("DOMContentLoaded", bubbles=True)))

    # 6. A task announces it.
    queue_a_global_task(
        DOM_MANIPULATION_TASK_SOURCE, window, fire_domcontentloaded, kind="fire domcontentloaded"
    )

    def fire_load() -> None:
        # 9.1. Everything is there.
        _update_the_current_document_readiness(window, "complete")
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

    def spin_the_event_loop() -> InParallel:
        # 7-8. Any tasks may run while the browser waits for what delays the load event.
        yield Wait("parser", "load event", DOM_MANIPULATION_TASK_SOURCE)
        # 9. The same source, so load never comes before DOMContentLoaded.
        queue_a_global_task(DOM_MANIPULATION_TASK_SOURCE, window, fire_load, kind="fire load")

    window.event_loop.user_agent.in_parallel(spin_the_event_loop())
    # 10-11. Omitted: there is no printing, and there are no post-load tasks.


def _update_the_current_document_readiness(window: Window, readiness_value: str) -> None:
    document = window.associated_document
    document.current_document_readiness = readiness_value
    window.realm.drive(fire_an_event(document, Event("readystatechange")))
