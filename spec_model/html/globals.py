"""Which JavaScript file defines each of the window's globals."""

from spec_model.overrides import ROOT

_FILES = {
    "html/js/timers.js": "setTimeout setInterval clearTimeout clearInterval queueMicrotask",
    "html/js/loop.js": "$loop",
    "html/js/window.js": "window self name event DOMException",
    "html/js/window-properties.js": "status closed length top parent frames",
    "html/js/browser-facts.js": "navigator crypto trustedTypes",
    "html/js/dialogs.js": "alert confirm prompt",
    "html/js/location.js": "location",
    "html/js/structured-clone.js": "structuredClone",
    "dom/js/collections.js": "NodeList HTMLCollection",
    "dom/js/events.js": "EventTarget Event CustomEvent",
    "html/js/window-events.js": "addEventListener removeEventListener dispatchEvent reportError "
    "onerror onunhandledrejection onrejectionhandled onmessage onmessageerror onload "
    "onpageshow onclick",
    "html/js/event-types.js": "ErrorEvent PromiseRejectionEvent MessageEvent MouseEvent "
    "PointerEvent ProgressEvent PageTransitionEvent TaskPriorityChangeEvent",
    "dom/js/nodes.js": "document Node Document DocumentFragment Element HTMLElement Text Comment",
    "dom/js/mutation-observers.js": "MutationObserver MutationRecord",
    "dom/js/abort.js": "AbortController AbortSignal",
    "html/js/messaging.js": "postMessage MessageChannel MessagePort BroadcastChannel",
    "html/js/animation-frames.js": "requestAnimationFrame cancelAnimationFrame",
    "html/js/idle-callbacks.js": "requestIdleCallback cancelIdleCallback IdleDeadline",
    "html/js/scheduler.js": "scheduler TaskController TaskSignal",
    "html/js/fetch.js": "fetch Response",
    "html/js/xhr.js": "XMLHttpRequest",
}

GLOBALS = {name: ROOT / file for file, names in _FILES.items() for name in names.split()}
NAMED_ACCESS = ROOT / "dom/js/named-access.js"
"""Defines a global for each id in the page's markup."""
