"""The model as each browser has it, and where that gives other orders than the standard."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import get_args

import spec_model
from conformance.departures.catalogue import CATALOGUE, Departure, combined_overrides
from spec_model.answers import Orders, Uncaught
from spec_model.limits import Limits
from spec_model.overrides import Override
from spec_model.program import BrowserName, Program

BROWSERS: tuple[BrowserName, ...] = get_args(BrowserName)

_AT_MOST = {
    "schedules": 1000,
    "tasks": 20_000,
    "microtasks": 200_000,
    "fuel": 20_000_000,
    "work": 500_000,
}
"""For each search. These count work and not time, so that a busy machine gives the same answer."""
_WORK_IN_ALL = 1_500_000
"""No further browser is tried if it is likely to take the comparison past this."""

Log = tuple[str, ...]


@dataclass(frozen=True)
class DepartureShown:
    departure: Departure
    may: bool
    """It adds orders and takes none away: a browser may show it, or not."""


@dataclass(frozen=True)
class Difference:
    """What some browsers print, all alike."""

    browsers: list[str]
    orders: list[Log]
    """All of them, the usual one first."""
    extra: list[Log]
    """Those that the standard does not permit."""
    missing: list[Log]
    """What the standard permits and these browsers never print."""
    causes: list[DepartureShown]
    lacks: bool
    """The program uses a global that they do not have."""
    errors: list[Uncaught]
    """What they leave uncaught, and the standard does not throw."""


@dataclass(frozen=True)
class BrowserComparison:
    differences: list[Difference] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """The browsers about which the search gave no whole answer."""


def departures_of(browser: str) -> list[Departure]:
    return [each for each in CATALOGUE.values() if browser in each.browsers]


def overrides_of(browser: str) -> tuple[Override, ...]:
    return _overrides(departures_of(browser))


def _overrides(departures: Iterable[Departure]) -> tuple[Override, ...]:
    overrides = combined_overrides(departures)
    assert overrides is not None, "the departures of one browser combine"
    return overrides


def compare(
    program: Program,
    slack: float,
    limits: Limits,
    standard: Orders | None = None,
    browsers: Iterable[BrowserName] = BROWSERS,
) -> BrowserComparison:
    """How browsers differ from the `standard` orders. Only whole searches are compared."""
    if program.host != "html":
        return BrowserComparison()
    lower = {name: min(getattr(limits, name), most) for name, most in _AT_MOST.items()}
    limits = replace(limits, **lower, seconds=math.inf)
    program = replace(program, browser=None)
    standard = standard or spec_model.orders(program, slack, limits=limits)
    if not standard.complete:
        return BrowserComparison(unknown=list(browsers))
    comparison, spent = BrowserComparison(), standard.cost.work
    for browser in (wanted := list(browsers)):
        model = _Model(replace(program, browser=browser), slack, limits)
        departures = frozenset(departures_of(browser))
        is_affordable = spent + standard.cost.work <= _WORK_IN_ALL or len(wanted) == 1
        spent += model.answer(departures).cost.work if is_affordable else 0
        if not is_affordable or model.orders(departures) is None:
            comparison.unknown.append(browser)
        elif new := model.difference(departures, standard, comparison.differences):
            for each in comparison.differences:
                if (set(each.orders), each.causes, each.lacks) == (
                    set(new.orders),
                    new.causes,
                    new.lacks,
                ):
                    each.browsers.append(browser)
                    break
            else:
                comparison.differences.append(new)
    return comparison


class _Model:
    """One program with one browser's features, under any of that browser's departures."""

    def __init__(self, program: Program, slack: float, limits: Limits) -> None:
        self.program = program
        self.limits = limits

        @cache
        def answer(departures: frozenset[Departure]) -> Orders:
            return spec_model.orders(
                program, slack, limits=limits, overrides=_overrides(departures)
            )

        self.answer = answer

    def orders(self, departures: frozenset[Departure]) -> set[Log] | None:
        answer = self.answer(departures)
        return set(map(tuple, answer.orders)) if answer.complete else None

    def difference(
        self, departures: frozenset[Departure], standard: Orders, earlier: list[Difference]
    ) -> Difference | None:
        answer = self.answer(departures)
        found, permitted = set(map(tuple, answer.orders)), set(map(tuple, standard.orders))
        if found == permitted:
            return None
        return Difference(
            [str(self.program.browser)],
            list(map(tuple, answer.orders)),
            [log for log in map(tuple, answer.orders) if log not in permitted],
            [log for log in map(tuple, standard.orders) if log not in found],
            self._causes(departures, earlier),
            self.orders(frozenset()) not in (permitted, None),
            [error for error in answer.errors if error not in standard.errors],
        )

    def _causes(
        self, departures: frozenset[Departure], earlier: list[Difference]
    ) -> list[DepartureShown]:
        """Departures that give the same orders as all of them do, none of them needless."""
        wanted = self.orders(departures) or set()
        features = spec_model.profile(self.program, limits=self.limits).features
        guesses = [
            frozenset[Departure](),
            *(frozenset(cause.departure for cause in each.causes) for each in earlier),
            frozenset(each for each in departures if each.features <= features),
            departures,
        ]
        needed = next(
            each for each in guesses if each <= departures and self.orders(each) == wanted
        )
        for each in sorted(needed, key=lambda d: (not d.broad, len(d.browsers), d.name)):
            if self.orders(needed - {each}) == wanted:
                needed -= {each}
        without = {each: self.orders(needed - {each}) for each in needed}
        return [
            DepartureShown(each, orders is not None and orders <= wanted)
            for each, orders in sorted(without.items(), key=lambda pair: pair[0].name)
        ]
