"""What must not leave a run of `loopspec test` green, and what may."""

import json
import re
import shutil
from pathlib import Path

import pytest
import tomli
from command_line import loopspec, results, runs, write, write_scenarios
from needs import require

import spec_model
from conformance.departures import RETIRED
from conformance.suite import known
from reports.results import Result
from spec_model import Limits, Program

STEERED = "if (Math.random() < 0.999) console.log('a'); else console.log('b');"
SUITE = ("--scenarios", "suite")
KNOWN = ("--known-failures", "k.toml")


@pytest.fixture(autouse=True)
def project(in_an_empty_folder):
    write_scenarios(hi="console.log('hi')")
    says_hi()


def says_hi(keys=""):
    write("t.toml", f"command = ['echo', 'hi']\nclock = 'virtual'\n{keys}")


def run(*arguments):
    return loopspec("test", "t.toml", *SUITE, *arguments)


def green():
    """Whether the badge, JUnit and the summary are, each."""
    out = Path("loopspec-out")
    return {
        json.loads((out / "badges/t.json").read_text())["color"] == "brightgreen",
        not re.search("<error|<failure", (out / "junit.xml").read_text(encoding="utf-8")),
        "✅" in (out / "summary.md").read_text(encoding="utf-8"),
    }


@pytest.mark.parametrize("command", ["['echo', 'hi']", "['sh', '-c', 'grep -o hi || true']"])
def test_an_undecided_log_is_green_nowhere_even_if_it_is_empty(command):
    write("t.toml", f"command = {command}\nclock = 'virtual'")
    write_scenarios(steered=STEERED)
    done = run()
    assert (done.exit_code, green()) == (3, {False})
    assert "UNDECIDED steered" in done.stdout
    assert "UNDECIDED: 1 passed, 1 undecided, 1/2 judged" in done.stdout


@pytest.mark.parametrize("table", ["failures", "intermittent"])
def test_an_undecided_log_can_be_listed(table):
    write_scenarios(steered=STEERED)
    write("k.toml", f"[{table}]\nsteered = ''")
    assert (run(*KNOWN).exit_code, green()) == (0, {True})


def test_an_undecided_log_is_recorded():
    write_scenarios(steered=STEERED)
    assert run("--write-known-failures", "k.toml").exit_code == 0
    assert tomli.loads(Path("k.toml").read_text())["failures"] == {"steered": "undecided"}
    assert run(*KNOWN).exit_code == 0


def test_a_program_that_the_model_cannot_run_says_nothing_of_the_target():
    write_scenarios(long="for (let n = 0; n < 50; n++) setTimeout(() => {});")
    assert (run("--max-tasks", 10).exit_code, green()) == (0, {True})
    assert results()["long"]["verdict"] == "undecided"


def test_running_out_of_time_is_never_green_and_is_not_recorded():
    write_scenarios(spins="for (;;);")
    hurried = ("--max-seconds", 1, "--max-fuel", 10**15)
    assert (run(*hurried).exit_code, green()) == (3, {False})
    assert run(*hurried, "--write-known-failures", "k.toml").exit_code == 3
    assert "spins" not in Path("k.toml").read_text()
    write("k.toml", "[failures]\nspins = ''")
    assert run(*hurried, *KNOWN).exit_code == 3


def test_running_out_of_time_does_not_keep_a_stale_departure(monkeypatch):
    late = spec_model.check("for (;;);", [], limits=Limits(seconds=0.001))
    assert late.limit == "seconds"
    monkeypatch.setattr(spec_model, "check", lambda *question, **keys: late)
    listed = known.KnownFailures(("newest-microtask-first",))
    scenarios = {"a": known.Scenario.of(Program(""))}
    assert listed.stale_departures([Result(name="a", verdict="pass")], scenarios, 0)


def test_a_pass_that_is_lost_fails_until_it_is_recorded_again():
    write_scenarios(micro="queueMicrotask(() => console.log('hi'))")
    run("--write-known-failures", "k.toml")
    run("--write-known-failures", "k.toml", "-k", "hi")
    says_hi("features = ['timers']")
    done = run(*KNOWN)
    assert (done.exit_code, green()) == (1, {False})
    assert "records 'micro' as a pass" in done.stdout
    assert run(*KNOWN, "-k", "hi").exit_code == 0
    assert run("--write-known-failures", "k.toml").exit_code == 0
    assert run(*KNOWN).exit_code == 0


