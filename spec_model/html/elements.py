"""HTML's elements. Most are only storage; those that act by themselves are refused."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from ..dom.nodes import DocumentFragment, Element, Node
from .event_handlers import EVENT_HANDLERS, WINDOW_EVENT_HANDLERS, event_handler_attribute_changed
from .listeners import note_loading

if TYPE_CHECKING:
    from .window import Window

# Elements that run something, or queue tasks of their own.
_ACTIVE_ELEMENTS = frozenset(
    "audio base details dialog embed frame frameset iframe object slot track video".split()
)
# Attributes that do the same, and those that hide an element from the user's pointer.
_ACTIVE_ATTRIBUTES = frozenset("autofocus contenteditable inert popover shadowrootmode".split())
_HARMLESS_PRAGMAS = frozenset(
    "cache-control content-language content-type expires pragma x-ua-compatible".split()
)


class HTMLElement(Element):
    """Also stands for SVG and MathML elements."""

    def attribute_change_steps(self, name: str, value: str | None) -> Steps[None] | None:
        pragma = name == "http-equiv" and (value or "").lower() not in _HARMLESS_PRAGMAS
        if value is not None and (name in _ACTIVE_ATTRIBUTES or pragma):
            raise Unsupported(f"The model lacks the {name} attribute.")
        if name in ("src", "srcset") and self.local_name in ("img", "input", "source"):
            note_loading(self)
        types = (
            EVENT_HANDLERS | WINDOW_EVENT_HANDLERS if self.local_name == "body" else EVENT_HANDLERS
        )
        if name.startswith("on") and name[2:] in types:
            event_handler_attribute_changed(self, name[2:], value)
        return None

    def copy(self) -> Element:
        return create_element(
            self.global_, self.local_name, self.namespace, self.attributes.items()
        )


class HTMLTemplateElement(HTMLElement):
    def __init__(self, global_: Window, local_name: str, namespace: str) -> None:
        super().__init__(global_, local_name, namespace)
        self.template_contents = DocumentFragment(global_)

    @property
    def takes_the_parsed_nodes(self) -> Node:
        return self.template_contents


def create_element(
    global_: Window,
    local_name: str,
    namespace: str = "html",
    attributes: Iterable[tuple[str, str]] = (),
) -> Element:
    if local_name in _ACTIVE_ELEMENTS or (local_name == "script" and namespace != "html"):
        whose = "" if namespace == "html" else f" of {namespace.upper()}"
        raise Unsupported(f"The model lacks the <{local_name}> element{whose}.")
    kind = HTMLTemplateElement if (namespace, local_name) == ("html", "template") else HTMLElement
    if local_name == "script":
        from .script_element import HTMLScriptElement

        kind = HTMLScriptElement
    element = kind(global_, local_name, namespace)
    if local_name in ("link", "style", "image", "use", "svg"):
        note_loading(element)
    element.take_attributes(attributes)
    return element
