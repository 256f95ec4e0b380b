"""The search for diagnoses is bounded over a run, and excuses do not depend on it."""

import itertools
import time
from collections import Counter

from conformance.diagnosis import questions
from conformance.diagnosis.allowance import Allowance
from spec_model.program import Program

TWO = questions.hashable(
    Program("for (const name of 'ab') queueMicrotask(() => console.log(name));")
)
CAUSE = "newest-microtask-first"


def causes(allowance, likely=()):
    found = allowance.diagnose(TWO, ("b", "a"), 0, None, frozenset(likely), frozenset())
    return [each.name for each in found]


def test_when_it_is_spent_only_known_departures_are_tried():
    assert causes(Allowance(left=0)) == []
    assert causes(Allowance(left=0), likely=[CAUSE]) == [CAUSE]


def test_what_was_found_before_it_was_spent_is_still_tried():
    allowance = Allowance()
    assert causes(allowance) == [CAUSE]
    allowance.left = 0
    assert causes(allowance) == [CAUSE]


def test_a_slow_machine_gives_the_same_diagnosis(monkeypatch):
    questions.diagnose.cache_clear()
    monkeypatch.setattr(time, "process_time", itertools.count(step=60).__next__)
    allowance = Allowance()
    assert causes(allowance) == [CAUSE]
    assert 0 < allowance.left < Allowance().left


def test_searches_in_vain_use_it_up():
    allowance = Allowance()
    for _ in range(3):
        assert allowance.diagnose(TWO, ("x",), 0, None, frozenset(), frozenset()) == []
    assert causes(allowance) == []


def test_a_long_program_is_not_tried_against_sets_of_departures(monkeypatch):
    monkeypatch.delattr(questions, "diagnose")
    script = f"{TWO.script} for (let n = 0; n < 200; n++) queueMicrotask(() => {{}});"
    allowance = Allowance(found=Counter([CAUSE]))
    program = questions.hashable(Program(script))
    (found,) = allowance.diagnose(program, ("b", "a"), 0, None, frozenset(), frozenset())
    assert found.name == CAUSE
