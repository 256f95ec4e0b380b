"""Which departures a run's diagnosis names, and which it must not."""

import itertools
import time
from pathlib import Path

import pytest
from command_line import LOOPS
from departed_model import DepartedModel

from conformance import scenario
from conformance.departures import CATALOGUE
from conformance.diagnosis import effort
from conformance.diagnosis.diagnoser import Evidence, diagnose
from conformance.diagnosis.evidence import TargetLog
from conformance.diagnosis.search import called, explain
from conformance.diagnosis.unnamed import common_rules
from conformance.suite import runner
from conformance.suite.inquiry import Inquiry
from conformance.suite.judge import Settings, judge
from conformance.suite.known import KnownFailures
from conformance.targets import registry
from reports.causes import groups_of
from spec_model import Program, check, profile

ONE_FAULT = Path(__file__).parents[1] / "long" / "one_fault_loops.py"
TWO = "for (const name of 'ab') queueMicrotask(() => console.log(name));"
CAUSE = "newest-microtask-first"


def printed(script, log, slack=0):
    judgement = check(script, log.split(), slack)
    rule = judgement.rule and judgement.rule.name
    keys = {"wrong_line": judgement.line, "broken_rule": rule}
    return TargetLog(Program(script), tuple(log.split()), slack, profile(script).features, **keys)


def named(*logs, **keys):
    failures = [log for log in logs if log.broken_rule]
    found = diagnose(Evidence(failures, [log for log in logs if not log.broken_rule], **keys))
    return {each.name for departures in found.values() for each in departures}


def test_a_pass_rules_a_departure_out_unless_it_is_intermittent():
    logs = printed(TWO, "b a"), printed(TWO.replace("ab", "cd"), "c d")
    assert named(logs[0]) == {CAUSE}
    assert named(*logs) == set()
    assert named(*logs, intermittent=frozenset({CAUSE})) == {CAUSE}


def test_a_pass_rules_out_even_what_the_known_failures_name():
    failure, passed = printed(TWO, "b a"), printed(TWO.replace("ab", "cd"), "c d")
    keys = {"leads": {failure: frozenset({CAUSE})}, "vouched_for": frozenset({CAUSE})}
    assert (named(failure, **keys), named(failure, passed, **keys)) == ({CAUSE}, set())


def test_a_pages_proven_leads_are_named_with_no_search(monkeypatch):
    names = {"deferred-modules-run-in-a-microtask", "inline-module-gets-a-load-event"}
    markup = """<script type=module onload="console.log('load')">
      queueMicrotask(() => console.log("microtask"))</script>"""
    program = Program(markup, page=True)
    log = TargetLog(program, ("load", "microtask"), 0, profile(program).features, broken_rule="a")
    keys = {"leads": {log: frozenset(names)}, "vouched_for": frozenset(names)}
    assert named(log, **keys) == names
    monkeypatch.setattr("conformance.diagnosis.diagnoser.explain", None)
    assert named(log, **keys, leads_are_proven=True) == names


def test_a_quick_search_of_a_page_stops_when_its_work_is_spent(monkeypatch):
    program = scenario.load(
        scenario.SHIPPED / "modules/await-does-not-hold-up-a-sibling.toml"
    ).program
    lines = ("slow starts", "slow ends", "plain", "entry")
    log = TargetLog(program, lines, 0, profile(program).features)
    assert explain(log, CATALOGUE.values(), quick=True)
    monkeypatch.setattr("conformance.diagnosis.search.QUICK_WORK", 0)
    assert not explain(log, CATALOGUE.values(), quick=True)
    assert explain(log, CATALOGUE.values())


def test_one_departure_can_hide_another_from_a_pass():
    hidden = ["timers-run-in-one-go", "no-nesting-clamp"]
    names = ["timers/interval-level-after-a-microtask", "basics/then-between-two-timers"]
    found = causes(DepartedModel(*hidden), *names, "timers/clamp-holds-at-deeper-levels")
    assert sorted(found) == sorted(hidden)


def test_no_departure_is_named_from_a_rule_that_the_harness_keeps():
    assert named(printed(TWO, "b a"), harness_rules=frozenset({CATALOGUE[CAUSE].rule})) == set()


def test_what_fits_one_of_many_like_failures_is_taken_for_chance():
    three = [
        printed(TWO.replace("ab", abc), f"{abc[1]} {abc[2]} {abc[0]}") for abc in ("cde", "fgh")
    ]
    assert named(printed(TWO, "b a"), *three) == set()


def test_searches_in_vain_end_when_the_budget_does(monkeypatch):
    logs = printed("console.log(1)", "x"), printed(TWO, "b a")
    assert named(*logs) == {CAUSE}
    monkeypatch.setattr(effort, "IN_VAIN", 1)
    assert named(*logs) == set()


