"""The state of the loop, as a trace shows it when a line is printed."""

import pytest

from spec_model import Program, trace

KEYS = ("running", "flag", "microtasks", "clock")


def states(script, host):
    (order,) = trace(Program(script, host=host, network="fixed"), limit=1)["orders"]
    return [step for step in order["steps"] if step["kind"] == "log"]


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
        ("rendering", "frame, from line 4", None),
        ("network", "response to /, from line 2", None),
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
        ["immediate, from line 3", False, [], 0],
        ["microtask callback, from line 1", True, [], 7],
    ]
    assert immediate["queues"]["setImmediate"] == ["immediate, from line 3"]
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
def test_long_queues_are_cut(host, task, monkeypatch):
    monkeypatch.setattr(f"spec_model.oracle.{host}.host.MOST_SHOWN", 2)
    three = f"{task}; queueMicrotask(Object); setTimeout(Object);" * 3
    (state,) = states(three + "console.log(0)", host)
    queues = [max(state["queues"].values(), key=len), state["microtasks"], state["parallel"]]
    assert [len(queue) for queue in queues] == [2, 2, 2]
