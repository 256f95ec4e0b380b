"""The state of the loop, as a trace shows it when a line is printed."""

import pytest
from trace_truths import labelled

from spec_model import Program, trace

KEYS = ("running", "flag", "microtasks", "clock")


def states(script, host):
    (order,) = trace(Program(script, host=host, network="fixed"), limit=1)["orders"]
    return [labelled(step) for step in order["steps"] if step["kind"] == "log"]


def waits(state):
    return [(wait["kind"], wait["label"], wait["due"]) for wait in state["parallel"]]


def test_a_window():
    script, job, frame = states(
        """setTimeout(() => queueMicrotask(() => console.log(1)), 7);
        fetch('/'); onload = Object;
        $loop.setFullyActive('d', false); $loop.queueTask('x', Object, 'd'); queueMicrotask(Object);
        requestAnimationFrame(() => { setTimeout(Object, 1); console.log(2); }); console.log(0);""",
        "html",
    )
    assert [[state[key] for key in KEYS] for state in (script, job, frame)] == [
        ["run the script", False, ["microtask callback, from line 3"], 0],
        ["microtask callback, from line 1", True, [], 7],
        ["frame, from line 4", False, [], 16.7],
    ]
    assert script["queues"]["x"] == ["queued callback (x), from line 3, not runnable"]
    assert waits(script) == [
        ("timer", "7 ms timer, from line 1", 7),
        ("parser", "end of parsing", None),
        ("network", "response to /, from line 2", None),
        ("rendering", "frame, from line 4", None),
    ]
    assert waits(frame) == [("timer", "1 ms timer, from line 4", 17.7)]


def test_node():
    script, immediate, job = states(
        """setTimeout(() => queueMicrotask(() => console.log(1)), 7);
        setTimeout(Object, 9).unref(); require('fs').readFile('a', Object);
        clearImmediate(setImmediate(Object)); setImmediate(console.log, 2); setImmediate(Object);
        queueMicrotask(Object); process.nextTick(Object); console.log(0);""",
        "node",
    )
    assert [[state[key] for key in KEYS] for state in (script, immediate, job)] == [
        ["entry script", False, ["microtask callback, from line 4"], 0],
        ["immediate #2, from line 3", False, [], 0],
        ["microtask callback, from line 1", True, [], 7],
    ]
    assert immediate["queues"]["setImmediate"] == ["immediate #3, from line 3"]
    assert waits(script) == [
        ("timer", "timeout of 7 ms, from line 1", 7),
        ("timer", "timeout of 9 ms, from line 2, no ref", 9),
        ("file", "file read, from line 2", None),
    ]


@pytest.mark.parametrize("host", ["html", "node"])
def test_nothing_runs_between_tasks(host):
    (order,) = trace("setTimeout(Object, 5); setTimeout(Object, 9)", host=host)["orders"]
    assert None in [step["running"] for step in order["steps"]]


@pytest.mark.parametrize(
    ("host", "task"), [("html", "$loop.queueTask('x', Object)"), ("node", "setImmediate(Object)")]
)
def test_of_a_long_queue_a_trace_has_the_ends(host, task):
    many = f"for (let i = 0; i < 50; i++) {{ {task}; queueMicrotask(Object); setTimeout(Object) }}"
    (state,) = states(many + "\nqueueMicrotask(Object)\nconsole.log(0)", host)
    assert max(state["queues"].values(), key=len)[8] == "38 more"
    assert state["parallel"][8] == {"id": None, "label": "38 more", "count": 38}
    assert state["microtasks"][7:] == [
        "microtask callback #8, from line 1",
        "39 more",
        *(f"microtask callback #{number}, from line 1" for number in (48, 49, 50)),
        "microtask callback, from line 2",
    ]
