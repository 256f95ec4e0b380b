"""What a click does after its listeners, on a link or on a form's control."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from ..dom.events import Event, fire_an_event
from ..dom.nodes import Element, Node, contains
from ..dom.selectors import get_element_by_id
from .elements import HTMLElement
from .listeners import note_cause
from .user_interaction import click

_INPUT_TYPES = frozenset(
    "button checkbox color date datetime-local email file hidden image month number password radio "
    "range reset search submit tel text time url week".split()
)
_TYPED_INTO = ("email", "hidden", "number", "password", "search", "tel", "text", "url")
_CONSTRAINTS = frozenset({"max", "min", "pattern", "step"})
_SURELY_VALID = {"email": r"[\w.]+@[a-z]{1,63}\.[a-z]{1,63}", "number": r"\d{1,9}", "url": "(?!)"}
_LABELABLE = ("button", "input", "meter", "output", "progress", "select", "textarea")
_INTERACTIVE = ("audio", "details", "textarea", "video")
"""Those that may count as interactive, and yet have no activation behavior."""
_COMMANDS = frozenset({"commandfor", "popovertarget"})


class Activatable(HTMLElement):
    @property
    def has_activation_behavior(self) -> bool:
        return True

    def activation_behavior(self, event: Event) -> Steps[None]:
        raise Unsupported(f"The model lacks what a click on this <{self.local_name}> element does.")


class Hyperlink(Activatable):
    def activation_behavior(self, event: Event) -> Steps[None]:
        """Only a link that leads nowhere, or to a place in the page."""
        href = self.attributes.get("href", self.attributes.get("xlink:href"))
        if href is None or re.fullmatch(r"javascript:\s*(void[( ]0\)?)?;?", href):
            return
        is_here = href.startswith("#") and self.global_.api_base_url == self.global_.url
        if not is_here or {"download", "target"} & self.attributes.keys():
            yield from super().activation_behavior(event)
        note_cause(self, "fragment")


class Button(Activatable):
    @property
    def type(self) -> str:
        given = self.attributes.get("type", "").lower()
        return given if given in ("button", "reset") else "submit"

    def activation_behavior(self, event: Event) -> Steps[None]:
        if is_disabled(self):
            return
        form = self.form_owner
        if _COMMANDS & self.attributes.keys() or (form and self.type == "reset"):
            yield from super().activation_behavior(event)
        if form and self.type == "submit":
            yield from _submit(form, self)


class Input(Button):
    dirty_checkedness: bool | None = None
    """Once a script or a click has set it."""
    is_unchecked_by_another = False
    """Before anything else had set it."""
    _were_checked: Sequence[Input] = ()
    """Of its group, before the click that is being dispatched."""

    @property
    def type(self) -> str:
        given = self.attributes.get("type", "").lower()
        return given if given in _INPUT_TYPES else "text"

    @property
    def checkedness(self) -> bool:
        if self._is_checked and len(self._checked_in_its_group()) > 1:
            raise Unsupported("The model lacks which of two checked radio buttons stays so.")
        return self._is_checked

    @checkedness.setter
    def checkedness(self, value: bool) -> None:
        self.dirty_checkedness = value
        self._uncheck_the_others()

    @property
    def _is_checked(self) -> bool:
        is_dirty = self.dirty_checkedness is not None
        return bool(self.dirty_checkedness) if is_dirty else "checked" in self.attributes

    def _checked_in_its_group(self) -> list[Input]:
        """Any but a radio button with a name is alone in its group."""
        group, name = [self], self.attributes.get("name")
        if name and self.type == "radio":
            group += (
                each
                for each in self.root.descendants()
                if isinstance(each, Input) and each is not self and each.type == "radio"
                if each.attributes.get("name") == name and each.form_owner is self.form_owner
            )
        return [each for each in group if each._is_checked]

    def _uncheck_the_others(self) -> None:
        for other in self._checked_in_its_group()[1:] if self._is_checked else ():
            other.is_unchecked_by_another |= other.dirty_checkedness is None
            other.dirty_checkedness = False

    def post_connection_steps(self) -> Steps[None]:
        if self.type == "radio" and self._is_checked and len(self._checked_in_its_group()) > 1:
            self.global_.session.steer("which of two checked radio buttons stays so")
            self._uncheck_the_others()
        yield from ()

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        if name == "type" and self.dirty_value and self.type not in ("password", "text"):
            raise Unsupported("The model lacks a change of type for an <input> that has a value.")
        is_added = old_value is None and value is not None
        if name == "checked" and is_added and self.is_unchecked_by_another:
            # The text checks it again, and browsers do not.
            raise Unsupported("The model lacks defaultChecked on a radio that another unchecked.")
        if name == "checked" and is_added and self.dirty_checkedness is None:
            self._uncheck_the_others()
        return super().attribute_change_steps(name, old_value, value)

    def copy(self) -> Element:
        copy = super().copy()
        assert isinstance(copy, Input)
        copy.dirty_checkedness = self.dirty_checkedness
        return copy

    def legacy_pre_activation_behavior(self) -> None:
        if self.type in ("checkbox", "radio"):
            self._were_checked = self._checked_in_its_group()
            self.checkedness = self.type == "radio" or not self.checkedness

    def legacy_canceled_activation_behavior(self) -> None:
        if self.type in ("checkbox", "radio"):
            self.checkedness = False
            for each in self._were_checked:
                each.checkedness = True

    def activation_behavior(self, event: Event) -> Steps[None]:
        if self.type == "radio" and self in self._were_checked:
            self.global_.session.steer("whether a click on a checked radio button is a change")
        elif self.type in ("checkbox", "radio"):
            if self.is_connected:
                yield from fire_an_event(self, Event("input", bubbles=True, composed=True))
                yield from fire_an_event(self, Event("change", bubbles=True))
        elif self.type in ("button", "reset", "submit"):
            yield from super().activation_behavior(event)
        elif self.type not in _TYPED_INTO:
            yield from Activatable.activation_behavior(self, event)


class Label(Activatable):
    @property
    def control(self) -> Element | None:
        if "for" in self.attributes:
            candidates = [get_element_by_id(self.root, self.attributes["for"])]
        else:
            candidates = [*self.descendant_elements()]
        return next((each for each in candidates if each and _is_labelable(each)), None)

    def activation_behavior(self, event: Event) -> Steps[None]:
        """The text leaves this to the platform. Every browser clicks the control, in this task."""
        control, target = self.control, event.target
        assert isinstance(target, Node)
        if control is None or contains(control, target):
            return
        inside = takewhile(lambda each: each is not self, target.inclusive_ancestor_elements())
        if any(each.local_name in _INTERACTIVE or "usemap" in each.attributes for each in inside):
            yield from super().activation_behavior(event)
        note_cause(control, "focus")
        yield from click(control, event)


def _is_labelable(element: Element) -> bool:
    is_hidden = isinstance(element, Input) and element.type == "hidden"
    return element.namespace == "html" and element.local_name in _LABELABLE and not is_hidden


def is_disabled(control: Element) -> bool:
    _, *ancestors = control.inclusive_ancestor_elements()
    if any(each.local_name == "fieldset" and "disabled" in each.attributes for each in ancestors):
        raise Unsupported("The model lacks a click inside a disabled <fieldset>.")
    return "disabled" in control.attributes


def _submit(form: Element, submitter: Element) -> Steps[None]:
    """As far as a listener that cancels it lets it go."""
    if not form.is_in_the_page or form.firing_submission_events:
        return
    if "novalidate" not in form.attributes and "formnovalidate" not in submitter.attributes:
        controls = (each for each in form.root.descendant_elements() if each.form_owner is form)
        if any(map(_may_be_invalid, controls)):
            raise Unsupported("The model lacks the validation of a form: give it novalidate.")
    event = Event("submit", "SubmitEvent", {"submitter": submitter}, bubbles=True, cancelable=True)
    form.firing_submission_events = True
    should_continue = yield from fire_an_event(form, event)
    form.firing_submission_events = False
    if should_continue and form.is_connected:
        raise Unsupported("The model lacks navigation, and nothing cancels this form's submission.")


def _may_be_invalid(control: Element) -> bool:
    attributes = control.attributes
    if not isinstance(control, Input) or control.type not in _TYPED_INTO:
        return not _CONSTRAINTS.isdisjoint(attributes) or "required" in attributes
    value = attributes.get("value", "") if control.dirty_value is None else control.dirty_value
    if not value.strip():
        return "required" in attributes or bool(value)
    is_well_formed = re.fullmatch(_SURELY_VALID.get(control.type, ".*"), value, re.ASCII)
    return not (is_well_formed and _CONSTRAINTS.isdisjoint(attributes))
