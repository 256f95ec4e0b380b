"""Which rules a run has exercised: those for which a passed scenario would have caught a fault."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from conformance import questions
from conformance.departures import CATALOGUE
from conformance.scenario import Scenario
from reports.results import Run
from reports.tally import by_rule
from spec_model import RULES


def credit_rules(run: Run, scenarios: Mapping[str, Scenario], borrowed: Iterable[str]) -> None:
    """Find a passing result for each rule that has not failed, and note the rule in it.

    Each try costs the oracle several searches, so the likeliest scenarios are tried first.
    """
    passed = [result for result in run.results if result.verdict == "pass"]
    for rule in sorted({each.name for each in run.rules} - by_rule(run).keys() - set(borrowed)):
        for result in sorted(passed, key=lambda each: -_likeness(scenarios[each.name], rule)):
            program = questions.hashable(scenarios[result.name].program)
            if questions.rules_exercised(program, frozenset({rule})):
                result.rules = [*result.rules, rule]
                break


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
