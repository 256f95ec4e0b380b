"""Which rules a run has exercised: those for which a passed scenario would have caught a fault."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

import spec_model
from conformance import questions
from conformance.departures import CATALOGUE
from conformance.scenario import Scenario
from reports.results import Run
from reports.tally import by_rule
from spec_model import RULES, Limits, Program

_QUICK = Limits(schedules=300, tasks=20_000, microtasks=200_000, seconds=2)


def credit_rules(
    run: Run, scenarios: Mapping[str, Scenario], slack: float | None, borrowed: Iterable[str]
) -> None:
    """Find a passing result for each rule that has not failed, and note the rule in it.

    Each try costs the oracle several searches, so the likeliest scenarios are tried first.
    """
    passed = [result for result in run.results if result.verdict == "pass"]
    programs = {each.name: questions.hashable(scenarios[each.name].program) for each in passed}
    wanted = {each.name for each in run.rules} - by_rule(run).keys() - set(borrowed)
    for rule in sorted(wanted):
        for result in sorted(passed, key=lambda each: -_likeness(scenarios[each.name], rule)):
            if _catches_a_departure(programs[result.name], rule, slack):
                result.rules = [*result.rules, rule]
                break


def _catches_a_departure(program: Program, rule: str, slack: float | None) -> bool:
    if not questions.rules_exercised(program, frozenset({rule})):
        return False
    # That answer is for a virtual clock. A real one's slack hides some faults, such as no clamp.
    return slack == 0 or any(
        spec_model.check(program, log, slack, limits=_QUICK).verdict in ("fail", "late")
        for departure in CATALOGUE.values()
        if departure.rule == rule
        for log in spec_model.orders(program, limit=4, limits=_QUICK, edits=departure.edits).orders
    )


def _likeness(scenario: Scenario, rule: str) -> float:
    links, words = _signs(rule)
    named = _words(f"{scenario.name} {scenario.title}")
    return 2 * len(links.intersection(scenario.spec)) + len(words & named) - len(named) / 100


@cache
def _signs(rule: str) -> tuple[frozenset[str], frozenset[str]]:
    """The links and the words of a rule and of the departures from it."""
    departures = [each for each in CATALOGUE.values() if each.rule == rule]
    links = frozenset({RULES[rule].url, *(each.url for each in departures)})
    return links, _words(" ".join([rule, *(each.name for each in departures)]))


def _words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[a-z]{4,}", text.lower()))
