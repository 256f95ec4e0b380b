"""https://html.spec.whatwg.org/multipage/interactive-elements.html#the-details-element"""

from __future__ import annotations

from typing import NamedTuple

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from ..dom.events import Event, fire_an_event
from ..dom.mutation import change_attribute
from .elements import HTMLElement
from .event_loop import DOM_MANIPULATION_TASK_SOURCE, Task, queue_a_global_task


class ToggleTaskTracker(NamedTuple):
    task: Task
    old_state: str


class Details(HTMLElement):
    details_toggle_task_tracker: ToggleTaskTracker | None = None

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        if name in ("name", "open") and "open" in self.attributes and self.attributes.get("name"):
            opened = self.global_.associated_document.opened_details
            if opened.setdefault(self.attributes["name"], self) is not self:
                raise Unsupported("The model lacks a group of <details> that close each other.")
        if name == "open" and (old_value is None) != (value is None):
            states = ("closed", "open") if old_value is None else ("open", "closed")
            queue_a_details_toggle_event_task(self, *states)
        return super().attribute_change_steps(name, old_value, value)


def queue_a_details_toggle_event_task(element: Details, old_state: str, new_state: str) -> None:
    """https://html.spec.whatwg.org/multipage/interactive-elements.html#queue-a-details-toggle-event-task"""
    global_ = element.global_
    # 1. A task for an earlier change leaves its queue, and this one tells of both.
    if tracker := element.details_toggle_task_tracker:
        old_state = tracker.old_state
        tracker.task.steps = lambda: None  # A loop under test may hold it, and cannot give it back.
        for queue in global_.event_loop.task_queues.values():
            if tracker.task in queue:
                queue.remove(tracker.task)

    def fire_toggle() -> None:
        # 2.1. Listeners hear of it.
        event = Event("toggle", "ToggleEvent", {"oldState": old_state, "newState": new_state})
        global_.realm.drive(fire_an_event(element, event))
        # 2.2. A later change needs a task of its own.
        element.details_toggle_task_tracker = None

    # 2. The event comes in a task, on the source that load and unhandledrejection use too.
    task = queue_a_global_task(
        DOM_MANIPULATION_TASK_SOURCE, global_, fire_toggle, kind="fire toggle"
    )
    # 3. The element remembers it.
    element.details_toggle_task_tracker = ToggleTaskTracker(task, old_state)


class Summary(HTMLElement):
    @property
    def has_activation_behavior(self) -> bool:
        return True

    def activation_behavior(self, event: Event) -> Steps[None]:
        if isinstance(details := self.parent, Details):
            first = next(child for child in details.children if isinstance(child, Summary))
            if first is self:
                value = None if "open" in details.attributes else ""
                yield from change_attribute(details, "open", value)
