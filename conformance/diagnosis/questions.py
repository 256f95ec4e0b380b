"""The oracle's answers, remembered, so that targets and repeats share the work."""

from dataclasses import replace
from functools import lru_cache

import spec_model
from conformance import departures
from conformance.diagnosis import search
from spec_model.answers import Judgement, Profile, Rule, Verdict
from spec_model.limits import Limits
from spec_model.program import Program, Response

_REMEMBERED = 1024
_LARGEST_LOG_REMEMBERED = 100_000
"""In characters."""


class _Responses(dict[str, Response]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def hashable(program: Program) -> Program:
    """The same program in the form that the functions below take."""
    return replace(program, responses=_Responses(program.responses))


@lru_cache(_REMEMBERED)
def profile(program: Program, limits: Limits) -> Profile:
    return spec_model.profile(program, limits=limits)


def check(
    program: Program,
    log: tuple[str, ...],
    slack: float | None,
    limits: Limits,
    captured: bool = False,
) -> Judgement:
    usual = profile(program, limits)
    if not usual.verdict and list(log) == usual.usual:  # As most logs are.
        return Judgement(Verdict.PASS, "The standard permits this order.")
    ask = _check if sum(map(len, log)) <= _LARGEST_LOG_REMEMBERED else _check.__wrapped__
    return ask(program, log, slack, limits, captured)


@lru_cache(_REMEMBERED)
def _check(
    program: Program, log: tuple[str, ...], slack: float | None, limits: Limits, captured: bool
) -> Judgement:
    return spec_model.check(program, log, slack, captured=captured, limits=limits)


def ran_out_of_time(judgement: Judgement) -> bool:
    """Whether the clock ended the question, so that a faster machine may have answered it."""
    return judgement.verdict == Verdict.UNDECIDED and "--max-seconds" in judgement.reason


@lru_cache(_REMEMBERED)
def explained_by(
    program: Program, log: tuple[str, ...], slack: float | None, names: frozenset[str]
) -> list[departures.Departure]:
    """Those of the named departures that explain a log."""
    among = [departures.CATALOGUE[name] for name in sorted(names)]
    return search.diagnose(program, log, slack, among=among) if among else []


@lru_cache(_REMEMBERED)
def diagnose(
    program: Program,
    log: tuple[str, ...],
    slack: float | None,
    rule: Rule | None,
    likely: frozenset[str] = frozenset(),
    borrowed: frozenset[str] = frozenset(),
) -> list[departures.Departure]:
    """The departures that explain a log which breaks `rule`, leaving out `borrowed` rules.

    A short log often has several explanations. The `likely` departures come first, then what a
    browser does, and then a departure from the rule that the oracle names.
    """
    possible = [each for each in departures.CATALOGUE.values() if each.rule not in borrowed]

    def among(chosen: list[departures.Departure]) -> list[departures.Departure]:
        return search.diagnose(program, log, slack, among=chosen, hurried=True) if chosen else []

    if found := explained_by(program, log, slack, likely.intersection(d.name for d in possible)):
        return found
    found = among(possible)
    if rule and found and not any(each.browsers or each.rule == rule.name for each in found):
        fitting = among([each for each in possible if each.rule == rule.name])
        if 0 < len(fitting) <= len(found):
            return fitting
    return found


rules_within_reach = lru_cache(_REMEMBERED)(search.rules_within_reach)


@lru_cache(_REMEMBERED)
def _rules_tried(program: Program, from_line: int) -> dict[str, bool]:
    return {}


def rules_exercised(program: Program, wanted: frozenset[str], from_line: int = 1) -> list[str]:
    """Those of the `wanted` rules that a target can break in this program, from that line on."""
    tried = _rules_tried(program, from_line)
    if new := wanted - tried.keys():
        skip = spec_model.RULES.keys() - new
        found = set()
        if new & rules_within_reach(program):
            found = search.rules_exercised(program, skip=skip, from_line=from_line)
        tried.update({rule: rule in found for rule in new})
    return sorted(rule for rule in wanted if tried[rule])
