"""The search, among some departures, for a few under which one log passes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import spec_model
from conformance.departures.catalogue import BROWSERS, CATALOGUE, Departure, combined_overrides
from conformance.diagnosis.effort import GLANCE, LONG, THOROUGH, for_a_quick_search
from spec_model import Limits, Program, Verdict

_MOST_AT_ONCE = 4

Departures = tuple[Departure, ...]


@dataclass(frozen=True)
class TargetLog:
    """What a target printed for a program."""

    program: Program
    lines: tuple[str, ...]
    slack: float | None
    wrong_line: int | None = field(default=None, compare=False)
    broken_rule: str | None = field(default=None, compare=False)

    def agreement(self, departures: Iterable[Departure], limits: Limits) -> float:
        """As `spec_model.agreement` under these departures; -1 if they cannot be combined."""
        if (overrides := combined_overrides(departures)) is None:
            return -1
        return spec_model.agreement(
            self.program, self.lines, self.slack, limits=limits, overrides=overrides
        )

    def passes_under(self, departure: Departure, limits: Limits) -> bool:
        return self.agreement([departure], limits) == math.inf

    def check(self, departures: Iterable[Departure], limits: Limits) -> spec_model.Judgement:
        overrides = combined_overrides(departures) or ()
        return spec_model.check(
            self.program, self.lines, self.slack, limits=limits, overrides=overrides
        )


@lru_cache(1024)
def possible_in(program: Program) -> Departures:
    """The departures that a program with these features could show, in the order in which to name
    them: those of browsers first, and then the narrowest."""
    features = spec_model.profile(program).features
    fitting = [
        departure
        for departure in CATALOGUE.values()
        if departure.features <= features and program.host in departure.hosts
    ]
    fitting.sort(
        key=lambda d: (-len(d.browsers), d.broad, -len(d.features), len(d.overrides), d.name)
    )
    return tuple(fitting)


@lru_cache(1024)
def explain(log: TargetLog, among: frozenset[str], quick: bool = False) -> Departures:
    """Departures under which the log passes, none of them needless. Empty if none are found.

    A search of the whole catalogue that finds nothing is slow, unless it is `quick`.
    """
    if not (candidates := _candidates(log, among)):
        return ()
    search = _DepartureSearch(log, quick)
    for guess, limits in search.guesses(candidates):
        if search.agreement(guess, limits) == math.inf:
            return search.without_needless(guess, LONG if limits is LONG else search.limits)
    return ()


def doubt_under(log: TargetLog, among: frozenset[str]) -> str:
    """Why the log is `undecided` under departures that explain its wrong line, if it is."""
    candidates = _candidates(log, among)
    for group in [*((each,) for each in candidates), *_by_browser(candidates)]:
        if log.wrong_line and log.agreement(group, THOROUGH) >= log.wrong_line:
            judgement = log.check(group, LONG)
            # A search that gives out is no reason to doubt a rejection.
            if judgement.verdict == Verdict.UNDECIDED and not judgement.limit:
                names = ", ".join(each.name for each in group)
                return f"Line {log.wrong_line} is wrong, but known ({names}). {judgement.reason}"
    return ""


class _DepartureSearch:
    def __init__(self, log: TargetLog, quick: bool) -> None:
        self.log = log
        self.quick = quick
        self.limits, self.questions_left = THOROUGH, math.inf
        if quick:
            self.limits, self.questions_left = for_a_quick_search(log.program)
        self.answers: dict[tuple[frozenset[Departure], Limits], float] = {}

    def guesses(self, candidates: Departures) -> Iterator[tuple[Departures, Limits]]:
        """Sets of departures, each with how far to look for a schedule that prints the log."""
        # What browsers do comes first, so that a log which they would print is known as such.
        in_browsers = tuple(each for each in candidates if each.browsers)
        # The right departure mostly needs a few runs, and ruling out a wrong one needs many.
        yield from (((each,), GLANCE) for each in in_browsers)
        yield from self._growing(in_browsers)
        yield from ((group, self.limits) for group in _by_browser(candidates))
        yield from self._growing(candidates)
        yield candidates, self.limits

    def _growing(self, candidates: Departures) -> Iterator[tuple[Departures, Limits]]:
        """Keep adding the departure that explains the most lines."""
        chosen: Departures = ()
        while len(chosen) < _MOST_AT_ONCE:
            best = chosen
            for departure in candidates:
                yield (more := (*chosen, departure)), self.limits
                best = max(best, more, key=lambda each: self.agreement(each, self.limits))
            if best is chosen:
                break
            chosen = best
        if chosen and not self.quick:
            yield chosen, LONG  # These explain more of the log than the standard does.

    def without_needless(self, departures: Departures, limits: Limits) -> Departures:
        for departure in reversed(departures):
            rest = tuple(each for each in departures if each is not departure)
            if self.agreement(rest, limits) == math.inf:
                departures = rest
        return departures

    def agreement(self, departures: Departures, limits: Limits) -> float:
        if (key := (frozenset(departures), limits)) not in self.answers:
            if limits is not GLANCE:
                if self.questions_left <= 0:
                    return -1
                self.questions_left -= 1
            self.answers[key] = self.log.agreement(departures, limits)
        return self.answers[key]


def _candidates(log: TargetLog, among: frozenset[str]) -> Departures:
    return tuple(each for each in possible_in(log.program) if each.name in among)


def _by_browser(departures: Sequence[Departure]) -> list[Departures]:
    """Those of each browser that has several."""
    groups = (tuple(d for d in departures if browser in d.browsers) for browser in BROWSERS)
    return [group for group in groups if len(group) > 1]
