"""HTML's elements. Most are only storage; those that hold another page are refused."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from ..dom.members import element_interface
from ..dom.nodes import DocumentFragment, Element, Node
from .event_handlers import event_handler_attribute_changed
from .handler_names import EVENT_HANDLERS, WINDOW_EVENT_HANDLERS
from .listeners import note_cause, note_loading
from .urls import resolve

if TYPE_CHECKING:
    from .window import Window

_CONTAINERS = frozenset("embed frame frameset iframe object".split())
_HARMLESS_PRAGMAS = frozenset(
    "cache-control content-language content-type expires pragma x-ua-compatible".split()
)
_LINKS_THAT_LOAD = frozenset(
    "compression-dictionary dns-prefetch icon manifest preconnect prefetch preload "
    "stylesheet".split()
)
_CLASSES = {
    "a": "activation.Hyperlink",
    "area": "activation.Hyperlink",
    "button": "activation.Button",
    "details": "details.Details",
    "input": "activation.Input",
    "label": "activation.Activatable",
    "script": "script_element.HTMLScriptElement",
    "select": "activation.Activatable",
    "summary": "details.Summary",
    "template": "elements.Template",
}


class HTMLElement(Element):
    """Also stands for SVG and MathML elements."""

    dirty_value: str | None = None
    """Of an input or a textarea, once a script has set it."""
    style_changes = 0

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        if name.startswith("on"):
            is_the_windows = self.local_name == "body" and name[2:] in WINDOW_EVENT_HANDLERS
            if is_the_windows or name[2:] in EVENT_HANDLERS:
                event_handler_attribute_changed(self, name[2:], value)
        self.style_changes += name == "style"
        if value is not None:
            _note_attribute(self, name, value.lower() if name != "href" else value)
        return None

    def copy(self) -> Element:
        copy = create_element(self.global_, self.local_name, self.namespace)
        assert isinstance(copy, HTMLElement)
        copy.attribute_namespaces = dict(self.attribute_namespaces)
        copy.take_attributes(self.attributes.items())
        copy.dirty_value = self.dirty_value
        return copy


def _note_attribute(element: Element, name: str, value: str) -> None:
    """For those that make a browser do something."""
    kind, global_ = element.local_name, element.global_
    link_types = set(value.split()) if (kind, name) == ("link", "rel") else set()
    if name == "shadowrootmode" or (name == "http-equiv" and value not in _HARMLESS_PRAGMAS):
        raise Unsupported(f"The model lacks the {name} attribute.")
    if "modulepreload" in link_types:
        raise Unsupported("The model lacks <link rel=modulepreload>.")
    if (kind, name) == ("base", "href"):
        if (resolve(global_, value) or "").rpartition("/")[0] != global_.url.rpartition("/")[0]:
            raise Unsupported("The model lacks a <base> element that names another folder.")
    if link_types & _LINKS_THAT_LOAD or (
        name in ("src", "srcset") and kind in ("img", "input", "source", "track")
    ):
        note_loading(element)
    if "stylesheet" in link_types or name == "style":
        note_cause(element, "style")
    if name == "autofocus" or (kind, name) == ("dialog", "open"):
        note_cause(element, "focus")


class Template(HTMLElement):
    def __init__(self, global_: Window, local_name: str, namespace: str) -> None:
        super().__init__(global_, local_name, namespace)
        self.template_contents = DocumentFragment(global_)
        self.template_contents.is_a_templates = True

    @property
    def takes_the_parsed_nodes(self) -> Node:
        return self.template_contents


def create_element(
    global_: Window,
    local_name: str,
    namespace: str = "html",
    attributes: Iterable[tuple[str, str]] = (),
) -> Element:
    if local_name in _CONTAINERS or (local_name == "script" and namespace != "html"):
        whose = "" if namespace == "html" else f" of {namespace.upper()}"
        raise Unsupported(f"The model lacks the <{local_name}> element{whose}.")
    kind = HTMLElement
    if local_name in _CLASSES and (namespace == "html" or local_name == "a"):
        module, _, name = _CLASSES[local_name].partition(".")
        kind = getattr(import_module(f".{module}", __package__), name)
    element = kind(global_, local_name, namespace)
    element.interface = element_interface(local_name, namespace)
    if local_name in ("audio", "image", "style", "svg", "use", "video"):
        note_loading(element)
    if local_name in ("audio", "style", "video"):
        note_cause(element, "style" if local_name == "style" else "media")
    element.take_attributes(attributes)
    return element
