"""Patterns of text that give every place where a match can end, and whether it is a sure one.

They do not backtrack, so a large printed value costs time in step with its size.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

Places: TypeAlias = dict[int, bool]
"""Offsets in a text. True where the match so far is sure, and false where it is only possible."""
Pattern: TypeAlias = Callable[[str, Places], Places]

_compiled = lru_cache(maxsize=4096)(re.compile)


def each(ends: Callable[[str, int], list[int]]) -> Pattern:
    """From a function that gives the ends of the matches at one offset."""

    def match(text: str, starts: Places) -> Places:
        found: Places = {}
        for start, is_sure in starts.items():
            for end in ends(text, start):
                found[end] = is_sure or found.get(end, False)
        return found

    return match


def regex(source: str) -> Pattern:
    """The regular expression's own match, and no shorter one."""
    return each(lambda text, at: [m.end()] if (m := _compiled(source).match(text, at)) else [])


def literal(wanted: str) -> Pattern:
    return each(lambda text, at: [at + len(wanted)] if text.startswith(wanted, at) else [])


def sequence(*patterns: Pattern) -> Pattern:
    def match(text: str, places: Places) -> Places:
        for pattern in patterns:
            if not places:
                break
            places = pattern(text, places)
        return places

    return match


def merged(*several: Places) -> Places:
    found: Places = {}
    for places in several:
        for place, is_sure in places.items():
            found[place] = is_sure or found.get(place, False)
    return found


def either(*patterns: Pattern) -> Pattern:
    return lambda text, starts: merged(*(pattern(text, starts) for pattern in patterns))


def optional(pattern: Pattern) -> Pattern:
    return lambda text, starts: merged(starts, pattern(text, starts))


def repeated(pattern: Pattern) -> Pattern:
    """Any number of times. The pattern must not match the empty text."""

    def match(text: str, places: Places) -> Places:
        rounds = [places]
        while rounds[-1]:
            rounds.append(pattern(text, rounds[-1]))
        return merged(*rounds)

    return match


def unsure(pattern: Pattern) -> Pattern:
    return lambda text, starts: dict.fromkeys(pattern(text, starts), False)


def _anything(stop: Callable[[str, int], int]) -> Pattern:
    def match(text: str, starts: Places) -> Places:
        found: Places = {}
        for wanted in (False, True):
            covered = -1
            for start in sorted(place for place, is_sure in starts.items() if is_sure is wanted):
                if start > covered:
                    covered = stop(text, start)
                    found |= dict.fromkeys(range(start, covered + 1), wanted)
        return found

    return match


_LONGEST = 100_000
"""Characters that an open value is taken to have at most."""

NOTHING = sequence()
ANY_TEXT = _anything(lambda text, at: end if (end := text.find("\n", at)) >= 0 else len(text))
"""Within one line."""
ANY_LINES = _anything(lambda text, at: min(len(text), at + _LONGEST))
