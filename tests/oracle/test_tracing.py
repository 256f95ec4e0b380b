"""A trace follows a schedule through the steps of the standard."""

import math
import re

import pytest
from trace_truths import faults, labelled

from conformance.scenario import load_all
from spec_model import Limits, Program, steps_reached, trace
from spec_model.oracle import tracing

SCRIPT = """setTimeout(function tick() {
  console.log('timer');
});
$loop.queueTask('other', () => console.log('other'));
queueMicrotask(() => console.log('microtask'));"""
USUAL, OTHER = ["microtask", "timer", "other"], ["microtask", "other", "timer"]
TWO_TIMERS = "for (const ms of [5, 1]) setTimeout(() => console.log(ms), ms)"
FAR_APART = TWO_TIMERS.replace("5", "500")


def logs(*args, **options):
    return [order["log"] for order in trace(*args, **options)["orders"]]


def test_a_trace_shows_the_state_in_which_each_line_is_printed():
    usual, other = trace(SCRIPT)["orders"]
    assert other["log"] == OTHER
    microtask, timer, _ = (labelled(step) for step in usual["steps"] if step["kind"] == "log")
    timer_id = [step["running"] for step in usual["steps"] if step["kind"] == "log"][1]["id"]
    assert (microtask["line"], microtask["flag"], microtask["printed"]) == (5, True, 1)
    assert microtask["queues"]["other"] == ["queued callback (other), from line 4"]
    assert microtask["parallel"] == [
        {"id": timer_id, "kind": "timer", "label": "0 ms timer, from line 1", "due": 0}
    ]
    assert (timer["line"], timer["stack"], timer["flag"]) == (2, ["tick"], False)
    assert other["choices"][0]["others"] == ["0 ms timer, from line 1"]


def test_the_document():
    document = trace("console.log('a');\nthrow new Error('no')")
    (order,) = document.pop("orders")
    assert document == {
        "format": 2,
        "page": False,
        "files": [],
        "slack": None,
        "source": "console.log('a');\nthrow new Error('no')",
        "host": "html",
        "complete": True,
        "more_if_held_back": False,
    }
    assert order.pop("steps")
    error = {"name": "Error", "message": "no", "line": 2, "hint": "", "file": ""}
    assert order == {
        "log": ["a"],
        "choices": [],
        "truncated": False,
        "errors": [error],
        "late": False,
        "partings": [None],
    }


def test_the_steps_of_a_script():
    script = "function f() {\n  console.log('a');\n}\n(() => {\n  f();\n})();"
    (order,) = trace(script)["orders"]
    own = [labelled(step) for step in order["steps"] if step["kind"] != "spec"]
    assert [(step["kind"], step["text"], step["line"], step["stack"][1:]) for step in own] == [
        ("start", "Nothing has run yet.", None, []),
        ("script", "Line 4 runs.", 4, []),
        ("script", "(anonymous) is called.", 4, ["(anonymous)"]),
        ("script", "Line 5 runs.", 5, ["(anonymous)"]),
        ("script", "f is called.", 1, ["(anonymous)", "f"]),
        ("log", "The console prints: a", 2, ["(anonymous)", "f"]),
    ]
    assert {(step["algorithm"], step["url"], step["number"]) for step in own} == {("", "", "")}
    assert (order["steps"][-1]["line"], order["steps"][-1]["stack"]) == (None, [])


def test_a_line_that_makes_two_calls_is_one_step():
    (order,) = trace("clearTimeout(0); clearTimeout(0)")["orders"]
    assert [step["text"] for step in order["steps"] if step["kind"] == "script"] == ["Line 1 runs."]


def test_a_step_of_the_standard_has_its_number_and_link():
    (order,) = trace("queueMicrotask(() => {\n  throw 1;\n})")["orders"]
    steps = {(step["algorithm"], step["number"]): step for step in order["steps"]}
    taken = steps["perform a microtask checkpoint", "3.1"]
    assert taken["kind"] == "spec"
    assert taken["url"].endswith("#perform-a-microtask-checkpoint")
    assert steps["queue microtask", "1"]["line"] == 1
    assert steps["invoke a callback function", "14.2"]["line"] is None


def test_a_choice_is_a_step():
    _, order = trace(SCRIPT)["orders"]
    (choice,) = order["choices"]
    assert choice["taken"] == "queued callback (other), from line 4"
    step = order["steps"][choice["step"]]
    assert step["kind"] == "choice"
    assert step["text"] == f"Several things may happen next. This order takes: {choice['taken']}."


def test_a_trace_follows_a_given_log_or_comes_nearest():
    assert logs(SCRIPT, OTHER) == [OTHER]
    assert logs(SCRIPT, ["microtask", "other", "wrong"]) == [OTHER]
    assert not trace(SCRIPT, OTHER)["complete"]


