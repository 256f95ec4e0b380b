"""A script that is ready to run, and the names by which it reaches the realm."""

import os
from dataclasses import dataclass
from typing import Literal

Goal = Literal["script", "commonjs", "module"]

HIDDEN = "$" + os.urandom(5).hex()
"""Starts every name that the rewrite adds. It is random so that no script can hold it."""
RUNTIME = HIDDEN + "r"
FUEL = HIDDEN + "f"


@dataclass(frozen=True)
class Script:
    code: str
    """The lowered source. Each line is where it was."""
    words: frozenset[str]
    """Every word outside comments, strings included. A global that is not here is out of reach,
    unless `reflective`."""
    variables: frozenset[str]
    """The words that `var` declares."""
    reflective: bool
    """The script may compute a global's name, or ask whether a global exists."""
    modules: tuple[str, ...]
    """The engine's modules that must be loaded before it runs."""
    waits_only: bool
    """Only provably pure busy-waits read the clock, so no reading can reach the log."""
