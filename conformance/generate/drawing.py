"""Numbered programs from the strategy, so that any process can draw any one of them.

Hypothesis takes each program's choices from bytes that follow from the seed and the number. Its
own search can only go through a run from the start, and half of what it gives here are repeats.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.database import ExampleDatabase, InMemoryExampleDatabase

from conformance.generate.grammar import Context
from conformance.generate.strategy import trees
from conformance.generate.tree import MAX_SIZE, Tree

_BYTES_PER_OPERATION = 64
_MOST_DRAWS = 300
"""In shrinking one program. Later ones mostly give a tree that has been tried."""


class _Holds(Exception):
    """Hypothesis shrinks what raises."""


class _Enough(BaseException):
    """Hypothesis lets this through."""


class Drawer:
    def __init__(self, context: Context, max_size: int = MAX_SIZE) -> None:
        self._turn = 0

        @st.composite
        def in_turn(draw: st.DrawFn) -> Tree:
            return draw(trees(context, max_size, self._turn))

        self._strategy = in_turn()
        self._drawn: list[Tree] = []
        self._collect = self._test(self._drawn.append, None)

    def tree(self, seed: int, number: int) -> Tree:
        return self._find(seed, number)[0]

    def shrink(self, seed: int, number: int, holds: Callable[[Tree], bool]) -> None:
        """Have Hypothesis try ever simpler trees, starting from one for which `holds` is true."""
        draws = count()

        def test(tree: Tree) -> None:
            if next(draws) > _MOST_DRAWS:
                raise _Enough
            if holds(tree):
                raise _Holds

        _, choices = self._find(seed, number)
        shrinking = self._test(test, InMemoryExampleDatabase())
        with suppress(_Holds):
            shrinking.hypothesis.fuzz_one_input(choices)  # This puts it into the database.
        # Shrinking fills a cache, which would otherwise be left in the current folder.
        with TemporaryDirectory() as home, suppress(_Holds, _Enough):
            set_hypothesis_home_dir(home)
            try:
                shrinking()
            finally:
                set_hypothesis_home_dir(None)

    def _find(self, seed: int, number: int) -> tuple[Tree, bytes]:
        self._turn = seed + number
        random, attempts = Random(f"{seed}/{number}"), count(1)
        while not self._drawn:  # The bytes may run out.
            choices = random.randbytes(next(attempts) * _BYTES_PER_OPERATION * MAX_SIZE)
            self._collect.hypothesis.fuzz_one_input(choices)
        return self._drawn.pop(), choices

    def _test(self, look_at: Callable[[Tree], None], database: ExampleDatabase | None) -> Any:
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            database=database,
            derandomize=False,
            deadline=None,
            phases=[hypothesis.Phase.reuse, hypothesis.Phase.shrink],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.seed(0)
        @hypothesis.given(self._strategy)
        def test(tree: Tree) -> None:
            look_at(tree)

        return test
