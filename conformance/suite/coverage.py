"""Which rules a run has exercised: those for which a passed scenario would have caught a fault."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache

import spec_model
from conformance.departures import CATALOGUE
from conformance.diagnosis import questions
from conformance.scenario import Scenario
from reports.results import Result, TargetRun
from reports.tally import by_rule, is_failure, rules_judged
from spec_model import RULES, Limits, Program

_QUICK = Limits(schedules=300, tasks=20_000, microtasks=200_000)
_SEARCHES_FOR_A_RULE = 40


class Doubts:
    """Finds the rules that a run's unexplained failures may have broken.

    A simulator that drops every timer passes a scenario in which a cleared one must not fire. Such
    a pass counts for nothing beside a failure, of unknown cause, that exercises the same rule.
    """

    def __init__(self, settled: Iterable[str]) -> None:
        self._open = frozenset(RULES).difference(settled)
        self._searches: Counter[str] = Counter()

    def note(self, program: Program, result: Result, explained: bool) -> None:
        """Set `result.suspects`. Each rule is noted in the first such result only."""
        if not is_failure(result):
            return
        self._open = self._open.difference(rules_judged(result))
        if explained:
            return
        program = questions.hashable(program)
        rules = self._open & questions.rules_within_reach(program)
        self._searches.update(rules)
        # Among very many failures, a rule that they could touch is in doubt with no further search.
        unsearched = {rule for rule in rules if self._searches[rule] > _SEARCHES_FOR_A_RULE}
        # A rule that could only have shown on earlier lines, which were right, is not the cause.
        exercised = questions.rules_exercised(program, rules - unsearched, result.line or 1)
        result.suspects = sorted(unsearched.union(exercised))
        self._open = self._open.difference(result.suspects)


def credit_rules(
    run: TargetRun,
    scenarios: Mapping[str, Scenario],
    slack: float | None,
    borrowed: Collection[str],
) -> None:
    """Find a passing result for each rule that is neither failed nor in doubt, and note it there.

    Each try costs the oracle several searches, so the likeliest scenarios are tried first.
    """
    doubts = Doubts([*borrowed, *by_rule(run)])
    uses = Counter(departure.name for result in run.results for departure in result.diagnosis)
    for result in run.results:
        # A departure that fits one log alone may do so by chance.
        counts = [uses[departure.name] for departure in result.diagnosis]
        explained = bool(counts) and (bool(result.known) or min(counts) > 1)
        doubts.note(scenarios[result.name].program, result, explained)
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
        for log in spec_model.orders(
            program, limit=4, limits=_QUICK, overrides=departure.overrides
        ).orders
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