def test_a_given_log_is_typed_unless_it_is_said_not_to_be():
    spaced = ["microtask ", "other", "timer"]
    assert logs(SCRIPT, spaced) == [OTHER]
    assert logs(SCRIPT, spaced, typed=False) == [USUAL]


def test_a_prefix_is_traced_only_as_far_as_it_goes():
    assert logs(SCRIPT, OTHER[:2], prefix=True) == [OTHER[:2]]
    assert logs(SCRIPT, OTHER[:2]) == [OTHER]


def test_the_slack_decides_which_orders_there_are():
    assert logs(TWO_TIMERS, None, 0) == logs(TWO_TIMERS, None, 3) == [["1", "5"]]
    assert logs(FAR_APART) == [["1", "500"]]
    assert logs(TWO_TIMERS, None, 4) == [["1", "5"], ["5", "1"]]
    with pytest.raises(ValueError, match="slack"):
        trace(TWO_TIMERS, None, -1)


@pytest.mark.parametrize("slack", [None, 0, math.inf])
def test_a_late_log_is_followed_too(slack):
    assert logs(FAR_APART, ["500", "1"], slack) == [["500", "1"]]
    assert logs(FAR_APART, ["500", "wrong"], slack) == [["500", "1"] if slack else ["1", "500"]]


def test_there_is_a_limit_to_the_orders():
    script = "for (const n of 'abcd') $loop.queueTask(n, () => console.log(n))"
    assert len(logs(script)) == 12
    assert not trace(script, limit=1)["complete"]


def test_a_long_trace_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_STEPS", 10)
    _, order = trace(SCRIPT)["orders"]
    assert (len(order["steps"]), order["truncated"]) == (10, True)
    assert (order["log"], order["choices"]) == (OTHER, [])


@pytest.mark.parametrize("log", [None, ["wrong"]])
def test_an_endless_program_is_traced_as_it_begins(log):
    script = "setInterval(() => console.log('a'), 10)"
    (order,) = trace(script, log, limits=Limits(tasks=5))["orders"]
    assert (order["log"][0], order["truncated"]) == ("a", True)


def test_the_host_can_be_given():
    document = trace("setTimeout(Object); setImmediate(Object)", host="node")
    assert document["host"] == "node"
    assert document["orders"][0]["choices"][0]["others"] == ["on to the next phase"]


def test_a_rejection_is_reported_even_if_nobody_listens():
    (order,) = trace("Promise.reject()")["orders"]
    steps = {(step["algorithm"], step["number"]) for step in order["steps"]}
    assert ("notify about rejected promises", "4.1.2") in steps
    assert "notify_about_rejected_promises:4.1.2" in steps_reached("Promise.reject()")


def test_steps_are_counted_in_other_schedules_than_the_usual():
    script = (
        "let late; setTimeout(() => (late = true)); onmessage = () => late || {}; postMessage(0)"
    )
    assert "clear_timeout:1" in steps_reached(script.format("clearTimeout(0)"))
    assert "clear_timeout:1" not in steps_reached(script.format("0"))


def test_what_only_some_consoles_print_is_no_step():
    (order,) = trace("console.timeEnd('unknown'); console.log({})", ["{}"])["orders"]
    assert [step["text"] for step in order["steps"] if step["kind"] == "log"] == [
        "The console prints: {}"
    ]


def test_the_orders_of_a_real_clock_follow_those_of_a_perfect_one():
    document = trace(TWO_TIMERS)
    assert [(order["log"], order["late"]) for order in document["orders"]] == [
        (["1", "5"], False),
        (["5", "1"], True),
    ]
    assert document["complete"]
    assert not trace(TWO_TIMERS, limit=1)["complete"]


def own_steps(source, **options):
    steps = trace(source, **options)["orders"][0]["steps"]
    return [labelled(step) for step in steps[1:] if step["kind"] != "spec"]


@pytest.mark.parametrize("host", ["html", "node"])
def test_lines_that_only_call_or_await_are_steps(host):
    script = """async function main() {
      await never;
    }
    let go, never = { then(resolve) { go = resolve; } };
    main();
    queueMicrotask(() => go());"""
    steps = [(step["line"], step["text"], step["stack"]) for step in own_steps(script, host=host)]
    assert steps[1:4] == [
        (5, "Line 5 runs.", ["(script)"]),
        (1, "main is called.", ["(script)", "main"]),
        (2, "main awaits, on line 2.", ["(script)", "main"]),
    ]
    assert steps[-1] == (2, "main resumes, on line 2.", ["main"])


def test_linking_a_module_runs_none_of_its_lines():
    page = """<script type="module">import "./m.js";
    console.log(1);</script>"""
    steps = own_steps(Program(page, page=True, files={"m.js": "export const x = 0;"}))
    assert [step["text"] for step in steps if step["stack"]] == [
        "Line 1 of m.js runs.",
        "The console prints: 1",
    ]


