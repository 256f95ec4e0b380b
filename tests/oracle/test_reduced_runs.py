"""The reduced search takes one run for each way in which tasks can affect each other.

Each number below is counted by hand: k tasks that all conflict have k! ways, and one that writes
beside k that read has 2^k.
"""

import math

import pytest
from reduction_check import compare

from conformance.departures import CATALOGUE
from spec_model import Limits, Program
from spec_model.errors import Untrackable
from spec_model.oracle.logs.given import GivenLog
from spec_model.oracle.questions import ask, new_search

ANY = math.inf
SHARED = "const log = console.log, o = {}, list = []; let v = 0, id;"
PRELUDES = {
    "html": "const later = (f) => fetch('/').then(f), task = (f) => $loop.queueTask('a', f);",
    "node": "const later = (f) => require('fs').readFile(__filename, f);",
}


def program(script, host="html"):
    return Program(SHARED + PRELUDES[host] + script, host=host, network="fixed")


def runs(script, slack=ANY, host="html", log=None, overrides=(), observed=None):
    search = new_search(program(script, host), None, Limits(schedules=60), overrides)
    search.wants_tracking, search.observed = True, observed
    search.given = None if log is None else GivenLog(log, typed=False, captured=True)
    return ask(search, lambda: list(search.reduced_runs(slack)))


def each(*bodies):
    return "".join(f"later(() => {{ {body} }});" for body in bodies)


def timer(delay, body):
    return f"setTimeout(() => {{ {body} }}, {delay});"


A, B, C = "log('a');", "log('b');", "log('c');"
BODY = "const { body } = document;"

