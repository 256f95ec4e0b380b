"""Which departures a diagnosis names, and how a run's budget bounds the search for them."""

import itertools
import time
from collections import Counter

import pytest

from conformance.departures import CATALOGUE
from conformance.diagnosis import search
from conformance.diagnosis.diagnoser import Diagnoser
from conformance.diagnosis.effort import LONG, SearchBudget
from conformance.diagnosis.search import TargetLog
from spec_model.program import Program

TWO = "for (const name of 'ab') queueMicrotask(() => console.log(name));"
CAUSE = "newest-microtask-first"


def causes(diagnoser, effort="quick", script=TWO, log="b a", **keys):
    printed = TargetLog(Program(script), tuple(log.split()), 0)
    return [each.name for each in diagnoser.diagnose(printed, effort, **keys).departures]


def test_when_the_budget_is_spent_only_likely_departures_are_tried():
    assert causes(Diagnoser(SearchBudget(0))) == []
    assert causes(Diagnoser(SearchBudget(0)), likely=frozenset({CAUSE})) == [CAUSE]


def test_what_was_found_before_it_was_spent_is_still_tried():
    diagnoser = Diagnoser(SearchBudget())
    assert causes(diagnoser) == [CAUSE]
    diagnoser.budget.left = 0
    assert causes(diagnoser) == [CAUSE]


def test_a_slow_machine_gives_the_same_diagnosis(monkeypatch):
    search.explain.cache_clear()
    monkeypatch.setattr(time, "process_time", itertools.count(step=60).__next__)
    budget = SearchBudget()
    assert causes(Diagnoser(budget)) == [CAUSE]
    assert 0 < budget.left < SearchBudget().left


def test_searches_in_vain_use_it_up():
    diagnoser = Diagnoser(SearchBudget())
    for _ in range(3):
        assert causes(diagnoser, log="x") == []
    assert causes(diagnoser) == []


def test_a_long_program_is_tried_against_one_departure_at_a_time():
    script = f"{TWO} for (let n = 0; n < 200; n++) queueMicrotask(() => {{}});"
    budget = SearchBudget()
    assert causes(Diagnoser(budget, Counter([CAUSE])), script=script) == [CAUSE]
    assert budget.left == SearchBudget().left - 1


def test_with_the_least_effort_only_what_the_run_has_found_is_tried():
    diagnoser = Diagnoser()
    assert causes(diagnoser, "known") == []
    assert causes(diagnoser, "thorough") == [CAUSE]
    assert causes(diagnoser, "known") == [CAUSE]


def test_no_departure_is_named_from_a_rule_that_the_harness_keeps():
    keys = {"likely": frozenset({CAUSE}), "harness_rules": frozenset({CATALOGUE[CAUSE].rule})}
    assert CAUSE not in causes(Diagnoser(), **keys)


def test_what_only_a_long_search_confirms_has_no_needless_departure():
    needless = "one-microtask-per-task"

    class Elusive(TargetLog):
        def agreement(self, departures, limits):
            names = {each.name for each in departures}
            return float("inf") if limits is LONG and CAUSE in names else len(names)

    found = search.explain(Elusive(Program(TWO), (), 0), frozenset({CAUSE, needless}))
    assert [each.name for each in found] == [CAUSE]


INTERVAL = """
let ticks = 0;
const id = setInterval(() => {
  console.log('tick');
  if (ticks++) clearInterval(id);
  else setTimeout(() => console.log('timeout'), 10);
}, 10);
"""
AWAIT = """
(async () => { await Promise.resolve(); console.log('resumed'); })();
Promise.resolve().then(() => console.log('1'))
  .then(() => console.log('2')).then(() => console.log('3'));
"""


@pytest.mark.parametrize(
    ("script", "log", "names"),
    [
        (INTERVAL, "tick tick timeout", {"interval-rearms-early"}),
        (AWAIT, "1 2 resumed 3", {"await-takes-three-ticks"}),
        (
            AWAIT + INTERVAL,
            "1 2 resumed 3 tick tick timeout",
            {"await-takes-three-ticks", "interval-rearms-early"},
        ),
        (AWAIT, "3 2 1 resumed", set()),
    ],
)
def test_a_diagnosis_names_just_what_explains_the_log(script, log, names):
    assert set(causes(Diagnoser(), "thorough", script, log)) == names
