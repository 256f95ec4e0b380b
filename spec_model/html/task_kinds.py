"""What a task is for. The standard has no such field: explanations and traces go by it."""

from typing import Literal

TaskKind = Literal[
    "abort the signal",
    "animation frame callback",
    "deliver broadcast message",
    "deliver port message",
    "deliver window message",
    "fetch task",
    "fire click",
    "fire domcontentloaded",
    "fire load",
    "fire rejectionhandled",
    "fire script error",
    "fire toggle",
    "fire unhandledrejection",
    "fire worker error",
    "idle callback timeout",
    "invoke idle callbacks",
    "microtask callback",
    "module is ready",
    "mutation observer microtask",
    "parse the page",
    "posted task",
    "promise job",
    "queued callback",
    "rendering task",
    "run the script",
    "run the timer",
    "stop parsing",
    "yield continuation",
]
