"""Loops in a Python worker and over JSON lines."""

import shutil
import sys

import psutil
import pytest
from command_line import LOOPS, ROOT, loopspec, results, runs, verdicts, write, write_scenarios
from needs import require

from conformance.targets.kept import KEEPER

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

EXAMPLES = ROOT / "examples" / "loops"
FINE = "setTimeout(() => console.log('é'), 1)"


def test_a_misbehaving_loop_costs_one_result_each_time():
    delays = {
        "a_hang": 101,
        "b_raise": 102,
        "c_die": 103,
        "d_exit": 104,
        "e_read": 105,
        "f_fine": 1,
    }
    write_scenarios(
        **{name: f"setTimeout(() => console.log(1), {n})" for name, n in delays.items()}
    )
    before = set(psutil.Process().children(recursive=True))
    done = loopspec("test", f"{LOOPS}:Moody", "--scenarios", "suite", "--timeout", 1)
    assert done.exit_code == 1
    assert list(verdicts().values()) == ["timeout", "crash", "crash", "crash", "crash", "pass"]
    found = results()
    assert "in set_timer" in found["a_hang"]["stderr"]
    assert "set_timer() raised KeyError: 'no such timer'" in found["b_raise"]["reason"]
    assert "status 7" in found["c_die"]["reason"]
    assert "setting a timer" in found["c_die"]["stderr"]
    assert (found["f_fine"]["log"], runs()[0]["version"]) == (["1"], "1.2")
    left = set(psutil.Process().children(recursive=True)) - before
    assert [each for each in left if KEEPER not in each.cmdline()] == []


@pytest.mark.parametrize("target", ["sim.core:Loop", "sim/core.py:Loop", "elsewhere/t.toml"])
def test_a_loop_in_a_package(target):
    write("sim/__init__.py", "")
    write("sim/core.py", "from .base import Loop")
    write("sim/base.py", (EXAMPLES / "minimal.py").read_bytes())
    write("elsewhere/t.toml", 'loop = "../sim/core.py:Loop"')
    write("queue.py", "raise SystemExit('this is not the standard library')")
    write_scenarios(fine=FINE)
    assert loopspec("test", target, "--scenarios", "suite").exit_code == 0
    assert results()["fine"]["log"] == ["é"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (f"{LOOPS}:Minimall", "did you mean 'Minimal'"),
        (f"{LOOPS}:LacksRun", "LacksRun lacks run()"),
        (f"{LOOPS}:WrongParameters", "cannot be called as queue_task(source, callback)"),
        (f"{LOOPS}:NeedsArguments", "missing 1 required positional argument"),
        ("gone.py:Loop", "there is no file gone.py"),
        ("gone:Loop", "No module named 'gone'"),
        ("bad.py:Loop", "bad.py, line 2"),
    ],
)
def test_a_loop_that_does_not_start_gets_one_line(target, message):
    write("bad.py", "\nclass Loop(:\n")
    write_scenarios(fine=FINE)
    done = loopspec("test", target, "--scenarios", "suite")
    assert (done.exit_code, done.stderr.count("\n"), message in done.stderr) == (2, 1, True)


def test_a_declared_feature_that_the_loop_lacks_is_a_failure():
    write("t.toml", f"loop = '{LOOPS}:Minimal'\nfeatures = ['animation-frames']")
    write_scenarios(frame="requestAnimationFrame(() => {})", timer=FINE)
    loopspec("test", "t.toml", "--scenarios", "suite")
    assert verdicts() == {"frame": "fail", "timer": "unsupported"}


def test_the_javascript_loop_conforms():
    require(shutil.which("node"), "install Node.js")
    sections = ["-k", "task-queues/", "-k", "processing-model/", "-k", "clear", "-k", "flag"]
    assert loopspec("test", EXAMPLES / "javascript.toml", *sections).exit_code == 0
    exercised = {rule for result in results().values() for rule in result["rules"]}
    assert {"first-runnable", "checkpoint-flag", "timer-cancellation"} <= exercised


def test_a_javascript_loop_that_misbehaves_costs_one_result_each_time():
    require(shutil.which("node"), "install Node.js")
    faults = """set_timer: ({ delay_ms, callback }) => {
        if (delay_ms === 101) for (;;);
        if (delay_ms === 102) throw new Error("no such timer");
        if (delay_ms === 103) writeSync(1, "debugging\\n");
        if (delay_ms === 104) remote(callback)();
        if (delay_ms === 105) remote(999)();
        return loop.add(loop.time + delay_ms, remote(callback));
      },
      unused: ({ delay_ms, callback }) =>"""
    source = (EXAMPLES / "loop.mjs").read_text(encoding="utf-8")
    write("loop.mjs", source.replace("set_timer: ({ delay_ms, callback }) =>", faults))
    shutil.copy(EXAMPLES / "javascript.toml", ".")
    write_scenarios(**{f"d{n}": f"setTimeout(() => console.log(1), {n})" for n in range(101, 107)})
    loopspec("test", "javascript.toml", "--scenarios", "suite", "--timeout", 1.5)
    assert list(verdicts().values()) == ["timeout", "crash", "crash", "fail", "crash", "pass"]
    assert "no such timer" in results()["d102"]["stderr"]
    assert "'debugging'" in results()["d103"]["reason"]


def test_a_loop_of_a_newer_format_is_refused():
    hello = 'print(\'{"type": "hello", "format": 2}\')'
    write("hello.py", hello)
    write("t.toml", f"command = ['{sys.executable}', 'hello.py']\nprotocol = 'loop'")
    done = loopspec("targets", "--check", "t.toml")
    assert (done.exit_code, "format: Input should be 1" in done.stderr) == (2, True)
