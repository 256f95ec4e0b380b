"""What `before` and `guarantees` answer."""

import math
from itertools import combinations

import pytest

from spec_model import Limits, Orders, Program, before, guarantees, orders
from spec_model.answers import Precedence

LOG = "const log = console.log, task = (queue, line) => $loop.queueTask(queue, () => log(line));"
RACE = LOG + "log('s'); task(1, 'a'); task(2, 'b'); task(1, 'c');"
TIMERS = LOG + "setTimeout(log, 50, 'b'); setTimeout(log, 1, 'a');"


def test_a_race_has_a_log_for_each_way():
    found = before(RACE, "b", "a")
    assert (found.answer, found.reason) == ("sometimes", "The standard leaves their order open.")
    assert [log.index("b") < log.index("a") for log in found.orders] == [True, False]


@pytest.mark.parametrize(("lines", "answer"), [("ac", "always"), ("ca", "never")])
def test_a_fixed_order_has_one_log_and_a_rule(lines, answer):
    found = before(RACE, *lines)
    assert (found.answer, len(found.orders), found.rule.name) == (answer, 1, "source-order")
    assert found.reason.index('"a"') < found.reason.index('"c"')


@pytest.mark.parametrize(("host", "rule"), [("html", "timer-delay"), ("node", "node-timer-delay")])
def test_an_order_that_only_the_delays_fix(host, rule):
    found = before(TIMERS, "a", "b", host=host)
    assert (found.answer, found.rule.name) == ("always", rule)
    assert found.reason == 'Only a timer that fires well after it is due puts "b" first.'
    assert before(TIMERS, "a", "b", math.inf, host=host).answer == "sometimes"


@pytest.mark.parametrize(
    ("script", "host", "rule"),
    [
        ("setTimeout(log, 1, 'a'); setTimeout(log, 1, 'b')", "html", "timer-order"),
        ("setImmediate(log, 'a'); setImmediate(log, 'b')", "node", "node-immediates"),
        ("log('x'); setImmediate(log, 'a'); setImmediate(log, 'b')", "node", "node-immediates"),
        ("queueMicrotask(() => log('b')); process.nextTick(log, 'a')", "node", "node-ticks"),
    ],
)
def test_the_rule_that_forces_it(script, host, rule):
    assert before(LOG + script, "a", "b", host=host).rule.name == rule


def test_the_rule_is_found_in_a_schedule_that_is_not_the_usual():
    script = "let late; setTimeout(() => late || (task(1, 'a'), task(1, 'b')), 50);"
    script += "setTimeout(() => (late = true), 1);"
    assert before(LOG + script, "a", "b", 50).rule.name == "source-order"


def test_lines_that_never_meet():
    assert before(RACE, "a", "x") == Precedence(None, [], 'No order prints the line "x".')
    script = "let n = 0; for (const s of 'ab') $loop.queueTask(s, () => n++ || console.log(s))"
    assert before(script, "a", "b") == Precedence(None, [], "No order prints both lines.")
    with pytest.raises(ValueError, match=r"^the two lines must differ$"):
        before(RACE, "a", "a")


def test_one_way_is_no_answer_unless_the_search_is_whole():
    steered = "if (Math.random() < 2 * Math.random()) {}"
    found = before(RACE + steered, "a", "c")
    assert (found.answer, found.orders, found.verdict) == (None, [], "undecided")
    assert "random" in found.reason
    assert before(RACE + steered, "a", "b").answer == "sometimes"
    assert before("localStorage.clear()", "a", "b").verdict == "unsupported"


@pytest.mark.parametrize("trouble", ["localStorage.clear()", "Math.random() < 0.5 && 0"])
def test_trouble_beyond_the_slack_does_not_hide_the_answer(trouble):
    script = f"let late; setTimeout(() => late || ({trouble}), 50);"
    assert before(RACE + script + "setTimeout(() => (late = true))", "a", "c").answer == "always"


def test_the_order_of_other_lines_is_not_tried(monkeypatch):
    monkeypatch.setattr("spec_model.oracle.search._FEW_SCHEDULES", 6)
    script = RACE + "for (const line of 'defg') task(line, line)"
    assert before(script, "a", "c", limits=Limits(schedules=20)).answer == "always"


def test_two_ways_are_an_answer_though_the_search_gives_out():
    script = LOG + "for (const line of 'cdeab') task(line, line)"
    assert before(script, "a", "b", limits=Limits(schedules=3)).answer == "sometimes"


def test_guarantees_of_a_whole_list():
    found = guarantees(RACE, orders(RACE), limits=Limits(schedules=0))
    assert found.always == [("s", "a"), ("s", "b"), ("a", "c")]
    assert (found.races, found.complete) == ([("a", "b"), ("b", "c")], True)
    assert ["".join(log) for log in found.orders] == ["sabc", "sbac", "sacb"]


