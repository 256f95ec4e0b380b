"""What the first run of a reduced search notes of its turns."""

import math
from itertools import product

import pytest

from spec_model import Limits, Program
from spec_model.errors import Untrackable
from spec_model.oracle.choices import NO, YES
from spec_model.oracle.logs.given import GivenLog
from spec_model.oracle.questions import ask, new_search
from spec_model.oracle.reduction import search as reduction
from spec_model.oracle.reduction.recording import RecordedRun, Strictness

PRELUDE = "const log = console.log; let over, id; const end = () => (over = true);"


def first(script, host="html", log=None, slack=math.inf, **question):
    search = new_search(Program(PRELUDE + script, host=host, network="fixed"), None, Limits())
    search.wants_tracking, search.given = True, log and GivenLog(log, typed=False)
    vars(search).update(question)
    return ask(search, lambda: next(search.reduced_runs(slack)))


def loop(again, body=""):
    return f"(function f() {{ if (!over) {{ {body}; {again}; }} }})(); setTimeout(end, 90);"


def repeats(run):
    return [turn.task.turn for turn in run.turns if turn.repeats]


FRAME = "requestAnimationFrame(f)"


@pytest.mark.parametrize(
    ("host", "again", "turns"),
    [
        ("html", FRAME, [2]),
        ("html", "setTimeout(f, 5)", [2]),
        ("html", "setTimeout(f, 3)", [12]),
        ("node", "setTimeout(f, 5)", [2, 3]),
    ],
)
def test_a_loop_repeats_once_nesting_is_settled_and_is_then_put_off(host, again, turns):
    assert repeats(first(loop(again), host)) == turns


@pytest.mark.parametrize(
    "script",
    [
        loop(FRAME, "log(1)"),
        loop(FRAME, "setTimeout(Object, 999)"),
        loop(FRAME, "document.body.append('a')"),
        loop(FRAME, "new Promise((resolve) => resolve(Promise.resolve()))"),
        loop("fetch('/').then(f)").replace("90", "22"),
        "const g = (n) => over || requestAnimationFrame(() => g(n + 1)); g(0); setTimeout(end, 90)",
    ],
)
def test_a_turn_that_does_anything_else_is_no_repeat(script):
    assert repeats(first(script)) == []


def test_a_turn_is_observed_if_it_prints_any_line_in_question():
    script = (
        "for (const s of ['a', 'b', 'ab']) setTimeout(() => [...s].forEach((c) => log(c + '\\nz')))"
    )
    run = first(script, observed=frozenset("a"))
    assert [turn.is_observed for turn in run.turns] == [False, True, False, True]
    assert run.turns[1].first_line == "a"


def test_a_module_is_recorded_as_one():
    assert first("import 'fs'; await 0; log(typeof require)", "node").log == ["undefined"]


def test_a_fixed_slack_is_kept_and_that_of_a_real_clock_is_doubled():
    """A real clock's starts at 10 ms, and the script adds a little."""
    assert [int(first("", slack=slack).most_slack) for slack in (0, 3, None)] == [0, 3, 20]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("setTimeout(() => log(requestAnimationFrame(log)))", "^a frame's handle$"),
        ("for (let i = 0; i < 1e9; i++);", "^such long work$"),
        ("const t = Math.ceil(Date.now() / 1e3) * 1e3; while (Date.now() < t);", "clock"),
        (
            "const o = new Uint8Array(1); setTimeout(() => o[0]++)",
            "^a proxy, a buffer or the like$",
        ),
    ],
)
def test_it_says_what_it_cannot_follow(script, reason):
    with pytest.raises(Untrackable, match=reason):
        first(script)


def test_a_task_with_a_wrong_line_must_end():
    short = Limits(fuel=5000)
    with pytest.raises(Untrackable, match=r"^a task that does not end$"):
        first("setTimeout(() => { log('a'); for (;;); })", log=["x"], limits_after_a_mismatch=short)


def test_a_task_that_does_not_end_after_a_wrong_line_is_forgotten_with_what_it_scheduled():
    script = "setTimeout(log, 0, 'a'); setTimeout(() => { setTimeout(log, 7); for (;;); })"
    run = first(script, log=["x"], limits_after_a_mismatch=Limits(fuel=5000))
    assert 7 not in [task.delay for task in run.tasks_by_name.values()]


def test_a_question_gets_the_answer_of_its_search():
    answers = {"a": False}
    run = RecordedRun(new_search("", None, Limits()), 0, None, answers, Strictness())
    assert [run.either(each) for each in ("a", ("b", 1), 2, "a")] == [False, True, True, False]
    assert (answers, run.taken) == ({"a": False, ("b", 1): True, 2: True}, [NO, YES, YES])
    with pytest.raises(Untrackable, match=r"^a choice about one object$"):
        run.either(("b", object()))


