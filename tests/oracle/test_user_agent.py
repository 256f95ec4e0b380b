"""The user agent ends each wait as late as it can. That must lose no order, and add none."""

import math

import pytest
from plain_search import plain_orders

from spec_model import Limits, Program, orders, profile
from spec_model.errors import BadProgram
from spec_model.oracle.questions import ask, new_search

PRELUDE = """const say = (line, f) => () => { console.log(line); f?.(); };
const post = (line, delay, f) => scheduler.postTask(say(line, f), { delay });
const timer = (line, delay, f) => setTimeout(say(line, f), delay);
const task = (line, source, f) => $loop.queueTask(source, say(line, f));
"""


def found(script, slack=0):
    answer = orders(Program(PRELUDE + script, network="fixed"), slack)
    assert answer.complete
    return set(map(tuple, answer.orders))


@pytest.mark.parametrize(
    ("script", "padding"),
    [
        ("task('a', 'timer'); timer('b', 0); task('c', 'timer')", True),
        ("post('a'); post('d', 1); post('b')", True),
        ("post('d', 1); post('e', 1); post('a')", True),
        ("post('d', 1); post('a', 0, () => post('b'))", True),
        ("post('d', 1, () => post('a')); post('e', 2)", True),
        ("post('d', 1); timer('t', 0, () => post('a'))", True),
        ("timer('t', 0); post('a')", True),
        ("timer('t', 0, () => { post('d', 1); post('a'); })", True),
        ("scheduler.postTask(say('z'), { priority: 'background' }); post('d', 1); post('a')", True),
        ("timer('a', 3); fetch('/').then(() => timer('b', 1, () => timer('c', 1)))", False),
        (
            "timer('a', 2);"
            "fetch('/').then(() => (timer('b', 2), timer('c', 1, () => task('d', 'x'))))",
            False,
        ),
        ("timer('a', 2); fetch('/').then(() => { timer('b', 1); task('c', 'x'); })", False),
        (
            "timer('a', 3); timer('c', 4); fetch('/').then(() => (timer('b', 2), timer('d', 1)))",
            False,
        ),
        ("timer('a', 1, () => task('c', 'x')); timer('b', 2); fetch('/')", False),
    ],
)
def test_the_orders_are_those_of_the_plain_enumeration(script, padding):
    expected = plain_orders(PRELUDE + script, padding=padding)
    assert found(script, math.inf if padding else 0) == expected


def test_an_idle_period_may_begin_at_any_time():
    script = "timer('a', 10); requestIdleCallback(() => timer('b', 1, () => timer('c', 1)))"
    assert found(script) == {(*"abc",), (*"bac",), (*"bca",)}


def test_the_usual_idle_period_comes_after_what_is_ready_and_no_sooner():
    script = "timer('a', 5, () => { requestIdleCallback(say('c')); timer('b', 0); })"
    assert orders(PRELUDE + script, limit=1).orders == [[*"abc"]]


def test_a_rejection_gets_a_task_only_if_the_program_listens():
    script = PRELUDE + "Promise.reject(); task('a', 'x');"
    assert orders(script).cost.schedules == 1
    assert len(orders(script + "onunhandledrejection = say('heard')").orders) == 2


def test_a_cleared_timer_is_no_longer_active():
    search = new_search("clearTimeout(setTimeout(Object, 5))", None, Limits())
    assert ask(search, search.usual).host.page.window.map_of_active_timers == {}


def test_a_click_takes_no_time_and_needs_its_element():
    assert profile(Program("", "<b></b>", ("b",))).horizon == 0
    with pytest.raises(BadProgram, match=r"^the click on i finds no such element in the page$"):
        orders(Program("", "<b></b>", ("i",)))


def test_a_long_busy_wait_speeds_up():
    script = "for (const end = Date.now() + 20_000; Date.now() < end; );"
    assert profile(script, limits=Limits(seconds=60)).horizon == pytest.approx(20_000, abs=2)
