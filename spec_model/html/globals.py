"""Which JavaScript file defines each global of a window, and of a worker."""

from pathlib import Path

from spec_model.overrides import ROOT

from ..dom.members import kinds_of_element
from .handler_names import of_a_window

_EVERYWHERE = {
    "html/js/timers.js": "setTimeout setInterval clearTimeout clearInterval queueMicrotask",
    "html/js/window.js": "self DOMException",
    "html/js/browser-facts.js": "navigator crypto trustedTypes",
    "html/js/location.js": "location",
    "html/js/url.js": "URL",
    "html/js/url-search-params.js": "URLSearchParams",
    "html/js/blob.js": "Blob",
    "html/js/structured-clone.js": "structuredClone",
    "dom/js/events.js": "EventTarget Event CustomEvent",
    "html/js/window-events.js": "addEventListener removeEventListener dispatchEvent reportError "
    "onerror onunhandledrejection onrejectionhandled onmessage onmessageerror",
    "html/js/event-types.js": "ErrorEvent PromiseRejectionEvent MessageEvent ProgressEvent "
    "TaskPriorityChangeEvent",
    "dom/js/abort.js": "AbortController AbortSignal",
    "html/js/messaging.js": "MessageChannel MessagePort BroadcastChannel",
    "html/js/workers.js": "Worker",
    "html/js/module-scripts.js": "import",
    "html/js/animation-frames.js": "requestAnimationFrame cancelAnimationFrame",
    "html/js/scheduler.js": "scheduler TaskController TaskSignal",
    "html/js/fetch.js": "fetch Response",
    "html/js/xhr.js": "XMLHttpRequest",
}
_IN_A_WINDOW = {
    "html/js/loop.js": "$loop",
    "html/js/window.js": "window name event",
    "html/js/window-properties.js": "status closed length top parent frames",
    "html/js/dialogs.js": "alert confirm prompt",
    "html/js/scrolling.js": "scroll scrollBy scrollTo",
    "dom/js/collections.js": "NodeList HTMLCollection",
    "html/js/window-events.js": "onload onpageshow onclick",
    "html/js/window-handlers.js": " ".join(f"on{type_}" for type_ in of_a_window()),
    "html/js/event-types.js": "PageTransitionEvent",
    "html/js/ui-events.js": "UIEvent CompositionEvent FocusEvent KeyboardEvent MouseEvent "
    "PointerEvent WheelEvent SubmitEvent ToggleEvent",
    "dom/js/nodes.js": "Node CharacterData Text Comment DocumentFragment DocumentType",
    "dom/js/processing-instructions.js": "ProcessingInstruction",
    "dom/js/document.js": "document Document HTMLDocument",
    "dom/js/ranges.js": "Range",
    "dom/js/elements.js": "Element",
    "html/js/html-elements.js": "HTMLElement",
    "html/js/foreign-elements.js": "SVGElement MathMLElement",
    "html/js/element-classes.js": " ".join(kinds_of_element()),
    "dom/js/mutation-observers.js": "MutationObserver MutationRecord",
    "html/js/window-messages.js": "postMessage",
    "html/js/idle-callbacks.js": "requestIdleCallback cancelIdleCallback IdleDeadline",
}
_IN_A_WORKER = {
    "html/js/worker-global.js": "postMessage close importScripts name",
}


def _by_name(files: dict[str, str]) -> dict[str, Path]:
    paths = {ROOT / file: names for file, names in files.items()}
    return {name: path for path, names in paths.items() for name in names.split()}


GLOBALS = _by_name(_EVERYWHERE) | _by_name(_IN_A_WINDOW)
WORKER_GLOBALS = _by_name(_EVERYWHERE) | _by_name(_IN_A_WORKER)
NAMED_ACCESS = ROOT / "dom/js/named-access.js"
"""Defines a global for each id in the page's markup."""
