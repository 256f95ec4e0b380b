"""The harness never fails a conforming loop, and never does a broken one's job."""

import runpy
from functools import cache

import pytest
from command_line import LOOPS

from conformance import scenario
from conformance.generate import sample
from conformance.suite.judge import Settings, features_of, judge
from conformance.targets.loops.abilities import abilities_of
from conformance.targets.loops.harness import Harness
from conformance.targets.loops.target import LoopTarget
from spec_model import Limits, Program

CLASSES = runpy.run_path(str(LOOPS))


class InProcess(LoopTarget):
    def __init__(self, name):
        self.name = name
        self.adopt(abilities_of(CLASSES[name]()))

    def start(self):
        pass

    def run(self, job):
        return Harness(CLASSES[self.name], self.abilities).run(job)

    def stop(self):
        pass


@cache
def suite():
    return [each for each in scenario.load_all() if each.host == "html"]


def result(name, script):
    return judge(InProcess(name), Program("const log = console.log;" + script))


@pytest.mark.parametrize(
    ("name", "sections"),
    [
        ("RandomSource", ("task-queues", "rendering", "networking", "page-load", "promise-rej")),
        ("NewestSourceFirst", ("task-queues", "processing-model")),
        ("MinimalAndRandom", ("errors", "messaging", "microtask-checkpoint", "timers")),
        ("Clamps", ("timers",)),
    ],
)
def test_an_odd_but_legal_loop_is_never_failed(name, sections):
    """tests/long/legal_loops.py gives each of them everything."""
    target = InProcess(name)
    scenarios = [each for each in suite() if each.name.startswith(sections)]
    programs = sample(20, seed=3, features=features_of(target))
    results = [judge(target, each) for each in [*scenarios, *programs]]
    wrong = [each for each in results if each.verdict not in ("pass", "unsupported")]
    assert [(each.name, each.script, each.reason) for each in wrong] == []
    assert sum(each.verdict == "pass" for each in results) > len(results) * 0.6


@pytest.mark.parametrize(
    ("name", "section"),
    [
        ("NoCheckpointAfterTasks", "processing-model"),
        ("OneMicrotaskPerTask", "microtask-checkpoint"),
        ("NoFlag", "microtask-checkpoint"),
        ("EmptyCheckpoint", "events"),
        ("NewestMicrotaskFirst", "microtask-checkpoint"),
        ("NewestTaskFirst", "task-queues"),
        ("IgnoresRunnable", ("task-queues", "processing-model")),
        ("BlocksOnTheHead", ("task-queues", "processing-model")),
        ("NewestTimerWinsTies", "timers"),
        ("IgnoresDelays", "timers"),
        ("ClaimsToClamp", "timers"),
        ("ClampsEarly", "timers"),
        ("CancelsNothing", "timers"),
        ("FramesBackwards", "rendering"),
    ],
)
def test_the_suite_catches_each_typical_fault(name, section):
    target = InProcess(name)
    chosen = [each for each in suite() if each.name.startswith(section)]
    assert any(judge(target, each).verdict in ("fail", "late") for each in chosen)


def test_calls_of_checkpoint_do_not_hide_a_missing_one_after_a_task():
    script = "setTimeout(() => log('t')); queueMicrotask(() => log('m'))"
    found = result("NoCheckpointAfterTasks", script)
    assert (found.verdict, found.log) == ("fail", ["t", "m"])


def test_a_missing_flag_shows_with_two_observers_and_not_in_a_long_chain():
    observers = """
        const node = document.createElement("p");
        for (const name of "ab") {
          new MutationObserver(() => { log(name); queueMicrotask(() => log("m" + name)); })
            .observe(node, { attributes: true });
        }
        node.setAttribute("x", "1");"""
    assert result("NoFlag", observers).log == ["a", "ma", "b", "mb"]
    assert result("ExampleLoop", observers).log == ["a", "b", "ma", "mb"]
    chain = "let n = 3000; (function next() { n-- ? queueMicrotask(next) : log('end'); })()"
    assert result("NoFlag", chain).verdict == "pass"


