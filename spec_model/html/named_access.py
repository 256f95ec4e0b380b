"""Which elements a name finds: on the window, on the document and in a form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spec_model.ecma262.engine.global_names import PLATFORM

from .globals import GLOBALS

if TYPE_CHECKING:
    from ..dom.nodes import Element, Node
    from .markup import Part

Name = tuple[str, bool]
"""With whether the document has it too."""

_KNOWN_BY_NAME = ("form", "img")
_LISTED = ("button", "fieldset", "img", "input", "output", "select", "textarea")


def _names(local_name: str, attribute: str, value: str) -> list[Name]:
    is_named = attribute == "name" and local_name in _KNOWN_BY_NAME
    return [(value, is_named)] if value and (is_named or attribute == "id") else []


def names_given_by(element: Element, attribute: str, value: str) -> list[Name]:
    return _names(element.local_name, attribute, value)


def names_in(parts: Sequence[Part]) -> list[Name]:
    return [name for part in parts for each in part.attributes for name in _names(part.data, *each)]


def names_in_fragment(markup: str) -> list[Name]:
    from .markup import read_fragment

    return names_in(read_fragment(markup, "template"))


def is_taken(name: str) -> bool:
    return name in PLATFORM or name in GLOBALS


def on_the_window(document: Node, name: str) -> list[Element]:
    return [
        element
        for element in document.descendant_elements()
        if element.attributes.get("id") == name or _is_named(element, name)
    ]


def on_the_document(document: Node, name: str) -> list[Element]:
    return [element for element in document.descendant_elements() if _is_named(element, name)]


def _is_named(element: Element, name: str) -> bool:
    return element.local_name in _KNOWN_BY_NAME and element.attributes.get("name") == name


def in_a_form(form: Element, name: str) -> list[Element]:
    return [
        element
        for element in form.root.descendant_elements()
        if element.local_name in _LISTED
        and name in (element.attributes.get("id"), element.attributes.get("name"))
        and name
        and element.form_owner is form
    ]
