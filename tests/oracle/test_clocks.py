"""The parts that keep time, one by one."""

import math
import random

import pytest

from spec_model import Program, check, orders, profile
from spec_model.html.timers import started_earlier_and_is_no_longer
from spec_model.moment import ORIGIN
from spec_model.oracle.html.clock import WindowClock
from spec_model.oracle.html.entry import Entry
from spec_model.oracle.html.timeouts import Timeouts, unblocked
from spec_model.oracle.open_delays import OpenDelay
from spec_model.oracle.timeline import Timeline, earlier, no_later
from spec_model.user_agent import TimedWait

LOG = "const log = console.log;"


def state(clock=10, queued=(), others=0, **timers):
    waits = [{"kind": "timer", "label": label, "due": due} for label, due in timers.items()]
    waits += [{"kind": "network"}] * others
    return {"loop": "window", "clock": clock, "queues": {"a": queued}, "parallel": waits}


@pytest.mark.parametrize(
    ("due", "delays", "later", "matters"),
    [
        (30, [20], {"others": 1}, True),
        (30, [20], {"queued": ["task"]}, True),
        (30, [20], {}, False),
        (30, [19.5], {"others": 1}, False),
        (30, [10, 10], {"others": 1}, True),
        (10, [math.inf], {"others": 1}, False),
        (30, [20], {"new": 29}, True),
        (30, [20], {"new": 30}, False),
        (30, [math.inf], {"new": 99}, True),
    ],
)
def test_a_delay_matters_if_it_may_outlast_a_timer_that_has_a_rival(due, delays, later, matters):
    delay = OpenDelay()
    for milliseconds in delays:
        delay.passes(state(old=due), milliseconds)
    assert delay.matters(state(old=due, **later)) is matters


def test_work_that_may_outlast_a_timer_leaves_the_list_incomplete():
    script = (
        LOG + "setTimeout(log, 20, 'a'); for (let i = 0; i < 1e9; i++); setTimeout(log, 0, 'b');"
    )
    script += "$loop.queueTask('x', () => {})"
    assert orders(script).reason == "Its work may take long enough for a timer to fall due."
    assert orders(script, math.inf).complete


def test_a_question_leaves_no_bound_behind():
    timeline = Timeline(lambda steps: None)
    first = timeline.new([ORIGIN])
    second = timeline.new([ORIGIN])
    assert timeline.allows([earlier(first, second)])
    timeline.new([first])
    timeline.require([earlier(ORIGIN, first)])
    assert timeline.value(second) == 0


def test_a_new_moment_lies_between_its_limits():
    timeline = Timeline(lambda steps: None)
    first = timeline.new([ORIGIN.plus(2)], ORIGIN.plus(5))
    second = timeline.new([first.plus(1), ORIGIN], first.plus(3)).plus(10)
    assert (timeline.least(second), timeline.most(second)) == (13, 18)
    assert (timeline.least(ORIGIN), timeline.most(ORIGIN), timeline.value(second)) == (0, 0, 13)
    assert timeline.most(timeline.new([first])) == math.inf
    assert timeline.prefer([earlier(ORIGIN.plus(4), first)]) and timeline.value(first) == 5
    assert timeline.allows([no_later(first, ORIGIN.plus(2))])
    with pytest.raises(AssertionError, match=r"^The schedule contradicts itself$"):
        timeline.require([earlier(first, ORIGIN.plus(2))])


def span(clock):
    """The least and the most whole milliseconds that it may be."""
    times = {ms: ORIGIN.plus(1000 * ms) for ms in range(30)}
    return (
        min(ms for ms, time in times.items() if clock.allows(clock.now, [time], 0)),
        max(ms for ms, time in times.items() if clock.allows(time, [clock.now], 0)),
    )


def test_a_windows_clock_never_goes_back():
    clock = WindowClock(lambda steps: None)
    five, nine, twenty = map(clock.after, (5, 9, 20))
    clock.wait_any_time([nine, twenty], 1)
    assert span(clock) == (0, 10)
    before = clock.now
    clock.wait_until(five)
    assert span(clock) == (5, 10) and clock.allows(before, [ORIGIN], 0)
    clock.require(clock.now, [five], 2)
    assert span(clock) == (5, 7)
    clock.wait_until(twenty)
    clock.wait_until(nine)
    assert span(clock) == (20, 20)
    clock.wait_any_time([nine], 1)
    assert span(clock) == (20, 20)


