"""Node's clock and its timer lists, and the machine's plans on small programs."""

import math
import random
from types import SimpleNamespace

import pytest

from spec_model import Limits, Program, check, orders
from spec_model.moment import ORIGIN
from spec_model.oracle.node.clock import ListQueue, NodeClock, goes_first
from spec_model.oracle.node.machine import OracleMachine
from spec_model.oracle.run import FREE_READINGS, Run
from spec_model.oracle.timeline import Timeline, no_later


def new_clock(slack=0):
    def ignore(news):
        pass

    return NodeClock(SimpleNamespace(slack=lambda: slack, count_steps=ignore, uses=ignore))


def span(clock):
    """The least and the most that a reading can be now."""
    now, timeline = clock.read(), clock.timeline
    times = {ms: ORIGIN.plus(ms) for ms in range(40)}
    possible = [
        ms for ms, t in times.items() if timeline.allows([no_later(t, now), no_later(now, t)])
    ]
    return possible[0], possible[-1]


@pytest.mark.parametrize("slack", [0, 3])
def test_the_clock_is_at_most_a_millisecond_and_the_slack_past_its_anchor(slack):
    clock = new_clock(slack)
    assert span(clock) == (0, 1 + slack)
    clock.reach(ORIGIN.plus(10))
    assert (span(clock), clock.shown, clock.run.drift) == ((10, 11 + slack), 10, 0)
    clock.spin()
    assert not clock.timeline.allows([no_later(ORIGIN.plus(13 + slack), clock.latest)])
    assert (clock.run.horizon, clock.run.slack_mattered) == (11, True)
    assert (span(clock), clock.shown) == ((11, 12 + slack), 11)


def test_of_two_lists_that_may_tie_both_are_in_front():
    timeline = Timeline(lambda steps: None)
    queue, first = ListQueue(timeline), timeline.new([ORIGIN], ORIGIN.plus(1))
    lists = [
        SimpleNamespace(expiry=first.plus(1), id=2),
        SimpleNamespace(expiry=ORIGIN.plus(2), id=1),
    ]
    for each in lists:
        queue.add(each)
    assert queue.front() == lists[::-1]


def test_an_overdue_timer_fires_at_once():
    clock = new_clock()
    clock.reach(ORIGIN.plus(10))
    clock.reach(ORIGIN.plus(2))
    assert span(clock) == (10, 12)


def test_a_wait_for_a_read_ends_by_the_first_deadline():
    clock = new_clock()
    clock.wait([ORIGIN.plus(20), ORIGIN.plus(9)])
    assert span(clock) == (0, 10)
    clock.reach(ORIGIN.plus(20))
    clock.wait([ORIGIN.plus(9)])
    assert span(clock) == (20, 21)
    clock.wait([])
    assert span(clock) == (20, 39)


def test_a_busy_wait_may_be_a_millisecond_short():
    clock = new_clock()
    shown = [clock.show() for _ in range(FREE_READINGS + 20)]
    assert shown[FREE_READINGS - 1 :] == [0, 0, 0, 0, *[1] * 4, *[2] * 4, *[3] * 4, *[4] * 4, 5]
    assert span(clock) == (4, 6)


@pytest.mark.parametrize("seed", range(10))
def test_the_front_has_each_list_that_can_expire_first(seed):
    choices, timeline = random.Random(seed), Timeline(lambda steps: None)
    queue, lists, now = ListQueue(timeline), [], ORIGIN
    for id_ in choices.sample(range(8), 8):
        now = timeline.new([now], now.plus(choices.randrange(3)))
        lists.append(SimpleNamespace(expiry=now.plus(choices.randrange(5)), id=id_))
        queue.add(lists[-1])
    while lists:
        front = queue.front()
        can_be_first = [each for each in lists if timeline.allows(goes_first(each, lists))]
        assert [
            each for each in lists if each in front and timeline.allows(goes_first(each, front))
        ] == can_be_first
        assert queue.remove(gone := lists.pop(choices.randrange(len(lists))))
        assert not queue.remove(gone)