def test_each_set_of_answers_gets_one_search(monkeypatch):
    def runs(search, execute):
        yield tuple(search.answers.setdefault(question, True) for question in "abc")

    monkeypatch.setattr(reduction._Search, "runs", runs)
    answers = reduction.reduced_runs(new_search("", None, Limits()), 0, None)
    assert sorted(answers) == [*product([False, True], repeat=3)]


def scheduled(run, lane):
    return [task for task in run.tasks_by_name.values() if task.lane == lane]


POST = "scheduler.postTask(log, { %s });"
SIGNAL = "const control = new TaskController(), { signal } = control;"
QUEUED = "$loop.queueTask('a', log, 'd'); $loop.queueTask('a', log);"
LATER = "setTimeout(() => { %s }, 5); setTimeout(log, 9);"


@pytest.mark.parametrize(
    ("script", "lane", "waits"),
    [
        (QUEUED, "a", True),
        (
            QUEUED
            + LATER % "$loop.setFullyActive('d', false)"
            + "setTimeout($loop.setFullyActive, 7, 'd', true)",
            "a",
            False,
        ),
        ("$loop.queueTask('timer', log); setTimeout(log)", "timer", True),
        ("$loop.queueTask('timer', log); clearTimeout(setTimeout(log))", "timer", True),
        (POST % "" * 2, "posted task", True),
        (POST % "" + POST % "priority: 'user-blocking'", "posted task", False),
        (POST % "" + POST % "delay: 1", "posted task", False),
        (SIGNAL + POST % "signal" * 2 + LATER % "", "posted task", True),
        (
            SIGNAL + POST % "signal" * 2 + LATER % "control.setPriority('background')",
            "posted task",
            False,
        ),
    ],
)
def test_a_task_waits_for_an_older_one_of_its_source_if_nothing_can_change_that(
    script, lane, waits
):
    run = first(script)
    older, task, *_ = scheduled(run, lane)
    assert run.ordering.waits_for(task, older, None) == waits


def test_a_queued_task_may_wait_for_the_slack_of_each_timer():
    run = first(QUEUED)
    assert run.ordering.latest(scheduled(run, "a")[0], 2, 3) == 6


def test_only_a_nested_timer_of_under_4_ms_can_be_clamped():
    run = first("setTimeout(() => [3, 4].forEach((ms) => setTimeout(log, ms)), 3)")
    assert [task.is_clampable for task in scheduled(run, "timer")] == [False, True, False]


def test_a_frame_that_is_stopped_and_woken_could_have_run_each_time():
    script = "const ask = () => (id = requestAnimationFrame(log)); ask();"
    script += "const stop = () => cancelAnimationFrame(id);"
    run = first(script + "[stop, ask, stop, ask].forEach((f) => $loop.queueTask('a', f))")
    frames = [
        (task.is_live, task.stopped_by, task.woken_by) for task in scheduled(run, "rendering")
    ]
    assert frames[:3] == [(True, None, 4), (False, 1, None), (False, 3, 2)]


def test_a_loop_may_change_what_its_last_turn_made():
    script = """(function f(o, node) { if (over) return; o.n = 1; node.id = 'a';
        const next = [{}, document.createElement('p')];
        requestAnimationFrame(() => f(...next)); })({}, document.body); setTimeout(end, 90);"""
    assert not any(turn.footprint.changes_something for turn in first(script).turns[2:])


def test_a_loop_may_wait_on_promises():
    assert repeats(first(loop("new Promise(requestAnimationFrame).then(f)")))


def test_a_loop_that_is_all_that_is_left_is_noticed_at_once():
    run = first("setTimeout(log, 0, 'a'); (function f() { setTimeout(f, 5); })()", log=["x"])
    assert repeats(run) == [len(run.turns) - 1]


def test_only_a_frame_may_ask_for_a_frame_and_still_repeat():
    script = "(function f(n) { requestAnimationFrame(Object); n && setTimeout(f, 1, n - 1); })(3)"
    assert all(turn.footprint.changes_something for turn in first(script).turns[1:4])


def test_a_loop_may_hold_text_of_several_lines():
    script = "const g = (s) => over || requestAnimationFrame(() => g(s)); g('a\\nb\\nc');"
    assert repeats(first(script + "setTimeout(end, 90)")) == [2]


def test_what_the_first_task_made_is_not_the_scripts():
    script = (
        "setTimeout(() => (id = {})); setTimeout(() => { id.n = 1; requestAnimationFrame(end); })"
    )
    assert first(script).turns[2].signature == ""


def test_a_loop_is_not_all_that_is_left_while_a_task_from_before_it_waits():
    script = "setTimeout(log, 0, 'a'); setTimeout(() => { setTimeout(() => log('b', end()), 50);"
    script += "setTimeout(function f() { over || setTimeout(f, 5); }, 5); })"
    assert first(script, slack=0).log == ["a", "b true"]


def test_a_loop_is_all_that_is_left_though_it_began_after_another_task():
    script = "setTimeout(log, 0, 'a'); setTimeout(() => (function f() { setTimeout(f, 5); })())"
    run = first(script, log=["x"])
    assert repeats(run) == [len(run.turns) - 1]
