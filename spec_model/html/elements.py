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

if TYPE_CHECKING:
    from .window import Window

XLINK = "http://www.w3.org/1999/xlink"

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
    "label": "activation.Label",
    "link": "link_element.HTMLLinkElement",
    "script": "script_element.HTMLScriptElement",
    "select": "activation.Activatable",
    "summary": "details.Summary",
    "template": "elements.Template",
}
_IN_SVG = {"a": _CLASSES["a"], "script": "svg_script.SVGScriptElement"}
_BY_NAMESPACE = {"html": _CLASSES, "svg": _IN_SVG, "mathml": {"a": _CLASSES["a"]}}


class HTMLElement(Element):
    """Also stands for SVG and MathML elements."""

    dirty_value: str | None = None
    """Of an input or a textarea, once a script has set it."""
    style_changes = 0
    cryptographic_nonce = ""

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        if name.startswith("on"):
            is_the_windows = self.local_name == "body" and name[2:] in WINDOW_EVENT_HANDLERS
            if is_the_windows or name[2:] in EVENT_HANDLERS:
                event_handler_attribute_changed(self, name[2:], value)
        self.style_changes += name == "style"
        if name == "nonce":
            self.cryptographic_nonce = value or ""
        if value is not None:
            _note_attribute(self, name, value.lower())
        return None

    def copy(self) -> Element:
        copy = create_element(self.global_, self.local_name, self.namespace)
        assert isinstance(copy, HTMLElement)
        copy.attribute_namespaces = dict(self.attribute_namespaces)
        copy.take_attributes(self.attributes.items())
        copy.dirty_value, copy.cryptographic_nonce = self.dirty_value, self.cryptographic_nonce
        return copy


def _note_attribute(element: Element, name: str, value: str) -> None:
    """For those that make a browser do something."""
    kind = element.local_name
    link_types = set(value.split()) if (kind, name) == ("link", "rel") else set()
    if name == "shadowrootmode" or (name == "http-equiv" and value not in _HARMLESS_PRAGMAS):
        raise Unsupported(f"The model lacks the {name} attribute.")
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
    if local_name in _CONTAINERS or (local_name == "script" and namespace == "mathml"):
        whose = "" if namespace == "html" else f" of {namespace.upper()}"
        raise Unsupported(f"The model lacks the <{local_name}> element{whose}.")
    kind = HTMLElement
    if path := _BY_NAMESPACE[namespace].get(local_name):
        module, _, name = path.partition(".")
        kind = getattr(import_module(f".{module}", __package__), name)
    element = kind(global_, local_name, namespace)
    element.interface = element_interface(local_name, namespace)
    is_an_svg_script = (local_name, namespace) == ("script", "svg")
    if is_an_svg_script or local_name in ("audio", "image", "style", "svg", "use", "video"):
        note_loading(element)
    if local_name == "base":
        global_.associated_document.has_a_base = True
    if local_name in ("audio", "style", "video"):
        note_cause(element, "style" if local_name == "style" else "media")
    element.take_attributes(attributes)
    if namespace != "html" and "xlink:href" in element.attributes:
        element.attribute_namespaces["xlink:href"] = XLINK
    return element
