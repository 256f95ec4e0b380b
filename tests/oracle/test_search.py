"""The search, held against a plain enumeration of the same transcription."""

import math
import os
from itertools import count, permutations

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from plain_search import TooMany, plain_orders

import spec_model
from spec_model.oracle.html.user_agent import OracleUserAgent

PRELUDE = "let last, flag = false; const say = (text) => console.log(flag ? text + '!' : text);\n"
SCHEDULERS = [
    *(f"last = setTimeout(() => {{ BODY }}, {delay});" for delay in (0, 0, 1, 2, 3)),
    "$loop.queueTask('a', () => { BODY });",
    "$loop.queueTask('a', () => { BODY }, 'doc');",
    "$loop.queueTask('timer', () => { BODY });",
    "$loop.queueTask('networking', () => { BODY });",
    "queueMicrotask(() => { BODY });",
    "requestAnimationFrame(() => { BODY });",
    "fetch('/').then(() => { BODY });",
    "AbortSignal.timeout(2).onabort = () => { BODY };",
    "scheduler.postTask(() => { BODY }, { priority: 'background', delay: 1 });",
    "scheduler.postTask(() => { BODY }, { delay: 1 });",
    "scheduler.postTask(() => { BODY });",
    "addEventListener('unhandledrejection', () => { BODY }, { once: true });",
]
ACTIONS = [
    "clearTimeout(last);",
    "flag = !flag;",
    "$loop.setFullyActive('doc', false);",
    "$loop.setFullyActive('doc', true);",
    "Promise.reject();",
]


@st.composite
def scripts(draw):
    names, left = count(1), draw(st.integers(2, 4))

    def block():
        nonlocal left
        statements = []
        while left and (not statements or draw(st.booleans())):
            left -= 1
            scheduler = draw(st.sampled_from(SCHEDULERS))
            says = f"say('{next(names)}');" if draw(st.integers(0, 5)) < 5 else ""
            inner = block() if draw(st.booleans()) else ""
            statements.append(scheduler.replace("BODY", f"{says} {action()} {inner}"))
        return " ".join([*statements, action()])

    def action():
        return draw(st.sampled_from(ACTIONS)) if draw(st.integers(0, 3)) == 3 else ""

    return PRELUDE + block() + block()


def hold_against_plain(script, **options):
    literal = plain_orders(script, padding=True, **options)
    punctual = plain_orders(script, padding=False, **options)
    script = spec_model.Program(script, network="fixed")
    for slack, expected in ((0, punctual), (math.inf, literal)):
        found = spec_model.orders(script, slack)
        assert found.complete
        assert set(map(tuple, found.orders)) == expected
    longest = max(sorted(literal), key=len)
    for log in sorted({*literal, *permutations(longest), longest[:-1], (*longest, "1")}):
        verdict = "pass" if log in punctual else "late" if log in literal else "fail"
        assert spec_model.check(script, log, 0).verdict == verdict, log


@given(scripts())
@settings(
    max_examples=int(os.environ.get("LOOPSPEC_EXAMPLES", 60)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
def test_check_passes_exactly_the_members_of_orders(script):
    try:
        hold_against_plain(script, most_runs=500)
    except TooMany:
        reject()


@pytest.mark.parametrize(
    "script",
    [
        "setTimeout(() => { say('t'); addEventListener('load', () => say('load')); });",
        "setTimeout(() => say(document.readyState), 1);",
        "document.addEventListener('DOMContentLoaded', () => say('dcl'));"
        "$loop.queueTask('DOM manipulation', () => say('queued'));",
        "setTimeout(() => say('nobody listens'));",
    ],
)
def test_leaving_out_the_page_load_loses_no_order(script):
    hold_against_plain(PRELUDE + script, page_load=True)


@pytest.mark.parametrize(
    "script",
    [
        "postMessage(1); postMessage(2);setTimeout(() => say('a')); setTimeout(() => say('b'), 1);",
        "postMessage(1); postMessage(2); postMessage(3);"
        "setTimeout(() => { say('on'); onmessage = (e) => say(`${e.data}`); });",
        "addEventListener('message', (e) => say(`${e.data}`), { once: true });"
        "postMessage(1); postMessage(2);"
        "setTimeout(() => { onmessage = () => (flag = true); setTimeout(() => say('t')); });",
    ],
)
def test_merging_messages_that_nobody_hears_loses_no_order(script):
    hold_against_plain(PRELUDE + script, most_runs=20_000)


def test_a_timer_set_in_a_frame_counts_from_the_unknown_time_of_that_frame():
    hold_against_plain(
        PRELUDE + "setTimeout(() => say('a'), 2); setTimeout(() => say('b'), 4);"
        "fetch('/').then(() => { setTimeout(() => say('d'), 2); setTimeout(() => say('c'), 1); });",
        most_runs=20_000,
    )


def test_a_delayed_task_may_be_queued_while_the_script_still_runs():
    script = PRELUDE + "scheduler.postTask(() => say('d'), { delay: 1 });"
    script += "scheduler.postTask(() => say('a'));"
    assert ("d", "a") in plain_orders(script, padding=True)
    hold_against_plain(script)


@pytest.mark.parametrize(("turns", "verdict"), [(1_000, "late"), (1_000_000, "pass")])
def test_work_adds_to_the_slack_of_a_real_clock(turns, verdict):
    """A million calls count as 50 ms or more, so the first timer can be due before the second."""
    script = f"""
        setTimeout(() => console.log("first"), 40);
        for (let i = 0, f = () => {{}}; i < {turns}; i++) f();
        setTimeout(() => console.log("second"), 0);"""
    assert spec_model.check(script, ["first", "second"]).verdict == verdict


def test_schedules_that_differ_only_in_a_ruling_are_both_tried():
    """The interval's seventh wait is 4 ms or none, long after the run has taken its side."""
    script = """
        let ticks = 0;
        postMessage("unheard");
        const id = setInterval(() => {
          queueMicrotask(() => {});
          if (++ticks === 1) setTimeout(() => console.log("timeout"), 2);
          if (ticks === 1) postMessage("unheard");
          if (ticks === 9) clearInterval(id), console.log("last tick");
        });"""
    found = spec_model.orders(script).orders
    assert sorted(found) == [["last tick", "timeout"], ["timeout", "last tick"]]


def test_step_2_1_takes_one_of_the_queues_that_it_is_given(monkeypatch):
    choose = OracleUserAgent.choose_task_queue
    monkeypatch.setattr(
        OracleUserAgent, "choose_task_queue", lambda self, queues: choose(self, queues[-1:])
    )
    script = "for (const name of 'abc') $loop.queueTask(name, () => console.log(name));"
    assert spec_model.orders(script).orders == [["c", "b", "a"]]
