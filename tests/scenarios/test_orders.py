"""The oracle against the orders that each shipped scenario reasons from the text."""

import math

import pytest

import spec_model
from conformance.scenario import load_all

SCENARIOS = load_all()


def each_scenario_with(key):
    chosen = [scenario for scenario in SCENARIOS if getattr(scenario, key)]
    return pytest.mark.parametrize("scenario", chosen, ids=lambda scenario: scenario.name)


def assert_verdict(scenario, log, slack, verdict):
    judgement = spec_model.check(scenario.program, log, slack)
    assert judgement.verdict == verdict, f"{log} at slack {slack}: {judgement.reason}"


@each_scenario_with("source")
def test_permitted_is_the_whole_set(scenario):
    answer = spec_model.orders(scenario.program)
    assert answer.complete, answer.reason
    assert sorted(answer.orders) == sorted(scenario.permitted)


@each_scenario_with("permitted")
def test_permitted_orders_pass_on_both_kinds_of_clock(scenario):
    for log in scenario.permitted:
        assert_verdict(scenario, log, 0, "pass")
        assert_verdict(scenario, log, None, "pass")


@each_scenario_with("late")
def test_late_orders_need_padding(scenario):
    for log in scenario.late:
        assert_verdict(scenario, log, 0, "late")
        assert_verdict(scenario, log, math.inf, "pass")


@each_scenario_with("forbidden")
def test_forbidden_orders_fail_at_any_slack(scenario):
    for log in scenario.forbidden:
        assert_verdict(scenario, log, 0, "fail")
        assert_verdict(scenario, log, math.inf, "fail")