IN_BOTH = [
    (each("", "", ""), ANY, 1),
    (each("v = 1", "v = 2", "v = 3"), ANY, 6),
    (each("v = 1", "o.a = v", "o.b = v"), ANY, 4),
    (each("o.a = v", "o.b = v", "v = 1"), ANY, 4),
    (each("o.a = 1", "o.b = 1", "o.c = 1"), ANY, 1),
    (each("list[0] = 1", "list[1] = 1", "log(list.length)"), ANY, 4),
    (each(A, "", B), 0, 2),
    (each("o.a = 1", "o.a = 2", "o.b = 1", "o.b = 2"), ANY, 4),
    (f"Promise.all([1, 2, 3].map(() => new Promise(later))).then(() => {{ {A} }})", ANY, 3),
    ("v = 3;" + each(*[f"if (--v === 0) {A}"] * 3), ANY, 3),
    (timer(5, A) + timer(5, B), ANY, 1),
    (timer(5, A) + timer(50, B), ANY, 1),
    (timer(50, A) + timer(5, B), ANY, 2),
    (timer(50, A) + timer(5, B), 0, 1),
    (timer(50, A) + timer(5, B), 45, 2),
    (timer(50, A) + timer(5, timer(5, B)), 0, 1),
    (timer(50, A) + timer(30, timer(60, B)), 0, 1),
    (timer(50, A) + each(B), 0, 2),
    (timer(50, A) + each(timer(100, B)), 0, 1),
    (timer(100, A) + each(timer(50, B)), 0, 2),
    ("id = " + timer(5, A) + each("clearTimeout(id)"), ANY, 2),
    ("id = " + timer(5, A) + "clearTimeout(id);" + each(B), ANY, 1),
    ("id = " + timer(50, A) + timer(5, "clearTimeout(id)"), 0, 1),
    ("id = " + timer(50, A) + timer(5, "clearTimeout(id)"), ANY, 2),
    ("id = " + timer(5, A) + timer(5, B) + each("clearTimeout(id)"), ANY, 2),
    (each(timer(5, A), timer(5, B)), ANY, 2),
    (each(timer(5, A), timer(5, B)), 0, 2),
    (each(timer(5, ""), timer(5, "")), ANY, 1),
    (each("v = 1", f"if (v) later(() => {{ {A} }})"), ANY, 2),
]
IN_A_WINDOW = [
    (f"task(() => {{ {A} }}); task(() => {{ {B} }});" + each(C), 0, 3),
    (each(f"task(() => {{ {A} }})", f"task(() => {{ {B} }})"), 0, 2),
    (f"task(() => {{ {A} }});" + timer(5, B), 0, 1),
    (f"task(() => {{ {A} }});" + timer(5, B), 5, 2),
    (f"task(() => {{ {A} }});" + timer(0, B), 0, 2),
    (f"$loop.queueTask('timer', () => {{ {A} }});" + timer(0, B), ANY, 1),
    (timer(0, B) + f"$loop.queueTask('timer', () => {{ {A} }});", ANY, 2),
    (timer(9, A) + timer(4, timer(5, B)), 0, 2),
    (timer(10, A) + timer(4, timer(5, B)), 0, 1),
    (each(f"requestAnimationFrame(() => {{ {A} }})", B), 0, 2),
    (f"id = requestAnimationFrame(() => {{ {A} }});" + each("cancelAnimationFrame(id)"), 0, 2),
    (BODY + each("body.id = 'a'", "body.id = 'b'", ""), 0, 2),
    (BODY + each("o.a = body.id", "o.b = body.id"), 0, 1),
    (f"scheduler.postTask(() => {{ {A} }}); scheduler.postTask(() => {{ {B} }});", ANY, 1),
    (
        f"$loop.setFullyActive('d', false); $loop.queueTask('a', () => {{ {A} }}, 'd');"
        + each("$loop.setFullyActive('d', true)", B),
        0,
        2,
    ),
]
IN_NODE = [
    (f"setImmediate(() => {{ {A} }}); setImmediate(() => {{ {B} }});", ANY, 1),
    (f"setImmediate(() => {{ {A} }});" + each(B), ANY, 1),
    (f"setImmediate(() => {{ {A} }});" + timer(1, B), 0, 2),
    (f"id = setImmediate(() => {{ {A} }});" + timer(1, "clearImmediate(id)"), 0, 2),
    (f"process.on('exit', () => {{ {A} }});" + each(B, ""), 0, 1),
    ("process.on('beforeExit', () => log(v));" + each("v = 1", "v = 2"), 0, 2),
    ("id = setImmediate(() => {});" + timer(1, "log(id.hasRef())"), 0, 2),
    ("id = setInterval(() => { log(v); if (v++) clearInterval(id); }, 5);", ANY, 1),
    (each(f"setImmediate(() => {{ {A} }})", f"setImmediate(() => {{ {B} }})"), 0, 2),
]
CASES = [
    *(("html", *case) for case in IN_BOTH + IN_A_WINDOW),
    *(("node", *case) for case in IN_BOTH[8:] + IN_NODE),
]


@pytest.mark.parametrize(("host", "script", "slack", "ways"), CASES)
def test_one_run_for_each_way(host, script, slack, ways):
    assert len(runs(script, slack, host)) == ways


ADDS = "o.a = 1", "o.b = 1"


@pytest.mark.parametrize(
    ("host", "script", "slack"),
    [
        ("html", each(*ADDS, "log(Object.keys(o) + '')"), 0),
        ("html", each(timer(2, A) + timer(3, "v = 1"), timer(2, "log(v)")), 0),
        ("html", each("task(() => task(() => log(v)))", "task(() => (v = 1))"), 0),
        ("html", each("task(() => log(v))", "task(() => (v += 1))", "task(() => (v *= 2))"), 0),
        ("html", each("id = " + timer(1, A), timer(1, B), "clearTimeout(id)"), ANY),
        ("html", timer(2, A) + timer(4, B) + each(timer(2, C) + timer(1, "v = 1")), 0),
        ("html", "id = " + timer(1, A) + timer(3, B) + each("clearTimeout(id);" + C), 0),
        ("html", each(*["id = requestAnimationFrame(() => log(v++))"] * 2), 0),
        (
            "html",
            "id = requestAnimationFrame(() => log(v));"
            + each("cancelAnimationFrame(id)", "v = 1; requestAnimationFrame(() => log('b'))"),
            0,
        ),
        (
            "html",
            "const c = new TaskController();"
            "scheduler.postTask(() => log(1), { signal: c.signal });"
            "scheduler.postTask(() => log(2)); task(() => c.setPriority('background'))",
            0,
        ),
        ("node", "id = " + timer(2, A) + timer(2, B) + each("id.refresh()"), ANY),
        ("node", "id = setInterval(() => v++ && clearInterval(id) || log(v), 2);" + each(A), 0),
        (
            "node",
            f"id = setInterval(() => {{ log(v); v++ ? clearInterval(id) : {timer(1, A)} }}, 2);",
            ANY,
        ),
        ("node", "setImmediate(log, 1); require('fs').readFile('no', () => log(2))", ANY),
    ],
)
def test_it_agrees_with_the_plain_search(host, script, slack):
    assert compare(program(script, host), slack) == "agrees"


