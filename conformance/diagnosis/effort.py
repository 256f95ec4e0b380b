"""What a diagnosis may cost.

A departure can make a program endless, and a loop with one basic fault fails hundreds of scenarios.
All of this counts work and not time, so that a busy machine gives the same diagnoses.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import spec_model
from spec_model import Limits, Program

GLANCE, BRIEF, THOROUGH, LONG = (
    Limits(schedules=schedules, tasks=20_000, microtasks=200_000)
    for schedules in (4, 25, 300, 3000)
)
"""How far one question to the oracle looks."""

_SEARCH_THAT_FINDS = 30
_SEARCH_IN_VAIN = 250
_LONGEST_SEARCH = 400
_ONE_AT_A_TIME = 150
"""How many questions each way through the catalogue takes, for a short program."""


@dataclass
class SearchBudget:
    """How much of a run may go into the catalogue. Known departures are tried outside it."""

    left: int = 750
    """In questions about a short program."""

    def allows_a_search(self, program: Program) -> bool:
        # In a longer program, a departure can open so many schedules that pairs take minutes.
        return self.left > 0 and _size(program) == 1

    def pay_for_a_search(self, found: bool) -> None:
        self.left -= _SEARCH_THAT_FINDS if found else _SEARCH_IN_VAIN

    def single_tries(self, program: Program) -> int:
        """How many departures may be tried one at a time, in place of a search."""
        return max(0, min(self.left, _ONE_AT_A_TIME)) // _price_of_a_try(program)

    def pay_for_a_try(self, program: Program) -> None:
        self.left -= _price_of_a_try(program)


def for_a_quick_search(program: Program) -> tuple[Limits, int]:
    """The limits of each question, and how many questions there may be."""
    size = _size(program)
    return _for_size(BRIEF, 4 * size), _LONGEST_SEARCH // math.ceil(size / 4)


def _price_of_a_try(program: Program) -> int:
    return math.ceil(_size(program) / 16)  # Setting a question up costs as much as such a run.


@lru_cache(1024)
def _size(program: Program) -> int:
    """Roughly how many times as much a run of this program costs as that of a short one."""
    for size in (1, 4, 16, 64, 256):
        if not spec_model.profile(program, limits=_for_size(Limits(), size)).verdict:
            return size
    return 1024


def _for_size(limits: Limits, size: int) -> Limits:
    return replace(limits, tasks=100 * size, microtasks=100 * size, fuel=200_000 * size)
