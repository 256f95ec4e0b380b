"""Which rules a run has exercised: those for which a passed scenario would have caught a fault."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache

import spec_model
from conformance.departures import CATALOGUE, Departure
from conformance.diagnosis.effort import GLANCE, THOROUGH
from conformance.scenario import Scenario
from conformance.suite.judge import profile_of
from reports.results import Result, TargetRun
from reports.tally import by_rule, is_failure, rules_judged
from spec_model import RULES, Limits, Program

_SEARCHES_FOR_A_RULE = 40


def rules_exercised(program: Program, among: Iterable[str], from_line: int = 1) -> list[str]:
    """The rules that this program tests: breaking one of them soon gives a rejected log, whose
    first wrong line is `from_line` or a later one. Each rule costs the oracle several searches."""
    return sorted(rule for rule in among if _exercises(program, rule, from_line))


def _possible_in(program: Program) -> list[Departure]:
    features = profile_of(program, Limits()).features
    return [d for d in CATALOGUE.values() if d.features <= features and program.host in d.hosts]


@lru_cache(2**14)
def _exercises(program: Program, rule: str, from_line: int) -> bool:
    return any(
        _first_wrong_line(program, tuple(log)) >= from_line
        for departure in _possible_in(program)
        if departure.rule == rule
        for log in spec_model.orders(program, limits=GLANCE, overrides=departure.overrides).orders
    )


@lru_cache(64)
def _first_wrong_line(program: Program, log: tuple[str, ...]) -> int:
    """On a virtual clock. 0 if the log is not rejected."""
    judgement = spec_model.check(program, log, 0)
    return (judgement.line or 1) if judgement.verdict in ("fail", "late") else 0


class RulesInDoubt:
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
        rules = self._open & {each.rule for each in _possible_in(program)}
        self._searches.update(rules)
        # Among very many failures, a rule that they could touch is in doubt with no further search.
        unsearched = {rule for rule in rules if self._searches[rule] > _SEARCHES_FOR_A_RULE}
        # A rule that could only have shown on earlier lines, which were right, is not the cause.
        exercised = rules_exercised(program, rules - unsearched, result.line or 1)
        result.suspects = sorted(unsearched.union(exercised))
        self._open = self._open.difference(result.suspects)


def note_exercised_rules(
    run: TargetRun,
    scenarios: Mapping[str, Scenario],
    slack: float | None,
    harness_rules: Collection[str],
) -> None:
    """Find a passing result for each rule that is neither failed nor in doubt, and note it there.

    Each try costs the oracle several searches, so the likeliest scenarios are tried first.
    """
    doubts = RulesInDoubt([*harness_rules, *by_rule(run)])
    uses = Counter(departure.name for result in run.results for departure in result.diagnosis)
    for result in run.results:
        # A departure that fits one log alone may do so by chance.
        counts = [uses[departure.name] for departure in result.diagnosis]
        explained = bool(counts) and (bool(result.known) or min(counts) > 1)
        doubts.note(scenarios[result.name].program, result, explained)
    passed = [result for result in run.results if result.verdict == "pass"]
    wanted = {each.name for each in run.rules} - by_rule(run).keys() - set(harness_rules)
    for rule in sorted(wanted):
        for result in sorted(passed, key=lambda each: -likeness(scenarios[each.name], rule)):
            if _catches_a_departure(scenarios[result.name].program, rule, slack):
                result.rules = [*result.rules, rule]
                break


def _catches_a_departure(program: Program, rule: str, slack: float | None) -> bool:
    if not rules_exercised(program, [rule]):
        return False
    # That answer is for a virtual clock. A real one's slack hides some faults, such as no clamp.
    return slack == 0 or any(
        spec_model.check(program, log, slack, limits=THOROUGH).verdict in ("fail", "late")
        for departure in CATALOGUE.values()
        if departure.rule == rule
        for log in spec_model.orders(
            program, limit=4, limits=THOROUGH, overrides=departure.overrides
        ).orders
    )


def likeness(scenario: Scenario, rule: str, departure: Departure | None = None) -> float:
    """A guess at whether the scenario tests a rule or, more exactly, one departure from it."""
    links, words = _links_and_words(rule, departure)
    named = _words(f"{scenario.name} {scenario.title}")
    return 2 * len(links.intersection(scenario.spec)) + len(words & named) - len(named) / 100


@cache
def _links_and_words(rule: str, only: Departure | None) -> tuple[frozenset[str], frozenset[str]]:
    departures = [only] if only else [each for each in CATALOGUE.values() if each.rule == rule]
    links = frozenset({RULES[rule].url, *(each.url for each in departures)})
    texts = [rule, *(each.name for each in departures), only.text if only else ""]
    return links, _words(" ".join(texts))


@cache
def _words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[a-z]{4,}", text.lower()))