def test_a_slow_machine_gives_the_same_diagnosis(monkeypatch):
    log = printed(TWO.replace("ab", "yz"), "z y")
    monkeypatch.setattr(time, "process_time", itertools.count(step=60).__next__)
    assert named(log) == {CAUSE}


def test_what_only_a_long_search_confirms_has_no_needless_departure():
    class Elusive(TargetLog):
        def agreement(self, departures, limits):
            names = {each.name for each in departures}
            return float("inf") if limits is effort.LONG and CAUSE in names else len(names)

    log = Elusive(Program(TWO), (), 0, frozenset())
    assert [each.name for each in explain(log, called([CAUSE, "newest-task-first"]))] == [CAUSE]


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
    assert named(printed(script, log)) == names


def test_a_pass_says_nothing_against_a_departure_that_only_may_show():
    logs = printed(INTERVAL, "tick tick timeout"), printed(INTERVAL + " ", "tick timeout tick")
    assert named(*logs) == {"interval-rearms-early"}


def results_of(target, *names, settings=None):
    settings = settings or Settings()
    scenarios = [scenario.load(scenario.locate(Path(name))) for name in names]
    cases = [(each, judge(target, each, settings)) for each in scenarios]
    return Inquiry.on(target, settings).diagnosed(cases)


def causes(target, *names):
    return [group.title for group in groups_of(results_of(target, *names))]


NESTED = "microtask-checkpoint/nested-microtask-joins-the-checkpoint"
CHAIN = "microtask-checkpoint/long-chain-holds-back-timers"


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        ("checkpoint-drains-a-snapshot", NESTED),
        ("one-microtask-per-task", NESTED),
        ("no-nesting-clamp", "timers/clamp-starts-with-the-seventh-timer"),
        ("clamp-from-the-eleventh-timer", "timers/clamp-starts-with-the-seventh-timer"),
    ],
)
def test_an_experiment_tells_apart_two_that_fit_alike(fault, name):
    assert causes(DepartedModel(fault), name) == [fault]


@pytest.mark.parametrize(
    ("loop", "name", "cause"),
    [
        (f"{ONE_FAULT}:DrainsWhenIdle", NESTED, "no-checkpoint-after-task"),
        (f"{ONE_FAULT}:ForgetsTheCheckpoint", NESTED, "no-checkpoint-after-task"),
        (f"{ONE_FAULT}:OneAtATime", CHAIN, "one-microtask-per-task"),
        (f"{ONE_FAULT}:NoMicrotaskQueue", NESTED, "microtasks-are-tasks"),
        (f"{ONE_FAULT}:ThreeMicrotasks", CHAIN, "breaks the rule microtasks-before-tasks"),
        (f"{LOOPS}:MicrotasksAtOnce", NESTED, "microtasks-run-at-once"),
        (f"{LOOPS}:TasksAtOnce", NESTED, "breaks the rule run-to-completion"),
    ],
    ids=lambda text: text.rpartition(":")[2].rpartition("/")[2],
)
def test_a_bare_loop_is_told_its_own_fault_or_none(loop, name, cause):
    with runner.started(registry.resolve(loop)) as target:
        assert causes(target, name) == [cause]


def test_what_browsers_do_is_not_named_for_a_log_that_only_looks_like_it():
    target = DepartedModel("no-checkpoint-after-callback")
    [result] = results_of(target, "running-script/cleanup-precedes-the-rest-of-the-task")
    assert (result.known, result.known_departures) == ("browsers", ["interval-rearms-early"])
    assert [each.name for each in result.diagnosis] == ["no-checkpoint-after-callback"]


def test_the_name_that_a_bare_loop_is_told_also_excuses_it():
    settings = Settings(KnownFailures(("no-checkpoint-after-task",)))
    with runner.started(registry.resolve(f"{ONE_FAULT}:ForgetsTheCheckpoint")) as target:
        [result] = results_of(target, NESTED, settings=settings)
    assert (result.known, result.without_clean_up) == ("listed", True)


def test_unexplained_failures_of_a_loop_go_together_if_they_ask_the_same_of_it():
    def failure(script, rule, *features):
        return TargetLog(Program(script), (), 0, frozenset(features), broken_rule=rule)

    logs = [
        failure("1", "promise-ticks", "promises"),
        failure("12", "every-task-runs", "queueMicrotask"),
        failure("123", "timer-order", "timers", "async"),
        failure("1234", "animation-frames", "animation-frames"),
    ]
    rules = common_rules(logs, harness_rules={"promise-ticks"})
    assert [rules[log] for log in logs] == [*["every-task-runs"] * 3, "animation-frames"]
