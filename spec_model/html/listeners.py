"""What a listener shows that a program needs, and those whose events the model would not fire."""

from __future__ import annotations

from spec_model.errors import Unsupported

from ..dom.events import EventTarget
from ..dom.nodes import Element, Node
from .handler_names import is_a_handler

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
_NOT_FIRED = "The script listens for {} events, which the model does not fire."
_AROUND_A_CLICK = ("mouse", "pointer", "focus", "blur", "select", "DOMActivate", "DOMFocus")
_AFTER_LOADING = ("load", "error")
# What else makes a browser fire events that the model does not, and how their types begin.
_CAUSES = {
    "focus": ("focus", "blur", "DOMFocus", "select", "scroll"),
    "fragment": ("hashchange", "popstate", "scroll", "focus", "blur"),
    "media": (
        *("canplay", "cuechange", "durationchange", "emptied", "ended", "loaded", "loadstart"),
        *("pause", "play", "progress", "seek", "stalled", "suspend", "timeupdate", "waiting"),
    ),
    "scrolling": ("scroll",),
    "selection": ("select",),
    "style": ("animation", "transition", "webkitAnimation", "webkitTransition"),
}


def note_listener(target: EventTarget, type_: str, capture: bool = False) -> None:
    global_ = target.global_
    session, document = global_.session, global_.associated_document
    session.uses("window-events" if target is global_ else "events")
    if type_ == "error":
        session.observes("error listeners")
    if not (target is global_ or isinstance(target, Node)):
        return
    if type_ in _FEATURES:
        session.uses(_FEATURES[type_])
    if (session.program.clicks and type_.startswith(_AROUND_A_CLICK)) or type_ == "pagereveal":
        raise Unsupported(_NOT_FIRED.format(type_))
    if document and type_ not in document.heard:
        document.heard.add(type_)
        _refuse_unfired_events(target, document.causes, {type_})
    if type_ in _AFTER_LOADING and document:
        # An element's load event stops at the document.
        if capture and (type_ == "error" or target is not global_):
            document.captures_loads = True
        is_own = isinstance(target, Element) and target.loads_something
        _refuse_if(is_own or (capture and document.captures_loads and document.loads_something))


def note_cause(element: EventTarget, cause: str) -> None:
    """It has no bearing on order, for as long as nobody listens for its events."""
    document = element.global_.associated_document
    assert document is not None
    if cause not in document.causes:
        document.causes.add(cause)
        _refuse_unfired_events(element, {cause}, document.heard)


def _refuse_unfired_events(target: EventTarget, causes: set[str], heard: set[str]) -> None:
    for type_ in sorted(heard):
        if is_a_handler(type_.lower()) or type_.startswith(("focus", "DOMFocus")):
            found = {cause for cause in causes if type_.startswith(_CAUSES[cause])}
            if found == {"scrolling"}:
                target.global_.session.steer("whether the page has room to scroll")
            elif found:
                raise Unsupported(_NOT_FIRED.format(type_))


def note_loading(element: Element) -> None:
    """An image or a style sheet can only delay what may come at any time anyway. So it is left out,
    for as long as nobody listens for it."""
    document = element.global_.associated_document
    element.loads_something = document.loads_something = True
    is_heard = any(listener.type in _AFTER_LOADING for listener in element.event_listener_list)
    _refuse_if(is_heard or document.captures_loads)


def _refuse_if(is_heard: bool) -> None:
    if is_heard:
        raise Unsupported(
            "The model lacks the load and error events of images, SVG and style sheets."
        )