@pytest.mark.parametrize(("clock", "status"), [("virtual", 1), ("real", 0)])
def test_a_departure_excuses_a_lost_pass_only_on_a_real_clock(clock, status):
    write_scenarios(
        tick="let n = 0; const id = setInterval(() => { console.log('tick');"
        "if (n++) clearInterval(id); else setTimeout(() => console.log('timeout'), 10) }, 10)"
    )
    write("t.toml", f"command = ['cat', 'log']\nclock = '{clock}'")
    write("log", "tick\ntimeout\ntick\n")
    run("--write-known-failures", "k.toml", "-k", "tick")
    write("log", "tick\ntick\ntimeout\n")
    assert run(*KNOWN, "-k", "tick").exit_code == status
    run("--write-known-failures", "k.toml", "-k", "tick")
    assert run(*KNOWN, "-k", "tick").exit_code == 0


def test_an_excused_fault_before_an_open_value_leaves_the_rest_undecided():
    write_scenarios(
        tick="let n = 0; const id = setInterval(() => { console.log('tick');"
        "if (n++) clearInterval(id);"
        "else setTimeout(() => { console.log('timeout'); " + STEERED + " }, 10) }, 10)"
    )
    write("t.toml", "command = ['cat', 'log']\nclock = 'virtual'")
    write("log", "tick\ntick\ntimeout\nb\n")
    done = run("-k", "tick")
    assert (done.exit_code, "interval-rearms-early" in done.stdout) == (3, True)
    assert run("-k", "tick", "--strict").exit_code == 1
    write("log", "tick\ntick\nb\n")
    assert run("-k", "tick").exit_code == 1


def test_a_pass_is_lost_with_its_host():
    write("suite/node.toml", "host = 'node'\nscript = 'console.log(`hi`)'")
    says_hi("hosts = ['html', 'node']")
    run("--write-known-failures", "k.toml", "--out", "old")
    says_hi()
    assert run(*KNOWN).exit_code == 1
    assert loopspec("report", "loopspec-out", "--against", "old").exit_code == 1


def test_scenarios_may_come_and_go_beside_recorded_passes():
    write("k.toml", "passes = ['hi', 'renamed']")
    write_scenarios(new="requestIdleCallback(() => {})")
    assert run(*KNOWN).exit_code == 0


def rules(output, label):
    listed = re.search(rf"^  {label} +(.*(\n {{16}}.*)*)", output, re.MULTILINE)
    return re.findall(r"[\w-]+", listed[1]) if listed else []


def test_a_rule_is_not_passed_by_a_simulator_that_drops_the_timer_anyway():
    require(shutil.which("node"), "install Node.js")
    write(
        "sim.cjs",
        """const timers = [];
        const page = { console, clearTimeout() {}, setTimeout: (f) => timers.push(f) };
        require("vm").runInNewContext(require("fs").readFileSync(0, "utf8"), page);
        timers[0]?.();""",
    )
    write("t.toml", "command = ['node', 'sim.cjs']\nclock = 'virtual'")
    cleared = """setTimeout(() => { console.log("a"); clearTimeout(id); });
    const id = setTimeout(() => console.log("b"));"""
    write_scenarios(cleared=cleared)
    assert "timer-cancellation" in rules(run("-v").stdout, "passed")
    write_scenarios(then_another=cleared + "setTimeout(() => console.log('c'));")
    output = run("-v").stdout
    assert "timer-cancellation" in set(rules(output, "in doubt")) - set(rules(output, "passed"))
    assert "Rules in doubt: " in Path("loopspec-out/summary.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text", ["departures = ['gone-away']", "[intermittent]\ngone-away = 'Now and then.'"]
)
def test_a_file_that_names_a_retired_departure_opens_and_the_run_says_so(monkeypatch, text):
    monkeypatch.setitem(RETIRED, "gone-away", "No browser shows it.")
    write("k.toml", text)
    for done in run(*KNOWN), loopspec("fuzz", "example", "--programs", 1, *KNOWN):
        assert done.exit_code == 0
        assert re.search("'gone-away', which is retired.*No browser shows it.", done.stdout)
    assert "gone-away" in runs()[0]["notes"][0]
    assert "gone-away" in Path("loopspec-out/summary.md").read_text(encoding="utf-8")
    run("--write-known-failures", "k.toml")
    assert "gone-away" not in Path("k.toml").read_text()
