"""A script that is ready to run, and the names by which it reaches the realm."""

import os
from dataclasses import dataclass
from typing import Literal

Goal = Literal["script", "worker", "eval", "console", "commonjs", "module"]
"""`worker` is a classic script with no window around it, and `eval` one in a window that keeps its
`let`, `const` and classes to itself. `console` may have a top-level await, as in a browser's."""
Mode = Literal["plain", "tracked", "decisions"]
"""`tracked` follows open values. `decisions` also reports which way each condition goes."""

MODEL_LINES = 100_000
"""The model's files start at this line, which tells their frames from a script's."""

HIDDEN = "$" + os.urandom(5).hex()
"""Starts every name that the rewrite adds. It is random so that no script can hold it."""
RUNTIME = HIDDEN + "r"
FUEL = HIDDEN + "f"
GETTER = HIDDEN + "x"
"""The parameter by which the getter of an export is known."""


@dataclass(frozen=True)
class Script:
    code: str
    """The lowered source. Each line is where it was."""
    words: frozenset[str]
    """Every word outside comments, strings included. A global that is not here is out of reach,
    unless `reflective`."""
    probed: frozenset[str]
    """The globals of other hosts that it may ask after, as in `typeof process`."""
    reflective: bool
    """The script may compute a global's name, or ask whether a global exists."""
    holds_global: bool
    may_give_a_key: bool
    """The halves of `reflective`, which two scripts of a realm may bring together."""
    modules: tuple[str, ...]
    """The engine's modules that must be loaded before it runs."""
    mode: Mode
    first_line: int
    """Says which file it is from: see sources.py."""
    declared: tuple[str, ...] = ()
    """With footprints: the globals that the engine declares before any of its code runs."""
