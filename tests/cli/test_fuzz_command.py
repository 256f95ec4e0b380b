"""`loopspec fuzz`, as people call it."""

import itertools
import json
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from command_line import LOOPS

from conformance import scenario
from conformance.cli.main import loopspec
from conformance.generate.fuzz import campaign
from spec_model.answers import Judgement, Verdict


def run(*words):
    return CliRunner().invoke(loopspec, words, catch_exceptions=False)


def saved_run(out="loopspec-out"):
    [only] = json.loads(Path(out, "results.json").read_text(encoding="utf-8"))["runs"]
    return only


def programs(out="loopspec-out"):
    return [(each["name"], each["script"], each["log"]) for each in saved_run(out)["results"]]


def test_a_fault_is_shrunk_and_saved_and_its_rerun_command_fails():
    target = f"{LOOPS}:NewestMicrotaskFirst"
    ended = run("fuzz", target, "--programs", "8", "--seed", "1", "--out", "my out")
    assert ended.exit_code == 1
    assert "Cause 1: newest-microtask-first" in ended.output
    assert Path("my out/report.html").exists()

    [kept] = scenario.load_all("my out/found")
    assert kept.script.count("\n") == 2
    [[first, second]] = kept.permitted
    assert kept.forbidden == [[second, first]]

    _, *words = shlex.split(saved_run("my out")["results"][0]["rerun"])
    assert run(*words).exit_code == 1
    assert run("test", "example", "--scenarios", "my out/found").exit_code == 0


def test_the_printed_command_repeats_a_run_with_any_number_of_jobs():
    ended = run("fuzz", "example", "--programs", "10")
    assert ended.exit_code == 0
    assert f"with seed {saved_run()['seed']}\n" in ended.output
    words = shlex.split(re.search(r"Repeat: +loopspec (.*)", ended.output)[1])
    assert run(*words, "--jobs", "2", "--out", "again").exit_code == 0
    assert programs("again") == programs()
    assert len(programs()) == 10


def test_an_old_fault_is_tried_first_until_it_is_fixed_and_a_seed_replays_nothing():
    Path("loop.py").write_text(MARKS_ITS_PROGRESS)
    run("fuzz", "loop.py:Loop", "--programs", "8", "--seed", "1")
    [kept] = scenario.load_all("loopspec-out/found")

    def remembered(*words):
        run("fuzz", "loop.py:Loop", "--programs", "1", *words)
        drawn = [each for each in saved_run()["results"] if not each["name"].startswith("found/")]
        assert drawn[-1]["name"].startswith("generated/")
        return [(each["script"], each["verdict"]) for each in drawn[:-1]]

    assert remembered("--seed", "1") == []
    Path("loop.py").write_text(MARKS_ITS_PROGRESS.replace("appendleft", "append"))
    assert remembered() == [(kept.script, "pass")]
    assert remembered() == []


def test_a_remembered_program_fails_the_run_and_a_damaged_entry_is_passed_over():
    words = ["fuzz", f"{LOOPS}:NewestMicrotaskFirst", "--programs"]
    run(*words, "8", "--seed", "1")
    for entry in list(Path("loopspec-out/hypothesis").glob("*/*")):
        entry.with_name("damaged").write_bytes(b'["x", ["classic", \xff')
        entry.with_name("older").write_bytes(b'["x", ["no-such-form", []]]')
    assert run(*words, "1").exit_code == 1
    [old] = [each for each in saved_run()["results"] if each["name"].startswith("remembered/")]
    assert run(*shlex.split(old["rerun"])[1:]).exit_code == 1


def test_shipped_known_failures_count_only_when_asked_for():
    words = ["fuzz", "asyncio", "--programs", "8", "--seed", "1"]
    assert run(*words).exit_code == 1
    found = [each for each in saved_run()["results"] if each["name"].startswith("found/")]
    names = [departure["name"] for each in found for departure in each["diagnosis"]]
    Path("known.toml").write_text(f"departures = {json.dumps(names)}")
    ended = run(*words, "--known-failures", "known.toml", "--out", "again")
    assert ended.exit_code == 0
    assert "Known, and no fault of the run" in ended.output
    assert not Path("again/found").exists()


def test_an_exhaustive_run_says_how_many_programs_that_was():
    ended = run("fuzz", "quickjs", "--exhaustive", "1")
    assert ended.exit_code == 0
    assert f"Ran {len(programs())} programs" in ended.output
    assert "every one of up to 1 operation" in ended.output


def test_later_programs_are_counted_and_not_kept(monkeypatch):
    monkeypatch.setattr(campaign, "LISTED", 3)
    ended = run("fuzz", "quickjs", "--programs", "8", "--seed", "1")
    assert (len(programs()), saved_run()["unlisted"]) == (3, {"passed": 5})
    assert "8/8 judged" in ended.output


