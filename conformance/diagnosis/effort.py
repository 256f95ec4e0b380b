"""What a diagnosis may cost.

A departure can make a program endless, and a loop with one basic fault fails hundreds of scenarios.
All of this counts work and not time, so that a busy machine gives the same diagnoses.
"""

from dataclasses import replace
from functools import lru_cache

import spec_model
from spec_model import Limits, Program

GLANCE, BRIEF, THOROUGH, LONG = (
    Limits(schedules=schedules, tasks=20_000, microtasks=200_000)
    for schedules in (4, 25, 300, 3000)
)
"""How far one question to the oracle looks."""

QUICK_WORK = Limits().work
"""What a quick search among many departures may spend on a page: as much as one verdict may."""
IN_VAIN = 4000
"""What a run may spend on failures that nothing explains, in questions about a short program."""
IN_VAIN_FOR_A_LOOP = 300
"""A bare loop has few faults, and the smallest failures show them."""


def text_of(program: Program) -> str:
    """Its script or page, and then its files: what programs are measured and told apart by."""
    return program.script + "".join(f"{name}: {text}" for name, text in program.files.items())


def price(program: Program) -> int:
    """Of one question. A longer script has more schedules, and a longer run costs more in each."""
    return 1 + len(text_of(program)) // 250 + _size(program) // 16


def briefly(program: Program) -> Limits:
    """Limits that end a run soon after the program should have ended."""
    return _for_size(BRIEF, 4 * _size(program))


@lru_cache(1024)
def _size(program: Program) -> int:
    """Roughly how many times as much a run of this program costs as that of a short one."""
    for size in (1, 4, 16, 64, 256):
        if not spec_model.profile(program, limits=_for_size(Limits(), size)).verdict:
            return size
    return 1024


def _for_size(limits: Limits, size: int) -> Limits:
    return replace(limits, tasks=100 * size, microtasks=100 * size, fuel=200_000 * size)
