"""The grammar as a Hypothesis strategy."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from hypothesis import strategies as st

from conformance.generate.grammar import Context
from conformance.generate.grow import grow
from conformance.generate.tree import render
from spec_model.program import Program

T = TypeVar("T")


@cache
def _below(bound: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(bound))


@st.composite
def _optional(draw: st.DrawFn, percent: int, make: Callable[[], T]) -> T | None:
    """A draw of its own, so that the shrinker can delete a statement as a whole."""
    return make() if draw(_below(20)) * 5 >= 100 - percent else None


class _Drawn:
    def __init__(self, draw: st.DrawFn) -> None:
        self.draw = draw

    def pick(self, options: Sequence[T]) -> T:
        return options[self.draw(_below(len(options)))]

    def maybe(self, percent: int, make: Callable[[], T]) -> T | None:
        return self.draw(_optional(percent, make))

    def unless_shrunk(self, make: Callable[[], T]) -> T | None:
        return self.maybe(95, make)


@st.composite
def drawn_programs(draw: st.DrawFn, context: Context, max_size: int) -> Program:
    return render(grow(_Drawn(draw), context, max_size))