LISTENERS = """
    addEventListener("message", () => { log("first"); queueMicrotask(() => log("m")); });
    addEventListener("message", () => log("second"));
    postMessage(0, "*");"""
CLEARED_IN_A_MICROTASK = """
    const id = setInterval(() => { log("tick"); queueMicrotask(() => clearInterval(id)); }, 5);"""


def test_a_program_that_needs_checkpoint_is_unsupported_without_it():
    assert result("ExampleLoop", LISTENERS).log == ["first", "m", "second"]
    assert result("Minimal", LISTENERS).verdict == "unsupported"
    assert result("Minimal", CLEARED_IN_A_MICROTASK).verdict == "pass"


def test_an_error_listener_that_a_microtask_adds_needs_checkpoint():
    script = """setTimeout(() => {
          queueMicrotask(() => addEventListener("error", () => log("heard")));
          throw new Error();
        });"""
    assert (result("ExampleLoop", script).verdict, result("Minimal", script).verdict) == (
        "pass",
        "unsupported",
    )


def test_a_program_that_ends_only_with_checkpoint_is_not_a_timeout():
    script = """let seen = false;
        addEventListener("message", () => { seen = false; queueMicrotask(() => (seen = true)); });
        addEventListener("message", () => (seen ? console.log("end") : postMessage(0, "*")));
        postMessage(0, "*");"""
    few_tasks = Settings(limits=Limits(tasks=100))
    found = [
        judge(InProcess(each), Program(script), few_tasks) for each in ("ExampleLoop", "Minimal")
    ]
    assert [each.verdict for each in found] == ["pass", "unsupported"]


def test_a_loop_may_starve_a_source():
    script = """let done = false;
        $loop.queueTask("starved", () => (done = true));
        (function poll() { done ? console.log("end") : $loop.queueTask("busy", poll); })();"""
    few_tasks = Settings(limits=Limits(tasks=30))
    assert (
        judge(InProcess("NewestSourceFirst"), Program(script), few_tasks).verdict == "unsupported"
    )


@pytest.mark.parametrize(
    "script",
    [
        "log(performance.now() >= 0)",
        "requestAnimationFrame(() => {})",
        "$loop.setFullyActive('a', false)",
        "$loop.queueTask('timer', () => log(1)); setTimeout(() => log(2))",
        "const c = new MessageChannel(); c.port1.postMessage(1);"
        "setTimeout(() => (c.port2.onmessage = () => log(1)), 5)",
    ],
)
def test_what_a_minimal_loop_has_no_method_for_is_unsupported(script):
    assert result("Minimal", script).verdict == "unsupported"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("MicrotasksAtOnce", "inside queue_microtask()"),
        ("TasksAtOnce", "inside queue_task()"),
        ("TimersTwice", "one callback twice"),
        ("TasksInCheckpoint", "a task inside checkpoint()"),
        ("OnAnotherThread", "another thread"),
    ],
)
def test_a_broken_contract_fails_without_entering_the_engine(name, reason):
    found = result(name, "setTimeout(() => log(1)); queueMicrotask(() => log(2))")
    assert (found.verdict, reason in found.reason) == ("fail", True)


def test_a_loop_on_a_real_clock_can_run_a_busy_wait():
    script = """setTimeout(() => log("t"), 20);
        const end = Date.now() + 5; while (Date.now() < end); log("s");"""
    assert (result("Sleeps", script).verdict, result("ExampleLoop", script).verdict) == (
        "pass",
        "unsupported",
    )


def test_a_loop_does_not_pass_the_rules_that_the_harness_keeps():
    assert {"timer-clamp", "promise-ticks", "checkpoint-flag"} <= InProcess("Minimal").harness_rules
    assert not {"timer-clamp", "checkpoint-flag"} & InProcess("Clamps").harness_rules
