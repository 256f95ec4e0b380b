"""The programs of a run. Each has a number, so any process can make any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from conformance.files.inputs import BadInput
from conformance.generate import exhaustive
from conformance.generate.drawing import Drawer
from conformance.generate.grammar import OF_PAGES, Context, has_pages
from conformance.generate.tree import Tree

DEFAULT_PROGRAMS = {"virtual": 500, "real": 150}
"""By the target's clock."""
MOST_EXHAUSTIVE = 2_000_000
"""Programs in an exhaustive run: some hours of work."""
_LARGEST_SIZE = 12
_PAGE_EVERY = 5
"""Programs, for a target that takes pages."""

_drawer = cache(Drawer)


@dataclass(frozen=True)
class RandomPrograms:
    seed: int
    programs: int | None = None
    only_pages: bool = False

    def count(self, context: Context) -> int:
        return self.programs or DEFAULT_PROGRAMS["real" if "real" in context else "virtual"]

    def tree(self, context: Context, number: int) -> Tree:
        drawer, number = self._place(context, number)
        return drawer.tree(self.seed, number)

    def shrink(self, context: Context, number: int, holds: Callable[[Tree], bool]) -> None:
        drawer, number = self._place(context, number)
        drawer.shrink(self.seed, number, holds)

    def _place(self, context: Context, number: int) -> tuple[Drawer, int]:
        """Pages and scripts are each numbered without gaps, so that no recipe loses its turn."""
        if self.only_pages or not has_pages(context):
            return _drawer(context), number
        pages, rest = divmod(number, _PAGE_EVERY)
        if rest == _PAGE_EVERY - 1:
            return _drawer(context), pages
        return _drawer(context - OF_PAGES), number - pages

    def name(self, number: int) -> str:
        return f"generated/{self.seed}-{number + 1}"


@dataclass(frozen=True)
class AllPrograms:
    size: int

    def count(self, context: Context) -> int:
        total = 0
        for size in range(1, self.size + 1):
            more = exhaustive.count_exactly(context, size)
            if total + more > MOST_EXHAUSTIVE or size > _LARGEST_SIZE:
                raise BadInput(
                    f"--exhaustive {self.size} is too large. For this target the limit is "
                    f"{size - 1}, which is {total:,} programs; size {size} adds {more:,}. "
                    "Use --programs for larger programs, drawn at random."
                )
            total += more
        return total

    def tree(self, context: Context, number: int) -> Tree:
        return exhaustive.nth(context, number)

    def name(self, number: int) -> str:
        return f"exhaustive/{number + 1}"


ProgramSource = RandomPrograms | AllPrograms