@pytest.mark.parametrize("seed", range(12))
def test_the_timers_that_may_go_next_are_those_that_wait_for_no_other(seed):
    choices, timeouts, pending = random.Random(seed), Timeouts(), {}
    for serial in range(60):
        if pending and choices.random() < 0.45:
            timeouts.remove(wait := choices.choice([*pending]))
            timeouts.remove(wait)
            del pending[wait]
        else:
            wait = TimedWait("timer", choices.choice("ab"), choices.randrange(6))
            wait.started, wait.waits_for = serial, started_earlier_and_is_no_longer
            entry = pending[wait] = Entry(None, "timer", serial, 0)
            entry.wait, entry.due = wait, ORIGIN.plus(serial // 9 + wait.milliseconds)
            timeouts.add(wait, entry)
        free = [e for w, e in pending.items() if not any(w.waits_for(w, x) for x in pending)]
        leaders = [*timeouts.leaders(lambda entry: True)]
        assert [*unblocked(leaders)] == free
        lanes = {(wait.ordering_identifier, wait.milliseconds) for wait in pending}
        assert len(leaders) == timeouts.leader_count == len(lanes)
        assert timeouts.earliest() == sorted(pending.values(), key=lambda entry: entry.due)[:1]


@pytest.mark.parametrize(
    ("script", "log"),
    [
        ("setTimeout(log, 6, 'b'); fetch('/').then(() => log('a')); setTimeout(log, 4, 0)", "0ab"),
        (
            "setTimeout(log, 17, 'b'); requestAnimationFrame(() => log('a'));"
            "setTimeout(log, 16, 0)",
            "0ab",
        ),
        (
            "requestIdleCallback(() => log('b')); setTimeout(log, 0, 'a'); setTimeout(log, 1, 'c')",
            "abc",
        ),
        ("setTimeout(log, 0, 'a'); $loop.queueTask('x', () => log('b'))", "ab"),
        ("$loop.queueTask('x', () => log('a')); setTimeout(log, 0, 'b')", "ab"),
        ("onclick = () => log('b'); setTimeout(log, 999, 'a'); setTimeout(log, 1001, 'c')", "abc"),
        ("onload = () => log('a'); setTimeout(log, 1, 'b')", "ab"),
        ("fetch('/').then(() => setTimeout(log, 9, 'b')); setTimeout(log, 12, 'a')", "ab"),
    ],
)
def test_the_usual_order_is_that_of_a_quiet_machine(script, log):
    program = Program(LOG + script, "<b></b>", ("b",) * ("onclick" in script), network="fixed")
    assert orders(program, limit=1).orders == [[*log]]


@pytest.mark.parametrize(
    ("chain", "drift"),
    [
        ("$loop.queueTask('x', go)", 0.25),
        ("setTimeout(go, 9)", 1),
    ],
)
def test_each_task_adds_to_the_slack_of_a_real_clock(chain, drift):
    """The slack starts at 10 ms."""

    def verdict(gap):
        race = f"setTimeout(log, {gap + 4}, 'slow'), setTimeout(log, 4, 'quick')"
        script = f"{LOG} let n = 20; const go = () => n-- ? {chain} : ({race}); go()"
        return check(script, ["slow", "quick"]).verdict

    assert [verdict(10 + 20 * drift + more) for more in (0, 2)] == ["pass", "late"]


def test_nested_timers_may_be_clamped_sooner_than_the_text_says():
    def verdict(gap):
        race = f"setTimeout(log, {gap}, 'slow'), setTimeout(log, 0, 'quick')"
        script = f"{LOG} let n = 5; const go = () => n-- ? setTimeout(go, 1) : ({race}); go()"
        return check(script, ["slow", "quick"]).verdict

    assert [verdict(gap) for gap in (10 + 4 + 4, 10 + 4 + 5)] == ["pass", "late"]


def test_a_busy_wait_adds_to_the_slack():
    script = LOG + "for (const end = Date.now() + 30; Date.now() < end; );"
    script += "setTimeout(log, %d, 'slow'); setTimeout(log, 0, 'quick')"
    assert [check(script % gap, ["slow", "quick"]).verdict for gap in (40, 45)] == ["pass", "late"]


@pytest.mark.parametrize("host", ["html", "node"])
def test_time_creeps_only_after_many_readings_in_one_task(host):
    def creeps(readings, tasks=1):
        read = f"setTimeout(() => {{ for (let i = 0; i < {readings}; i++) Date.now(); }});"
        return "clock-creep" in profile(read * tasks, host=host).features

    assert [creeps(256), creeps(200, tasks=2), creeps(260)] == [False, False, True]


@pytest.mark.parametrize(
    ("host", "again"), [("html", "$loop.queueTask('x', f)"), ("node", "setImmediate(f)")]
)
@pytest.mark.parametrize(
    ("other", "turns", "creeps"),
    [
        ("setTimeout(Object, 99)", 9, True),
        ("setTimeout(Object, 99)", 3, False),
        ("Date.now()", 9, True),
        ("", 9, False),
    ],
)
def test_time_creeps_under_polling_that_something_can_time(
    monkeypatch, host, again, other, turns, creeps
):
    for module in ("html.user_agent", "node.machine"):
        monkeypatch.setattr(f"spec_model.oracle.{module}.FREE_SPINS", 5)
    found = orders(f"{other}; let n = {turns}; (function f() {{ if (n--) {again}; }})()", host=host)
    reason = "The program depends on how fast the machine polls, which no standard fixes."
    assert found.reason == reason * creeps


@pytest.mark.parametrize(
    ("host", "again"),
    [
        ("html", "setTimeout(f, 1)"),
        ("html", "requestAnimationFrame(f)"),
        ("node", "setTimeout(f, 1)"),
        ("node", "require('fs').readFile('a', f)"),
    ],
)
def test_a_loop_that_waits_is_not_polling(monkeypatch, host, again):
    for module in ("html.user_agent", "node.machine"):
        monkeypatch.setattr(f"spec_model.oracle.{module}.FREE_SPINS", 5)
    script = f"Date.now(); let n = 9; (function f() {{ if (n--) {again}; }})()"
    assert "clock-creep" not in profile(script, host=host).features