PRELUDE = """const log = console.log, fs = require('fs');
const t = (ms, line, f) => setTimeout(() => { log(line); f?.(); }, ms);
const i = (line, f) => setImmediate(() => { log(line); f?.(); });
const r = (line, f) => fs.readFile(__filename, () => { log(line); f?.(); });
const quick = (line, f) => fs.readFile('missing', () => { log(line); f?.(); });
const tick = (f) => process.nextTick(f);
const busy = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };
"""
PROGRAMS = [
    "t(1, 'a'); t(2, 'b'); t(1, 'c')",
    "t(1, 'a', () => i('i')); t(2, 'b'); t(1, 'c')",
    "t(1, 'a', () => tick(() => i('i'))); t(1, 'b'); t(2, 'c')",
    "t(2, 'a', () => tick(() => t(1, 'd'))); t(3, 'b'); t(2, 'c', () => i('i'))",
    "t(1, 'a', () => { t(1, 'b'); i('i'); })",
    "t(1, 'a', () => { t(1, 'b'); i('i'); busy(3); })",
    "t(2, 'a', () => tick(() => busy(3))); t(3, 'b', () => i('i')); t(4, 'c')",
    "t(1, 'a', () => { t(1, 'b', () => i('i')); busy(3); }); t(2, 'c', () => i('j'))",
    "t(2, 'a'); busy(2); t(2, 'b', () => i('i')); t(3, 'c')",
    "t(3, 'a'); t(1, 'b', () => { t(3, 'c', () => i('i')); t(2, 'd'); })",
    "t(2, 'a'); r('r', () => { t(1, 'b'); i('i'); })",
    "t(1, 'a', () => i('i')); quick('q'); t(2, 'b')",
    "t(1, 'a'); t(1, 'b'); quick('q', () => i('i')); quick('p')",
    "quick('q', () => quick('p')); r('r')",
    "t(5, 'a'); t(9, 'b'); quick('q', () => t(2, 'c'))",
    "t(5, 'a'); i('i').unref(); quick('q', () => t(2, 'c'))",
    "t(3, 'a'); i('i', () => i('j', () => t(1, 'b')).unref())",
    "t(1, 'a').unref(); t(2, 'b').unref()",
    "t(1, 'a'); t(2, 'b').unref()",
    "const a = t(2, 'a'); t(1, 'b', () => tick(() => a.refresh())); t(3, 'c')",
    "t(1, 'a', () => tick(() => b.refresh())); const b = t(1, 'b'); t(2, 'c')",
    "t(1, 'a', () => tick(() => clearTimeout(b))); const b = t(1, 'b'); t(2, 'c', () => i('i'))",
    "process.on('uncaughtException', log); t(1, 'a', () => tick(() => { throw 'e'; })); t(2, 'b')",
    "process.on('uncaughtException', log); quick('q');"
    "t(1, 'a', () => { tick(() => log('tick')); throw 'e'; })",
    "clearTimeout(t(2, 'a').unref()); t(3, 'b', () => i('i')); quick('q')",
    "clearTimeout(t(9, 'a').unref()); t(1, 'b', () => { i('i'); t(1, 'c'); })",
    "t(3, 'a', () => { t(1, 'b', () => { t(1, 'c'); tick(Object); }); t(2, 'd'); })",
    "t(1, 'a', () => { i('b'); i('c', () => i('d')); }); t(1, 'e', () => i('f'))",
    "t(2, 'a', () => { t(1, 'b'); i('c', () => { tick(Object); t(1, 'd'); }); });"
    "t(2, 'e', () => quick('f'))",
    "process.on('uncaughtException', log); r('r'); i('i', () => i('j'));"
    "quick('q', () => { tick(() => { throw 'e'; }); tick(() => log('tick')); })",
    "process.once('beforeExit', () => { t(1, 'a'); i('i'); })",
    "let n = 0; const v = setInterval(() => { log('v'); n++ && clearInterval(v); }, 1); t(2, 'a')",
]


@pytest.mark.parametrize("slack", [0, 1, math.inf])
@pytest.mark.parametrize("script", PROGRAMS)
def test_plans_give_the_orders_of_asking_every_question(script, slack, monkeypatch):
    program = Program(PRELUDE + script, host="node")
    planned = orders(program, slack)
    monkeypatch.setattr(OracleMachine, "plans", False)
    plain = orders(program, slack)
    assert planned.complete and plain.complete
    assert sorted(planned.orders) == sorted(plain.orders)


@pytest.mark.parametrize(
    ("script", "module", "log"),
    [
        ("t(1, 'a'); i('b')", False, "ab"),
        ("t(1, 'b'); i('a')", True, "ab"),
        ("t(1, 'a'); quick('b')", False, "ab"),
        ("t(5, 'b'); quick('a')", False, "ab"),
        ("t(2, 'a', () => { t(1, 'c'); i('b'); })", False, "abc"),
        ("quick('b'); i('a')", False, "ab"),
        ("t(1, 'a', () => { t(1, 'b'); quick('c'); })", False, "abc"),
        ("process.on('exit', (code) => log(code % 10)); await new Promise(() => {})", True, "3"),
    ],
)
def test_the_usual_order_is_that_of_a_quiet_machine(script, module, log):
    prelude = (
        PRELUDE.replace(", fs = require('fs')", "; import fs from 'fs'") if module else PRELUDE
    )
    assert orders(Program(prelude + script, host="node", module=module), limit=1).orders == [[*log]]


