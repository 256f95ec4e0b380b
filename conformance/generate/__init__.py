"""Generated programs. Each is valid, ends, and prints only text that the standard fixes."""

from collections.abc import Iterable
from itertools import count

from hypothesis.strategies import SearchStrategy

from conformance.diagnosis.effort import text_of
from conformance.generate.drawing import Drawer
from conformance.generate.grammar import Context, context_for, has_pages
from conformance.generate.strategy import trees
from conformance.generate.tree import MAX_SIZE, render
from conformance.targets.base import Clock
from conformance.targets.syntax import Syntax
from spec_model.features import CORE, WITH_FILES
from spec_model.program import HostName, Program

__all__ = ["programs", "sample"]

_REPEATS_BEFORE_GIVING_UP = 1000


def _checked(max_size: int) -> int:
    if max_size < 1:
        raise ValueError(f"max_size is at least 1, not {max_size}")
    return max_size


def _context(
    features: Iterable[str], clock: Clock, host: HostName, syntax: Syntax, pages: bool
) -> Context:
    context = context_for(features, clock, host, syntax, pages)
    if pages and not has_pages(context):
        wanted = ", ".join(sorted(WITH_FILES))
        raise ValueError(f"Pages take the html host, full syntax and one of the features {wanted}")
    return context


def programs(
    features: Iterable[str] = CORE,
    clock: Clock = "virtual",
    host: HostName = "html",
    max_size: int = MAX_SIZE,
    syntax: Syntax = "full",
    pages: bool = False,
) -> SearchStrategy[Program]:
    """A Hypothesis strategy for programs of up to `max_size` operations that need only `features`.

    For a `"real"` clock, timers are either due together or far apart, and most are due at once.
    With `pages`, each is a page with its files, in place of one script.
    """
    return trees(_context(features, clock, host, syntax, pages), _checked(max_size)).map(render)


def sample(
    n: int,
    seed: int = 0,
    features: Iterable[str] = CORE,
    clock: Clock = "virtual",
    host: HostName = "html",
    max_size: int = MAX_SIZE,
    syntax: Syntax = "full",
    pages: bool = False,
) -> list[Program]:
    """`n` distinct programs from that strategy; the same ones for the same arguments."""
    drawer = Drawer(_context(features, clock, host, syntax, pages), _checked(max_size))
    found: dict[str, Program] = {}
    repeats = 0
    indices = count()
    while len(found) < n:
        program = render(drawer.tree(seed, next(indices)))
        repeats = repeats + 1 if text_of(program) in found else 0
        if repeats > _REPEATS_BEFORE_GIVING_UP:
            raise ValueError(f"Found only {len(found)} distinct programs; raise max_size")
        found.setdefault(text_of(program), program)
    return list(found.values())
