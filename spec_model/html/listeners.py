"""What a listener shows that a program needs, and those whose events the model would not fire."""

from __future__ import annotations

from spec_model.errors import Unsupported

from ..dom.events import EventTarget
from ..dom.nodes import Element, Node

# The events that the model fires at a global and the document, by the feature that they need.
_FEATURES = {
    "error": "error-events",
    "unhandledrejection": "rejection-events",
    "rejectionhandled": "rejection-events",
    "readystatechange": "page-load",
    "DOMContentLoaded": "page-load",
    "load": "page-load",
    "pageshow": "page-load",
}
_AROUND_A_CLICK = ("mouse", "pointer", "focus", "blur", "select", "DOMActivate", "DOMFocus")
_AFTER_LOADING = ("load", "error")


def note_listener(target: EventTarget, type_: str, capture: bool = False) -> None:
    global_ = target.global_
    session, document = global_.session, global_.associated_document
    session.uses("window-events" if target is global_ else "events")
    if not (target is global_ or isinstance(target, Node)):
        return
    if type_ in _FEATURES:
        session.uses(_FEATURES[type_])
    if (session.program.clicks and type_.startswith(_AROUND_A_CLICK)) or type_ == "pagereveal":
        raise Unsupported(f"The script listens for {type_} events, which the model does not fire.")
    if type_ in _AFTER_LOADING and document:
        # An element's load event stops at the document.
        if capture and (type_ == "error" or target is not global_):
            document.captures_loads = True
        is_own = isinstance(target, Element) and target.loads_something
        _refuse_if(is_own or (capture and document.captures_loads and document.loads_something))


def note_loading(element: Element) -> None:
    """An image or a style sheet can only delay what may come at any time anyway. So it is left out,
    for as long as nobody listens for it."""
    document = element.global_.associated_document
    element.loads_something = document.loads_something = True
    is_heard = any(listener.type in _AFTER_LOADING for listener in element.event_listener_list)
    _refuse_if(is_heard or document.captures_loads)


def _refuse_if(is_heard: bool) -> None:
    if is_heard:
        raise Unsupported("The model lacks the load and error events of images and style sheets.")