@pytest.mark.parametrize(
    "script",
    [
        "t(1, 'a', () => t(1, 'b', () => t(1, 'c')))",
        "for (const ms of [1, 1, 5, 9]) t(ms, ms, () => tick(Object))",
        "quick('a', () => quick('b', () => t(1, 'c')))",
        "t(1, 'a'); quick('b')",
        "t(3, 'a', () => tick(Object)); t(1, 'b', () => tick(Object))",
        "t(3, 'a', () => { t(1, 'b', () => { t(1, 'c'); tick(Object); }); t(2, 'd'); })",
        "quick('a'); quick('b', () => t(2, 'c', () => i('d')))",
        "t(1, 'a', () => { i('b'); i('c', () => i('d')); }); t(1, 'e', () => i('f'))",
        "t(5, 'a', () => { t(1, 'b'); quick('c'); })",
    ],
)
def test_with_only_timers_and_reads_each_order_takes_one_schedule(script):
    found = orders(PRELUDE + script, host="node")
    assert found.cost.schedules == len(found.orders)


def test_a_read_completes_though_immediates_keep_the_loop_turning():
    script = (
        "let over; quick('a', () => (over = true)); (function f() { over || setImmediate(f); })()"
    )
    assert check(PRELUDE + script, ["a"], host="node", limits=Limits(tasks=50)).verdict == "pass"


def test_a_step_of_a_read_may_drain_what_a_timer_that_threw_has_left():
    script = "process.on('uncaughtException', Object); r('r');"
    script += "t(1, 'a', () => { tick(() => log('tick')); throw 1; })"
    found = orders(PRELUDE + script, host="node")
    assert sorted(found.orders) == [["a", "tick", "r"], ["r", "a", "tick"]]


def test_a_read_takes_a_turn_for_each_trip():
    """Open, stat, read and close."""
    script = "r('r'); i(1, () => i(2, () => i(3, () => i(4))))"
    assert min(log.index("r") for log in orders(PRELUDE + script, host="node").orders) == 3


def test_start_up_and_each_callback_add_to_the_slack_of_a_real_clock():
    """10 ms, 10 for start-up, a quarter for each of 20 immediates, and one that may tick over."""

    def verdict(delay):
        script = f"t({delay}, 'timer'); let n = 20;"
        script += "(function f() { n-- ? setImmediate(f) : i('immediate'); })()"
        return check(PRELUDE + script, ["timer", "immediate"], host="node").verdict

    assert [verdict(26), verdict(27)] == ["pass", "late"]


def test_the_schedule_names_each_choice():
    script = "const a = t(5, 'a'); t(1, 'b', () => i('i')); t(1, 'c')"
    found = check(PRELUDE + script, [*"bica"], 0, host="node")
    assert "not due yet: timeout of 1 ms" in found.schedule
    found = check(PRELUDE + script, [*"bcia"], 0, host="node")
    assert found.schedule == [*["timeout of 1 ms"] * 2, "on to the next phase", "timeout of 5 ms"]


@pytest.mark.parametrize("script", PROGRAMS)
def test_each_option_has_a_label_and_a_name_of_its_own(script, monkeypatch):
    choose = Run.choose

    def checked(run, usual, options):
        names = [each.name for each in options()]
        assert len(set(names) - {None, hash(None)}) == len(names)
        assert all(each.label[0].islower() for each in options())
        return choose(run, usual, options)

    monkeypatch.setattr(Run, "choose", checked)
    assert orders(PRELUDE + script, 1, host="node").complete


def test_each_event_of_the_process_has_one_name_whatever_ran_last(monkeypatch):
    names = {}

    def note(run, callback):
        names.setdefault(callback.label, set()).add(callback.name)

    monkeypatch.setattr(Run, "task_is_scheduled", note)
    script = "process.on('beforeExit', Object).on('exit', Object); quick('a'); quick('b')"
    assert len(orders(PRELUDE + script, host="node").orders) == 2
    [[before], [at]] = [each for label, each in names.items() if "exit" in label.lower()]
    assert before != at


def test_turns_that_wait_are_no_polling():
    script = "let n = 2000; (function f() { n-- ? setTimeout(setImmediate, 5, f) : log('a'); })()"
    assert check(PRELUDE + script, ["b"], host="node").verdict == "fail"


def test_after_a_busy_wait_the_clock_goes_by_the_later_of_its_end_and_a_deadline():
    for deadline, expected in ((2, (4, 6)), (8, (8, 9))):
        clock = new_clock()
        start = clock.timeline.new([ORIGIN], ORIGIN.plus(9))
        for _ in range(FREE_READINGS + 20):
            clock.show()
        clock.reach(start)
        at = ORIGIN.plus(deadline)
        clock.timeline.require([no_later(start, at), no_later(at, start)])
        assert span(clock) == expected


def test_a_timers_phase_needs_a_later_reading_than_the_last_one_had():
    """Each of the nine orders takes one schedule."""
    script = "t(2, 'a', () => { t(1, 'b'); i('c', () => { tick(Object); t(1, 'd'); }); });"
    found = orders(PRELUDE + script + "t(2, 'e', () => quick('f'))", 1, host="node")
    assert found.cost.schedules == len(found.orders) == 9