def test_both_answers_to_each_question_are_tried():
    """If the timer task stays current, the interval's seventh wait is 4 ms, and otherwise none."""
    tick = f"queueMicrotask(() => {{}}); if (++v === 9) {{ clearInterval(id); {A} }}"
    script = f"id = setInterval(() => {{ {tick} }}); {timer(2, B)}"
    assert {" ".join(run.log) for run in runs(script, 0)} == {"a b", "b a"}


def test_only_the_lines_in_question_conflict():
    assert len(runs(each(A, B, C, "log('d')"), observed=frozenset("ad"))) == 2


@pytest.mark.parametrize("host", ["html", "node"])
def test_a_line_that_would_be_wrong_gets_no_run_but_is_remembered(host):
    (run,) = runs(each(A, B, "log({})"), host=host, log=["x"])
    assert run.ruled_out == {(0, "b"), (0, "{}")}


def test_the_search_ends_with_the_run_that_gives_the_log():
    *wrong, right = runs(each("v = 1", "v = 2", "log(v)"), log=["1"])
    assert all(run.mismatch for run in wrong) and not right.mismatch


LOOPS = {
    "html": "(function f() { v ? log(v) : requestAnimationFrame(f); })();",
    "node": "(function f() { v ? log(v) : setImmediate(f); })();",
}


@pytest.mark.parametrize("slack", [0, ANY])
@pytest.mark.parametrize(
    ("host", "loop"),
    [
        ("html", LOOPS["html"]),
        ("html", "(function f() { v ? log(v) : setTimeout(f, 5); })();"),
        ("node", "(function f() { v ? log(v) : setTimeout(f, 5); })();"),
        ("node", "id = setInterval(() => v && (clearInterval(id), log(v)), 5);"),
    ],
)
def test_a_loop_that_only_waits_is_cut(host, loop, slack):
    assert {tuple(run.log) for run in runs(each("v = 1") + loop, slack, host)} == {("1",)}


def test_a_timers_loop_is_not_cut_while_another_timer_needs_the_time():
    script = "(function f() { v ? log('b') : setTimeout(f, 5); })();" + timer(92, "v = 1")
    assert {tuple(run.log) for run in runs(script + timer(200, C), 0)} == {("b", "c")}


@pytest.mark.parametrize(
    ("host", "script", "reason"),
    [
        ("html", "requestIdleCallback(() => {})", "idle periods"),
        ("html", "eval('1')", "code that is made from text"),
        ("html", "log(requestAnimationFrame(() => {}))", "a frame's handle"),
        ("html", each("if (Math.random() < 0.5) v++"), "a random number"),
        ("html", LOOPS["html"], "a program that runs so long"),
        (
            "html",
            "$loop.queueTask('a', log, 'd');"
            "later(() => { $loop.setFullyActive('d', false);"
            "later(() => $loop.setFullyActive('d', true)); })",
            "a task that is held back and then let go",
        ),
        ("node", "setTimeout(log).unref()", "what keeps the process alive"),
        ("node", each("process.exit()"), "what keeps the process alive"),
        ("node", "process.on('uncaughtException', log); throw 1", "an uncaught exception"),
        ("node", "process.stdout.write('a')", "a line that several tasks may share"),
    ],
)
def test_it_says_what_it_cannot_follow(host, script, reason):
    with pytest.raises(Untrackable, match=f"^{reason}$"):
        runs(script, host=host)