def test_a_promise_job_says_what_it_is_for():
    script = """const soon = Promise.resolve().then();
    (async function main() { await soon; console.log(1); })();
    soon.then(() => console.log(2));
    new Promise((resolve) => resolve(soon));
    (async function each() { for await (const _ of [0]) console.log(3); })();
    console.log(0);"""
    first, *others = (step for step in own_steps(script) if step["kind"] == "log")
    assert first["microtasks"][:2] == [
        "promise job that passes a result on, from line 1",
        "promise job that adopts a thenable, from line 4",
    ]
    assert [step["running"] for step in others] == [
        "promise job that resumes main, from line 2",
        "promise job that calls a handler, from line 3",
        "promise job that resumes each",
    ]


@pytest.mark.parametrize("runner", ["eval({})", "setTimeout({})", "Function({})()"])
def test_code_made_from_text_is_on_no_line_of_the_file(runner):
    script = "0;\n" + runner.format('"(function inner() { console.log(1) })()"')
    (step,) = (step for step in own_steps(script) if step["kind"] == "log")
    assert (step["stack"][-1], step["line"]) == ("inner", None)


def test_an_attributes_code_is_on_its_lines_of_the_page():
    page = """<p id=a onclick="console.log(this.id)"></p>
    <p id=b onclick="console.log(this.id)"></p>
    <p id=c onclick="console.log(this.id)"></p>
    <p id=d onclick="0;&#10;console.log(this.id)"></p>
    <p id=e
       onclick="console.log(this.id);
                null.x"></p>
    <script>c.setAttribute("onclick", "console.log(this.id)");
    for (const p of [a, b, c, d, e]) p.click();</script>"""
    (order,) = trace(Program(page, page=True))["orders"]
    printing = [step["line"] for step in order["steps"] if step["kind"] == "log"]
    assert printing == [1, 2, None, None, 6]
    assert [(error["file"], error["line"]) for error in order["errors"]] == [("", 7)]
    own = (step["text"] for step in order["steps"] if step["kind"] == "script")
    calls = {text for text in own if text.endswith(" is called.")}
    assert calls == {"onclick is called."}


def test_a_windows_trace_ends_on_a_step_that_is_true_of_a_window():
    assert trace("0")["orders"][0]["steps"][-1]["text"].startswith("A window's turn is over.")


def test_only_an_error_that_stays_uncaught_is_one():
    script = """Promise.reject(new Error("caught")).catch(() => {});
    Promise.reject(new Error("lost"));
    queueMicrotask(() => { throw new RangeError("thrown"); });"""
    errors = [(s["line"], s["text"]) for s in own_steps(script) if s["kind"] == "error"]
    assert errors == [
        (2, "A promise is rejected, and never gets a handler: Error: lost"),
        (3, "The script does not catch an exception: RangeError: thrown"),
    ]


def test_repetition_is_folded_and_no_step_is_lost(monkeypatch):
    script = "(async () => { for (let i = 0; i < 200; i++) await (i % 50 || console.log(i)) })()"
    (folded,) = trace(script)["orders"]
    monkeypatch.setattr("spec_model.oracle.folding.WHOLE", math.inf)
    (whole,) = trace(script)["orders"]
    at = 0
    for step in folded["steps"]:
        is_fold = step["kind"] == "fold"
        at += int(re.sub(r"\D", "", step["text"]) or 1) if is_fold else 1
        keys = ("microtasks", "printed", "stack") if is_fold else step
        assert all(step[key] == whole["steps"][at - 1][key] for key in keys)
    assert at == len(whole["steps"]) > 2 * len(folded["steps"])
    assert [step["text"] for step in folded["steps"] if step["kind"] == "log"][-1].endswith("150")


def test_a_choice_between_two_behaviours_shows_where_it_sets_orders_apart():
    script = """let depth = 0;
    const id = setInterval(() => {
      Promise.resolve().then(() => {});
      if (++depth === 8) clearInterval(id), console.log("interval");
    });
    setTimeout(() => console.log("timer"), 3);"""
    one, other = trace(script, slack=0)["orders"]
    assert one["choices"][one["partings"][1]]["taken"].startswith("the timer's task still counts")
    assert other["choices"][other["partings"][0]]["taken"].startswith("no task counts as running")


def test_a_sample_of_the_scenarios_shows_nothing_false():
    """`nox -s traces` checks them all."""
    named = ("events/scripted-click-runs-microtasks-afterwards", "node/reads-complete-in-any-order")
    scenarios = load_all()
    sample = scenarios[::25] + [each for each in scenarios if each.name in named]
    assert {each.name: found for each in sample if (found := faults(each.program))} == {}