@pytest.mark.parametrize(
    ("undecided", "limit", "status"),
    [
        ({5}, "schedules", 0),
        ({95}, "schedules", 0),
        ({5, 95}, "schedules", 3),
        ({94, 95}, "schedules", 3),
        ({95}, "seconds", 3),
    ],
)
def test_at_most_one_log_in_a_hundred_may_be_undecided(monkeypatch, undecided, limit, status):
    numbers = itertools.count()

    def check(*question):
        if next(numbers) in undecided:
            return Judgement(Verdict.UNDECIDED, "A limit was reached.", limit=limit)
        return Judgement(Verdict.PASS, "")

    monkeypatch.setattr("conformance.suite.judge.check_log", check)
    monkeypatch.setattr(campaign, "LISTED", 50)
    monkeypatch.setattr("conformance.generate.fuzz.campaign._is_measured", lambda *_: False)
    Path("hi.toml").write_text("command = ['echo', 'hi']\nclock = 'virtual'")
    assert run("fuzz", "hi.toml", "--programs", "100", "--seed", "1").exit_code == status
    badge = json.loads(Path("loopspec-out/badges/hi.json").read_text())
    assert (badge["color"] == "brightgreen") == (status == 0)
    assert ("<error" in Path("loopspec-out/junit.xml").read_text()) == (status != 0)


def test_a_fault_is_shown_even_if_it_cannot_be_saved():
    Path("loopspec-out").mkdir()
    Path("loopspec-out/found").touch()
    ended = run("fuzz", f"{LOOPS}:NewestMicrotaskFirst", "--programs", "8", "--seed", "1")
    assert (ended.exit_code, "cannot be written" in ended.stderr) == (2, True)
    assert "Cause 1: newest-microtask-first" in ended.stdout


def test_a_rerun_shows_one_program_and_leaves_the_report_alone():
    run("fuzz", f"{LOOPS}:NewestMicrotaskFirst", "--programs", "8", "--seed", "1")
    before = saved_run()
    failures = [each for each in before["results"] if each["verdict"] == "fail"]
    for failure in failures[0], failures[-1]:
        ended = run(*shlex.split(failure["rerun"])[1:])
        assert (ended.exit_code, "1 failed, 1/1 judged" in ended.output) == (1, True)
        assert all(line in ended.output for line in failure["script"].splitlines())
        assert "nearest permitted" in ended.output
        assert saved_run() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["example", "--exhaustive", "50"], "the limit is"),
        (["example", "--exhaustive", "2", "--programs", "5"], "leave out --programs"),
        (["example", "--host", "node"], "lacks the node host"),
        (["example", "--programs", "0"], "--programs"),
        (["example", "--out", f"{__file__}/out"], "cannot be written"),
        (["example", "--rerun", "3"], "needs the --seed"),
        (["example", "--exhaustive", "1", "--rerun", "999"], "there are only"),
        (["exmaple"], "did you mean 'example'"),
    ],
)
def test_bad_usage(words, message):
    ended = run("fuzz", *words)
    assert (ended.exit_code, message in ended.output) == (2, True), ended.output
    assert not Path("loopspec-out/results.json").exists()


MARKS_ITS_PROGRESS = """
from conformance.targets.embedded.example import ExampleLoop

class Loop(ExampleLoop):
    def queue_microtask(self, callback):
        self.microtasks.appendleft(callback)

    def run(self):
        with open("runs", "a") as file:
            file.write(".")
        super().run()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGTERM")
def test_results_and_findings_survive_an_interrupt():
    Path("loop.py").write_text(MARKS_ITS_PROGRESS)
    Path("runs").touch()
    words = ["fuzz", "loop.py:Loop", "--programs", "1000000", "--seed", "1"]
    with subprocess.Popen([sys.executable, "-m", "conformance", *words]) as process:
        while Path("runs").stat().st_size < 60 and process.poll() is None:
            time.sleep(0.05)
        process.terminate()  # Handled as Ctrl-C is, which a background job would ignore.
    assert process.returncode == 130
    assert saved_run()["interrupted"]
    assert scenario.load_all("loopspec-out/found")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGTERM")
def test_an_interrupt_that_lands_in_a_finalizer_is_not_lost():
    script = """
import signal, time
from conformance.suite.interrupts import interrupt_on

class Dropped:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

interrupt_on([signal.SIGTERM])
try:
    Dropped()
    for _ in range(2000):
        time.sleep(0.01)
except KeyboardInterrupt:
    print("heard")
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("heard\n", "")
