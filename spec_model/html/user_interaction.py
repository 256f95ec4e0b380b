"""A user's click, and a script's: https://html.spec.whatwg.org/multipage/interaction.html"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported
from spec_model.user_agent import InParallel, Wait

from ..dom.events import Event, dispatch
from ..dom.nodes import Element
from ..dom.selectors import query_selector
from .event_loop import USER_INTERACTION_TASK_SOURCE, queue_a_global_task

if TYPE_CHECKING:
    from .window import Window


def the_users_clicks(window: Window, selectors: Sequence[str]) -> InParallel:
    """The user clicks each element in turn, at any time at which it is in the page."""
    for selector in selectors:
        find = partial(query_selector, window.associated_document, selector)
        label = f"click on {selector}"
        yield Wait("user", label, USER_INTERACTION_TASK_SOURCE, lambda: bool(find()))  # noqa: B023
        target = find()
        assert target is not None
        queue_a_user_click(window, target)


def queue_a_user_click(window: Window, target: Element) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#user-interaction-task-source"""

    def fire_click() -> None:
        if any("disabled" in node.attributes for node in target.inclusive_ancestor_elements()):
            raise Unsupported("The model lacks a user's click on a disabled control.")
        if any(map(_is_out_of_reach, target.inclusive_ancestor_elements())):
            raise Unsupported("The model lacks a user's click on what is inert or not shown.")
        window.realm.drive(dispatch(_click_event(is_trusted=True), target))

    # 1. A real click comes in a task, so the stack is empty after each listener.
    queue_a_global_task(USER_INTERACTION_TASK_SOURCE, window, fire_click, kind="fire click")


def _is_out_of_reach(element: Element) -> bool:
    parent, attributes = element.parent, element.attributes
    if isinstance(parent, Element) and parent.local_name == "details":
        if "open" not in parent.attributes and element.local_name != "summary":
            return True
    is_closed = element.local_name == "dialog" and "open" not in attributes
    return is_closed or "inert" in attributes or "popover" in attributes


def click(element: Element, labels_click: Event | None = None) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/interaction.html#dom-click

    A label passes a click on in the same way. A user's stays trusted, and a script's may become so.
    """
    # 1. A disabled control ignores it.
    if element.local_name in ("button", "input", "select", "textarea"):
        from .activation import is_disabled

        if is_disabled(element):
            return
    # 2. So does an element that is being clicked.
    if element.click_in_progress_flag:
        return
    # 3. It is being clicked.
    element.click_in_progress_flag = True
    # 4. Listeners run now, on top of the calling script, so no microtask runs between them.
    event = _click_event(is_trusted=bool(labels_click and labels_click.is_trusted))
    event.may_be_trusted = bool(labels_click)
    yield from dispatch(event, element)
    # 5. The click is over.
    element.click_in_progress_flag = False


def _click_event(is_trusted: bool) -> Event:
    event = Event("click", "PointerEvent", bubbles=True, cancelable=True, composed=True)
    event.is_trusted = is_trusted
    return event