@pytest.mark.parametrize("host", ["html", "node"])
def test_a_wrong_line_settles_it_before_a_loop_that_never_ends(host):
    (run,) = runs(timer(1, A) + LOOPS[host], host=host, log=["b"])
    assert run.mismatch.index == 0


def test_what_it_cannot_follow_after_a_wrong_line_does_not_matter():
    (run,) = runs(each(A + "later(() => requestIdleCallback(log))"), log=["b"])
    assert run.mismatch.index == 0


def test_it_leaves_many_tasks_that_all_print_to_the_plain_search():
    script = "for (let i = 0; i < 30; i++) task(() => log(i));"
    with pytest.raises(Untrackable, match=r"^tasks that all print and affect each other$"):
        runs(script, log=["x"])
    assert len(runs(script)) == len(runs(script + each(""), log=["x"])) == 1


HELD = f"$loop.setFullyActive('d', false); $loop.queueTask('a', () => {{ {A} }}, 'd');"


@pytest.mark.parametrize(
    ("departure", "script", "reason"),
    [
        ("head-blocks-its-queue", HELD, "what becomes of a task that is passed over"),
        ("passed-over-tasks-are-lost", HELD, "what becomes of a task that is passed over"),
        (
            "one-microtask-per-task",
            "queueMicrotask(log); queueMicrotask(log); task(log)",
            "microtasks that outlast their task",
        ),
        ("due-timers-share-a-checkpoint", timer(1, A) + timer(1, B), "which timers are due"),
        ("uncaught-error-stops-the-loop", timer(1, "throw 1") + timer(1, B), "tasks that are lost"),
        (
            "node-drains-only-between-phases",
            timer(1, "queueMicrotask(log)") + timer(1, B),
            "microtasks that outlast their callback",
        ),
    ],
)
def test_it_says_what_it_cannot_follow_of_a_departure(departure, script, reason):
    (host, *_), overrides = CATALOGUE[departure].hosts, CATALOGUE[departure].overrides
    with pytest.raises(Untrackable, match=f"^{reason}$"):
        runs(script, host=host, overrides=overrides)


def test_it_agrees_under_a_departure():
    overrides = CATALOGUE["equal-timers-in-any-order"].overrides
    assert compare(program(timer(1, A) + timer(1, B)), 0, overrides) == "agrees"


@pytest.mark.parametrize(
    ("departure", "script"),
    [
        ("newest-task-first", "task(() => log(1)); task(() => log(2));" + each(A)),
        ("node-newest-immediate-first", "setImmediate(log, 1); setImmediate(log, 2)"),
        ("node-timers-ignore-their-delay", timer(50, A) + timer(1, B) + each(C)),
    ],
)
def test_it_would_rather_give_up_than_go_by_an_order_that_a_departure_breaks(departure, script):
    (host, *_), overrides = CATALOGUE[departure].hosts, CATALOGUE[departure].overrides
    outcome = compare(program(script, host), 0, overrides)
    assert outcome in ("agrees", "left to the plain search: which schedules are possible")


def test_with_many_quiet_tasks_it_may_use_the_plain_searchs_share_of_the_work():
    def work_to_reject(limits):
        script = each(*[""] * 16, "v = 1", "v = 2", "v = 3")
        search = new_search(program(script), None, limits)
        search.wants_tracking, search.given = True, GivenLog(["x"], typed=False, captured=True)
        ask(search, lambda: list(search.reduced_runs(ANY)))
        return search.work

    needed = work_to_reject(Limits())
    assert work_to_reject(Limits(work=2 * needed)) == needed
