"""One fault fails many scenarios. Alone, each log has several explanations; together, few."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict

import spec_model
from conformance.departures import CATALOGUE, Departure
from conformance.scenario import Scenario
from conformance.suite.judge import describe
from reports.results import NamedRule, Result, TargetRun
from spec_model.limits import Limits
from spec_model.program import Program

_SAMPLE = 12
_QUICK = Limits(schedules=50, tasks=20_000, microtasks=200_000)


def name_common_causes(
    run: TargetRun, scenarios: Mapping[str, Scenario], slack: float | None
) -> None:
    """Give new failures the departure that best explains most of them, and so on with the rest.

    What a browser does, and what is excused, keeps its diagnosis.
    """
    failures = [
        (result, scenarios[result.name].program)
        for result in run.results
        if result.diagnosis and not result.known
        if not any(departure.browsers for departure in result.diagnosis)
    ]
    rules = Counter(result.rules[0] for result, _ in failures)
    for rule, _ in rules.most_common():
        own = [(result, program) for result, program in failures if result.rules[0] == rule]
        if len(own) < 2:
            continue
        sample = own[:: math.ceil(len(own) / _SAMPLE)]
        rivals = [each for each in CATALOGUE.values() if each.rule == rule and not each.browsers]
        best = max(rivals, key=lambda each: _fit(each, sample, slack))
        rest = []
        for result, program in failures:
            if _explains(best, result, program, slack):
                result.diagnosis, result.rules = [describe(best.name)], [rule]
                result.rule = NamedRule(**asdict(spec_model.RULES[rule]))
            else:
                rest.append((result, program))
        failures = rest


def _explains(departure: Departure, result: Result, program: Program, slack: float | None) -> bool:
    overrides = departure.overrides
    return (
        spec_model.agreement(program, result.log, slack, limits=_QUICK, overrides=overrides)
        == math.inf
    )


def _fit(
    departure: Departure, failures: list[tuple[Result, Program]], slack: float | None
) -> tuple[int, int]:
    """How many logs it explains, and then how few others it would have explained as well."""
    explained = [each for result, each in failures if _explains(departure, result, each, slack)]
    answers = [
        spec_model.orders(each, limits=_QUICK, overrides=departure.overrides) for each in explained
    ]
    return len(explained), -sum(len(answer.orders) for answer in answers)
