"""The search, among some departures, for a few under which one log passes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from conformance.departures.catalogue import BROWSERS, CATALOGUE, Departure
from conformance.diagnosis.effort import BRIEF, GLANCE, LONG, QUICK_WORK, THOROUGH, briefly
from conformance.diagnosis.evidence import Departures, TargetLog
from spec_model import Limits, Verdict
from spec_model.features import WITH_FILES

_MOST_AT_ONCE = 4


def preference(departure: Departure) -> tuple[object, ...]:
    """Of several that fit alike, the first is named: what browsers do, and then the narrowest."""
    narrowness = departure.broad, -len(departure.features), len(departure.files)
    return bool(departure.signs), -len(departure.browsers), *narrowness, departure.name


def called(names: Iterable[str]) -> Departures:
    """These departures, in each of their guises."""
    return tuple(guise for name in sorted(names) for guise in CATALOGUE[name].in_each_guise)


def explain(log: TargetLog, among: Iterable[Departure], quick: bool = False) -> Departures:
    """Departures under which the log passes, none of them needless. Empty if none are found.

    A search among many that finds nothing is slow, unless it is `quick`.
    """
    among = tuple(among)
    if not (candidates := _candidates(log, among)):
        return ()
    usual = briefly(log.program) if quick else THOROUGH
    spent = 0
    for guess, limits in _guesses(log, candidates, among, usual, THOROUGH if quick else LONG):
        if log.passes_under(guess, limits):
            if len(guess) > _MOST_AT_ONCE:
                guess = _needed_by_one_schedule(log, guess, limits)
                limits = replace(limits, schedules=BRIEF.schedules)
            return _without_needless(log, guess, usual if limits is GLANCE else limits)
        if quick and (spent := spent + log.work(guess, limits)) > QUICK_WORK:
            break
    return ()


def as_a_browser(log: TargetLog) -> Departures:
    """The cheapest search: whether one of a browser's likeliest schedules prints the log."""
    for group in _by_browser(_candidates(log, CATALOGUE.values())):
        if log.passes_under(group, GLANCE):
            return _without_needless(log, _needed_by_one_schedule(log, group, GLANCE), GLANCE)
    return ()


def doubt_under(log: TargetLog, among: Iterable[Departure], quick: bool = False) -> str:
    """Why the log is `undecided` under departures that explain its wrong line, if it is."""
    candidates = _candidates(log, among)
    for group in [*((each,) for each in candidates), *_by_browser(candidates)]:
        if log.wrong_line and log.agreement(group, BRIEF if quick else THOROUGH) >= log.wrong_line:
            judgement = log.check(group, LONG)
            # A search that gives out is no reason to doubt a rejection.
            if judgement.verdict == Verdict.UNDECIDED and not judgement.limit:
                names = ", ".join(each.name for each in group)
                return f"Line {log.wrong_line} is wrong, but known ({names}). {judgement.reason}"
    return ""


def _guesses(
    log: TargetLog, candidates: Departures, among: Departures, limits: Limits, further: Limits
) -> Iterator[tuple[Departures, Limits]]:
    """Sets of departures, each with how far to look for a schedule that prints the log."""

    def growing(candidates: Departures) -> Iterator[tuple[Departures, Limits]]:
        """Keep adding the departure that explains the most lines."""
        chosen: Departures = ()
        while candidates and len(chosen) < _MOST_AT_ONCE:
            best = chosen
            for departure in candidates:
                if all(departure.name != each.name for each in chosen):
                    yield (more := (*chosen, departure)), limits
                    best = max(best, more, key=lambda each: log.agreement(each, limits))
            if best is chosen:
                break
            chosen = best
        if chosen:
            yield chosen, further  # These explain more of the log than the standard does.

    # What browsers do comes first, so that a log which they would print is known as such.
    in_browsers = tuple(each for each in candidates if each.browsers)
    # The right departure mostly needs a few runs, and ruling out a wrong one needs many.
    yield from (((each,), GLANCE) for each in in_browsers)
    # A browser loads files its own way, which shows as several departures at once. Finding them
    # one by one takes hundreds of searches, each in a new copy of the model.
    if log.features & WITH_FILES:
        wholes = sorted(_by_browser(in_browsers), key=len, reverse=True)
        loaders = (tuple(d for d in whole if d.features & WITH_FILES) for whole in wholes)
        yield from ((group, BRIEF) for group in [*loaders, *wholes] if group)
        yield from ((group, limits) for group in wholes)
        # One departure may lead the program to features that its usual order does not use.
        regardless = sorted(_by_browser(sorted(among, key=preference)), key=len, reverse=True)
        yield from ((group, further) for group in [*regardless[:1], *wholes[:1]])
    yield from growing(in_browsers)
    yield from ((group, limits) for group in _by_browser(candidates))
    yield from growing(candidates)
    yield tuple({each.name: each for each in reversed(candidates)}.values())[::-1], limits


@lru_cache(256)
def _needed_by_one_schedule(log: TargetLog, departures: Departures, limits: Limits) -> Departures:
    """Most of a browser's have no part in a log. Trying its schedule without them, many at a time,
    shows that with no search and with few copies of the model."""
    witness, size = log.witness(departures, limits), len(departures)
    while witness and size > 1:
        size = math.ceil(min(size, len(departures)) / 2)
        for end in range(len(departures), 0, -size):
            rest = departures[: max(end - size, 0)] + departures[end:]
            if rest and log.passes_like(witness, rest, limits):
                departures = rest
    return departures


def _without_needless(log: TargetLog, departures: Departures, limits: Limits) -> Departures:
    for departure in reversed(departures):
        rest = tuple(each for each in departures if each is not departure)
        if rest and log.agreement(rest, limits) == math.inf:
            departures = rest
    return departures


def _candidates(log: TargetLog, among: Iterable[Departure]) -> Departures:
    return tuple(sorted(filter(log.may_show, among), key=preference))


def _by_browser(departures: Sequence[Departure]) -> list[Departures]:
    """Those of each browser that has several."""
    groups = (tuple(d for d in departures if browser in d.browsers) for browser in BROWSERS)
    return [group for group in groups if len(group) > 1]
