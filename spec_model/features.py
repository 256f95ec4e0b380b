"""What a program can need and a target can have. Needs are observed by running the model."""

from collections.abc import Iterable

FEATURES: dict[str, str] = {
    "timers": "setTimeout, setInterval and their clears",
    "setTimeout": "a part of timers: setTimeout",
    "clearTimeout": "a part of timers: clearTimeout",
    "setInterval": "a part of timers: setInterval and clearInterval",
    "string-handlers": "a string of code as a timer's handler",
    "queueMicrotask": "queueMicrotask",
    "promises": "Promise: then, catch, finally, resolve, reject, all, race",
    "Promise.allSettled": "Promise.allSettled",
    "Promise.any": "Promise.any",
    "Promise.try": "Promise.try",
    "Promise.withResolvers": "Promise.withResolvers",
    "Array.fromAsync": "Array.fromAsync",
    "async": "async functions and await",
    "async-generators": "async generators and for await",
    "uncaught-errors": "the loop goes on after an uncaught exception",
    "unhandled-rejections": "the loop goes on after an unhandled rejection",
    "clock": "Date and performance.now follow the timers' clock",
    "clock-creep": "time passes while scripts and tasks run, so busy-waits and polling end",
    "task-sources": "$loop.queueTask",
    "runnable": "$loop.setFullyActive",
    "window": "the global object under the names window and self",
    "events": "EventTarget, Event and CustomEvent",
    "window-events": "listeners and on-handlers on the global object",
    "error-events": "the error event of an uncaught exception",
    "reportError": "reportError",
    "rejection-events": "unhandledrejection and rejectionhandled",
    "page-load": "document.readyState, DOMContentLoaded and load",
    "dom": "document, elements and text",
    "mutation-observers": "MutationObserver",
    "clicks": "a user's real click",
    "pages": "a whole page, with its markup and script elements",
    "script-elements": "a script element that a script inserts, and files to load",
    "modules": "module scripts and import(), and files to load",
    "workers": "dedicated workers, and files to load",
    "port-transfer": "a MessagePort in a message's transfer list",
    "window-messages": "window.postMessage and MessageEvent",
    "message-channel": "MessageChannel",
    "broadcast-channel": "BroadcastChannel",
    "animation-frames": "requestAnimationFrame",
    "idle-callbacks": "requestIdleCallback",
    "scheduler": "scheduler.postTask, scheduler.yield and TaskController",
    "abort": "AbortController and AbortSignal",
    "fetch": "fetch",
    "xhr": "XMLHttpRequest",
    "alert": "alert, whose message is a line of the log, and confirm and prompt, answered with OK",
    "console": "the console's methods beyond log, info, debug, warn and error",
    "platform-globals": "a browser's other globals and none of Node's, as typeof finds them",
    "top-level-page": "top, parent and frames are the window itself",
    "module-syntax": "top-level await, or in Node an import, in a script that is not a module",
    "node-modules": "Node's events, util, path, perf_hooks and fs/promises",
    "node-stdio": "what process.stdout and process.stderr write is in the log",
    "node": "Node's loop: process.nextTick, setImmediate, timer objects, process events and fs",
}

TIMERS: frozenset[str] = frozenset({"setTimeout", "clearTimeout", "setInterval"})
"""The parts of `timers`, for a target that has only some."""

WITH_FILES: frozenset[str] = frozenset({"pages", "script-elements", "modules", "workers"})
"""What takes more than one script's text."""

CORE: frozenset[str] = frozenset({"timers", "queueMicrotask", "promises", "async"})
"""What a target is taken to have when it does not say."""

ANY_HOST: frozenset[str] = CORE | {
    "Promise.allSettled",
    "Promise.any",
    "Promise.try",
    "Promise.withResolvers",
    "async-generators",
    "uncaught-errors",
    "unhandled-rejections",
    "clock",
}
"""What needs only the language, a clock and a loop."""


def with_parts(features: Iterable[str]) -> frozenset[str]:
    """The same features, with the parts of `timers` in its place."""
    features = frozenset(features)
    return features - {"timers"} | TIMERS if "timers" in features else features
