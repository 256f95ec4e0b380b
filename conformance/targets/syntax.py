"""Basic syntax: the few lines of JavaScript that a teaching simulator can read.

docs/targets.md lists them. Such a simulator often reads a line at a time, so this does too.
"""

import re
from typing import Literal

from spec_model.program import Program

Syntax = Literal["full", "basic"]

LONGEST_DELAY = 60_000

_PRINT = re.compile(r'console\.log\("[^"\\\r\u2028\u2029]*"\);')
_DELAY = re.compile(r"\}, (0|[1-9][0-9]{0,4})\);")
_TIMEOUT = "setTimeout(() => {"
_THEN = "Promise.resolve().then(() => {"
_OPENINGS = (_TIMEOUT, _THEN, "queueMicrotask(() => {", "requestAnimationFrame(() => {")


def beyond_basic(program: Program) -> str | None:
    """The first part of a program that is not basic syntax, as the subject of a sentence."""
    if program.page or program.html or program.clicks or program.responses:
        return "a page"
    open_calls: list[str] = []
    for number, indented in enumerate(program.script.removesuffix("\n").split("\n"), 1):
        line = indented.lstrip(" \t")
        innermost = open_calls[-1] if open_calls else None
        if line in _OPENINGS:
            open_calls.append(line)
        elif innermost and _closes(line, innermost):
            open_calls.pop()
        elif not (_PRINT.fullmatch(line) or (line, innermost) == ("}).then(() => {", _THEN)):
            return f"line {number} of the script"
    return "an unclosed callback" if open_calls else None


def _closes(line: str, opening: str) -> bool:
    if opening != _TIMEOUT:
        return line == "});"
    delay = _DELAY.fullmatch(line)
    return delay is not None and int(delay[1]) <= LONGEST_DELAY
