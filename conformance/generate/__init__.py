"""Generated programs. Each is valid, ends, and prints only text that the standard fixes."""

from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING

from conformance.generate.grammar import context_for
from conformance.generate.grow import MAX_SIZE, Seeded, grow
from conformance.generate.tree import render
from conformance.targets.base import Clock
from conformance.targets.syntax import Syntax
from spec_model.features import CORE
from spec_model.program import HostName, Program

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["programs", "sample"]

_REPEATS_BEFORE_GIVING_UP = 1000


def _checked(max_size: int) -> int:
    if max_size < 1:
        raise ValueError(f"max_size is at least 1, not {max_size}")
    return max_size


def programs(
    features: Iterable[str] = CORE,
    clock: Clock = "virtual",
    host: HostName = "html",
    max_size: int = MAX_SIZE,
    syntax: Syntax = "full",
) -> "SearchStrategy[Program]":
    """A Hypothesis strategy for programs of up to `max_size` operations that need only `features`.

    For a `"real"` clock, timers are either due together or far apart, and most are due at once.
    """
    # Hypothesis takes longer to import than a short run of `sample` takes in all.
    from conformance.generate.strategy import drawn_programs

    return drawn_programs(context_for(features, clock, host, syntax), _checked(max_size))


def sample(
    n: int,
    seed: int = 0,
    features: Iterable[str] = CORE,
    clock: Clock = "virtual",
    host: HostName = "html",
    max_size: int = MAX_SIZE,
    syntax: Syntax = "full",
) -> list[Program]:
    """`n` distinct programs like those of `programs`; the same ones for the same arguments."""
    context = context_for(features, clock, host, syntax)
    found: dict[str, Program] = {}
    repeats = 0
    indices = count()
    while len(found) < n:
        program = render(grow(Seeded(f"{seed}/{next(indices)}"), context, _checked(max_size)))
        repeats = repeats + 1 if program.script in found else 0
        if repeats > _REPEATS_BEFORE_GIVING_UP:
            raise ValueError(f"Found only {len(found)} distinct programs; raise max_size")
        found.setdefault(program.script, program)
    return list(found.values())