def test_guarantees_from_one_order():
    found = guarantees(RACE, orders(RACE, limit=1))
    assert found.always == [("s", "a"), ("s", "b"), ("a", "c")]
    assert (found.races, found.complete) == ([("a", "b"), ("b", "c")], True)


def test_a_race_that_chance_does_not_find_is_searched_for(monkeypatch):
    monkeypatch.setattr("spec_model.oracle.precedence._RANDOM_RUNS", 0)
    found = guarantees(RACE, orders(RACE, limit=1))
    assert (found.races, found.complete) == ([("a", "b"), ("b", "c")], True)
    assert len(found.orders) == 3


def test_chance_finds_races_that_the_search_has_no_time_for(monkeypatch):
    monkeypatch.setattr("spec_model.oracle.precedence._RANDOM_RUNS", 12)
    script = LOG + "for (const line of 'abcd') task(line, line)"
    found = guarantees(script, orders(script, limit=1), limits=Limits(schedules=12))
    assert found.races == list(combinations("abcd", 2))


@pytest.mark.parametrize(("slack", "always"), [(0, [("a", "b")]), (math.inf, [])])
def test_guarantees_depend_on_the_slack(monkeypatch, slack, always):
    monkeypatch.setattr("spec_model.oracle.precedence._RANDOM_RUNS", 5)
    assert (
        guarantees(TIMERS.replace("50", "2"), Orders([["a", "b"]], False), slack).always == always
    )


def test_what_is_not_proven_is_not_guaranteed():
    found = guarantees(RACE, orders(RACE, limit=1), limits=Limits(schedules=0))
    assert (found.always, found.races, found.complete) == ([], [], False)


def test_guarantees_have_a_budget_of_their_own(monkeypatch):
    monkeypatch.setattr("spec_model.oracle.precedence._WORK_FOR_GUARANTEES", 1)
    assert not guarantees(RACE, orders(RACE, limit=1)).complete


def test_what_the_model_lacks_in_another_schedule_proves_nothing():
    script = LOG + "let late; $loop.queueTask(1, () => log((late = 'a')));"
    script += "$loop.queueTask(2, () => (late ? log('b') : localStorage.clear()))"
    found = guarantees(script, Orders([["a", "b"]], False))
    assert (found.always, found.complete) == ([], False)


def test_chance_gives_the_same_orders_each_time(monkeypatch):
    monkeypatch.setattr("spec_model.oracle.precedence._RANDOM_RUNS", 3)
    script, known = LOG + "for (const s of 'abcdef') task(s, s)", Orders([[*"abcdef"]], False)
    one, other = (guarantees(script, known, limits=Limits(schedules=3)) for _ in range(2))
    assert one == other


@pytest.mark.parametrize(("given", "ranked"), [("ab ac b", "ab b ac"), ("a ab b", "a b ab")])
def test_orders_that_differ_earliest_come_first(given, ranked):
    found = guarantees("", Orders([[*log] for log in given.split()], True))
    assert ["".join(log) for log in found.orders] == ranked.split()


def test_a_line_that_some_order_lacks_leaves_them_incomplete():
    found = guarantees("", Orders([["a", "x", "b", "a"], ["a", "b"]], True))
    assert (found.always, found.complete) == ([("a", "b")], False)


@pytest.mark.parametrize(
    ("script", "rule", "reason"),
    [
        (
            "setTimeout(log, 0, 'a'); setTimeout(() => fetch('/').then(() => log('b')))",
            "timer-order",
            'The 0 ms timer that prints "a" was set before the 0 ms timer that prints "b".',
        ),
        (
            "fetch('/').then(() => { log('a'); task(1, 'b'); })",
            "microtasks-before-tasks",
            "microtask",
        ),
        (
            "queueMicrotask(() => log('b')); log('a')",
            "run-to-completion",
            'the code that prints "a"',
        ),
        (
            "setTimeout(() => { queueMicrotask(() => log('b')); log('a'); })",
            "run-to-completion",
            'the code that prints "a"',
        ),
        (
            "queueMicrotask(() => log('a')); setTimeout(() => task(1, 'b'))",
            "microtasks-before-tasks",
            "microtask",
        ),
        (
            "Promise.all([fetch('/').then(() => log('a')), fetch('/')]).then(() => task(1, 'b'))",
            "cause-before-effect",
            '"b" is printed only after the task that prints "a".',
        ),
    ],
)
def test_the_rule_may_bind_what_leads_to_the_later_line(script, rule, reason):
    found = before(Program(LOG + script, network="fixed"), "a", "b")
    assert found.rule.name == rule and reason in found.reason
