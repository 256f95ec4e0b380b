"""`loopspec test`, known failures, and `loopspec targets`."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import tomli
from command_line import LOOPS, ROOT, loopspec, results, runs, verdicts, write, write_scenarios
from needs import require

# asyncio runs both due timers before the microtask that the first one queues.
WRONG = """setTimeout(() => { console.log("a"); queueMicrotask(() => console.log("m")); });
setTimeout(() => console.log("b"));"""
RIGHT = "setTimeout(() => console.log('t')); console.log('s');"
SUITE = ("--scenarios", "suite")


@pytest.fixture(autouse=True)
def suite(in_an_empty_folder):
    write_scenarios(wrong=WRONG, right=RIGHT, idle="requestIdleCallback(() => {})")


def with_known(text, *arguments):
    return loopspec(
        "test", "asyncio", *SUITE, "--known-failures", write("k.toml", text), *arguments
    )


def test_the_default_run_passes():
    done = loopspec("test")
    assert done.exit_code == 0, done.output
    example, quickjs, asyncio = ([each["verdict"] for each in run["results"]] for run in runs())
    assert set(example) == set(quickjs) == {"pass", "unsupported"}
    assert min(example.count("pass"), quickjs.count("pass"), asyncio.count("pass")) >= 60
    assert "fail" in asyncio
    assert Path("loopspec-out/report.html").exists()


def test_a_failure_is_explained_and_its_rerun_command_repeats_it():
    write("suite/it's [bold] $odd.toml", f"script = '''{WRONG}'''")
    done = loopspec("test", "asyncio", *SUITE, "--verbose")
    assert done.exit_code == 1
    for text in ("FAIL it's [bold] $odd", "a b m", "a m b", "html.spec.whatwg.org", "3/4 judged"):
        assert text in done.stdout
    assert "failed        microtasks-before-tasks" in done.stdout
    command = results()["it's [bold] $odd"]["rerun"]
    assert command in done.stdout
    again = loopspec(*shlex.split(command)[1:])
    assert (again.exit_code, "FAILED: 1 failed, 1/1 judged" in again.stdout) == (1, True)


def test_a_run_with_one_cause_starts_with_it_and_fits_on_a_screen():
    done = loopspec("test", f"{ROOT}/examples/loops/hasty.py:Loop", "-k", "microtask-checkpoint/")
    failures = {name for name, each in results().items() if each["verdict"] == "fail"}
    [cause] = runs()[0]["causes"]
    assert (cause["departures"], cause["rule"]) == (
        ["checkpoint-drains-a-snapshot"],
        "microtasks-before-tasks",
    )
    assert set(cause["results"]) == failures and len(failures) > 2
    verdict, _, heading, *rest = done.stdout.splitlines()
    assert verdict.startswith("FAILED: ") and len(rest) <= 22
    assert heading == f"Cause 1: checkpoint-drains-a-snapshot ({len(failures)} failures)"
    assert all(line in done.stdout for line in results()[cause["results"][0]]["script"].split("\n"))


def test_the_script_of_a_cause_fails_on_the_target_and_passes_on_a_conforming_one():
    loopspec("test", "asyncio", *SUITE)
    script = "loopspec-out/causes/asyncio/microtasks-are-tasks.js"
    assert "a b m FAIL" in loopspec("run", script, "asyncio").stdout
    assert "a m b PASS" in loopspec("run", script, "example").stdout


def test_a_shipped_scenarios_name_stands_for_its_file():
    name = "microtask-checkpoint/microtasks-are-first-in-first-out"
    assert "first second third" in loopspec("orders", name).stdout
    assert loopspec("run", name, "example").exit_code == 0
    assert loopspec("test", "example", "--scenarios", name).exit_code == 0
    write(name, "console.log('my own file')")
    assert "my own file" in loopspec("orders", name).stdout


def test_node_is_not_told_of_a_clamp_that_it_lacks():
    require(shutil.which("node"), "install Node.js")
    loopspec("test", "node", "--no-known-failures", "-k", "timers/clamp", "-k", "timers/equal-del")
    assert [cause["departures"] for cause in runs()[0]["causes"]] == [["no-nesting-clamp"]]


def test_a_scenarios_own_orders_do_not_judge():
    write("one.toml", "script = 'console.log(1)'\npermitted = [['2']]\nforbidden = [['1']]")
    assert loopspec("test", "example", "--scenarios", "one.toml").exit_code == 0


def test_nothing_judged_exits_3():
    assert loopspec("test", "example", *SUITE, "-k", "idle").exit_code == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-k", "rihgt"], "no scenario has 'rihgt' in its name (did you mean 'right'?)"),
        (["--host", "node"], "none of the scenarios is for the node host"),
        (["--scenarios", "bad.toml"], "bad.toml:3"),
        (["--scenarios", "other"], "are both called 'right'"),
        (["--known-failures", "gone.toml"], "gone.toml: cannot be read"),
        (["--shard", "3/2"], "I from 1 to N"),
        (["--out", "bad.toml/below"], "cannot be written"),
    ],
)
def test_bad_input_exits_2(arguments, message):
    write("bad.toml", "script = '''\nlet a;\nlet 1;\n'''")
    write("other/right.toml", "script = ''")
    done = loopspec("test", "example", *SUITE, *arguments)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_a_target_that_does_not_start_leaves_the_others_their_results():
    write("t.toml", "command = ['no-such-program']")
    done = loopspec("test", "t.toml", "example", *SUITE)
    assert (done.exit_code, "no-such-program" in done.stderr) == (2, True)
    assert [len(run["results"]) for run in runs()] == [0, 3]


def test_crashes_with_one_reason_are_not_all_printed():
    write_scenarios(**{f"s{number}": RIGHT for number in range(6)})
    write("t.toml", f"command = ['{sys.executable}', '-Sc', 'raise SystemExit(9)']")
    done = loopspec("test", "t.toml", *SUITE)
    assert (
        done.exit_code,
        done.stdout.count("because"),
        "crashes (8 failures)" in done.stdout,
    ) == (1, 1, True)


def test_shards_and_jobs_cover_each_scenario_once():
    seen = []
    for shard in ("1/2", "2/2"):
        loopspec("test", "asyncio", *SUITE, "--shard", shard)
        seen += verdicts().items()
    loopspec("test", "asyncio", *SUITE, "--jobs", 2)
    expected = [("idle", "unsupported"), ("right", "pass"), ("wrong", "fail")]
    assert sorted(seen) == list(verdicts().items()) == expected


def test_programs_on_a_real_clock_stay_in_one_process():
    write("ppid.py", "import os; print(os.getppid())")
    for clock, processes in (("real", 1), ("virtual", 2)):
        write("t.toml", f"command = ['{sys.executable}', 'ppid.py']\nclock = '{clock}'")
        loopspec("test", "t.toml", *SUITE, "-k", "right", "-k", "wrong", "--jobs", 2)
        assert len({result["log"][0] for result in results().values()}) == processes


def test_a_target_gets_the_scenarios_of_its_own_hosts():
    write("suite/ticks.toml", "host = 'node'\nscript = 'process.nextTick(() => {})'")
    loopspec("test", "example", *SUITE)
    assert "ticks" not in verdicts()
    assert loopspec("test", "example", *SUITE, "--host", "node").exit_code == 3


@pytest.mark.parametrize(
    ("text", "arguments", "status", "message"),
    [
        ("[failures]\nwrong = ''", [], 0, "1 known failure"),
        ("[failures]\nwrong = ''", ["-k", "right"], 0, "1 passed"),
        ("[failures]\nwrong = ''", ["--shard", "2/3"], 0, "1 passed"),
        ("[failures]\nwrong = ''\nright = ''", [], 1, "UNEXPECTED PASS right"),
        ("[failures]\nwrong = ''\nrong = ''", ["-k", "right"], 1, "no such scenario"),
        ("[failures]\nwrong = ''\nidle = ''", [], 1, "it is unsupported"),
        ("[intermittent]\nwrong = ''\nright = ''\nidle = ''", [], 0, "1 known failure"),
        ("departures = ['microtasks-are-tasks']", [], 0, "1 known failure"),
        ("[intermittent]\nmicrotasks-are-tasks = ''", [], 0, "1 known failure"),
        ("departures = ['no-checkpoint-flag']", [], 1, "smallest   wrong"),
        ("departures = ['no-checkpoint-flags']", [], 2, "did you mean 'no-checkpoint-flag'"),
    ],
)
def test_known_failures(text, arguments, status, message):
    done = with_known(text, *arguments)
    assert (done.exit_code, message in done.output) == (status, True), done.output


def test_a_single_scenario_does_not_make_the_other_entries_stale():
    write("k.toml", "[failures]\nwrong = 'my own words'\nother = ''")
    done = loopspec("test", "asyncio", "--scenarios=suite/wrong.toml", "--known-failures=k.toml")
    assert (done.exit_code, results()["wrong"]["diagnosis"]) == (0, [])


def test_a_departure_that_a_whole_run_rules_out_is_stale(monkeypatch):
    monkeypatch.setattr("conformance.suite.selection.SHIPPED", Path("suite"))
    write("k.toml", "departures = ['newest-microtask-first', 'no-checkpoint-flag']")
    write_scenarios(wrong="for (const n of [1, 2]) queueMicrotask(() => console.log(n))")
    done = loopspec("test", "example", "--known-failures", "k.toml")
    assert done.exit_code == 1
    assert ["newest-microtask-first" in problem for problem in runs()[0]["problems"]] == [True]
    assert loopspec("test", "example", "--known-failures", "k.toml", "-k", "wrong").exit_code == 0


def test_a_shipped_file_does_not_excuse_a_users_scenario_of_the_same_name():
    name = "microtask-checkpoint/checkpoint-empties-the-queue"
    assert loopspec("test", "asyncio", "-k", name).exit_code == 0
    assert loopspec("test", "asyncio", "-k", name, "--no-known-failures").exit_code == 1
    write_scenarios(**{name: WRONG})
    assert loopspec("test", "asyncio", *SUITE, "-k", name).exit_code == 1


def test_the_flag_writes_a_file_under_which_the_run_passes():
    write_scenarios(second=WRONG, unrun=WRONG)
    write("k.toml", "[failures]\nright = 'fixed'\ngone = ''\nwrong = 'my note'\nunrun = 'kept'")
    chosen = ("-k", "right", "-k", "wrong", "-k", "second")
    done = loopspec("test", "asyncio", *SUITE, *chosen, "--write-known-failures", "k.toml")
    failures = tomli.loads(Path("k.toml").read_text(encoding="utf-8"))["failures"]
    assert (done.exit_code, list(failures)) == (0, ["second", "unrun", "wrong"])
    assert (failures["wrong"], failures["unrun"]) == ("my note", "kept")
    assert loopspec("test", "asyncio", *SUITE, "--known-failures", "k.toml").exit_code == 0


def test_several_targets_get_a_folder_of_files():
    both = ("test", "asyncio", "example", *SUITE)
    assert loopspec(*both, "--write-known-failures", "k.toml").exit_code == 2
    assert loopspec(*both, "--write-known-failures", "known").exit_code == 0
    assert loopspec(*both, "--known-failures", "known").exit_code == 0


def test_the_flag_does_not_overwrite_another_kind_of_file():
    done = loopspec("test", "asyncio", *SUITE, "--write-known-failures", "suite/right.toml")
    assert (done.exit_code, RIGHT in Path("suite/right.toml").read_text()) == (2, True)


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_results_so_far_survive_a_signal_and_no_process_is_left(number, jobs):
    write(
        "stuck.py",
        "import pathlib, time\n"
        "from conformance.targets.embedded.example import ExampleLoop\n"
        "class Loop(ExampleLoop):\n"
        "    def request_frame(self, callback):\n"
        "        pathlib.Path('stuck').touch()\n"
        "        time.sleep(100)\n",
    )
    write_scenarios(z="requestAnimationFrame(() => {})")
    command = [sys.executable, "-m", "conformance", "test", "stuck.py:Loop", *SUITE, f"-j{jobs}"]
    with subprocess.Popen(
        [*command, "--timeout", "100"],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not Path("stuck").exists():
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)
        family = psutil.Process(process.pid).children(recursive=True)
        os.kill(process.pid, number)
        process.communicate(timeout=60)
    assert (process.returncode, runs()[0]["interrupted"], verdicts()["right"]) == (
        130,
        True,
        "pass",
    )
    _, left = psutil.wait_procs(family, timeout=0.5)
    assert family
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []


def test_targets_lists_every_family():
    names = [each["name"] for each in json.loads(loopspec("targets", "--json").stdout)["targets"]]
    assert {"example", "asyncio", "quickjs", "node", "chromium"} <= set(names)


def checked(target):
    done = loopspec("targets", "--check", target, "--json")
    checks = json.loads(done.stdout)["checks"]
    return done.exit_code, {each["title"]: each["kind"] for each in checks if each["kind"] != "ok"}


def test_check_blames_a_wrong_order_on_the_implementation():
    assert checked("example") == (0, {})
    assert checked("asyncio") == (0, {"Microtasks run between two timers": "conformance"})
    assert set(checked(f"{LOOPS}:MicrotasksAtOnce")[1].values()) == {"conformance"}


@pytest.mark.parametrize(
    ("adapter", "title"),
    [
        ("console.log('ready'); run();", "The script runs, and its log comes back"),
        ("run(); setTimeout(process.exit, 50);", "Lines that timers print are collected"),
        (
            "delete globalThis.queueMicrotask; run();",
            "The declared feature queueMicrotask is there",
        ),
    ],
)
def test_check_finds_an_adapters_mistake(adapter, title):
    require(shutil.which("node"), "install Node.js")
    run = "const run = () => (0, eval)(require('fs').readFileSync(process.argv[2], 'utf8'));"
    write("adapter.cjs", run + adapter)
    status, found = checked(write("t.toml", "command = ['node', 'adapter.cjs', '{file}']"))
    assert (status, found[title]) == (1, "adapter")


@pytest.mark.parametrize(
    "arguments", [("test", "asyncio", *SUITE), ("report", "loopspec-out", "--out", "again")]
)
def test_with_json_stdout_is_the_result_file(arguments):
    assert "judged" in loopspec("test", "asyncio", *SUITE).stdout
    done = loopspec(*arguments, "--json")
    (run,) = json.loads(done.stdout)["runs"]
    found = {result["name"]: result["verdict"] for result in run["results"]}
    assert found == {"idle": "unsupported", "right": "pass", "wrong": "fail"}
    assert "2/3 judged" in done.stderr


def test_a_command_whose_script_is_missing_does_not_start():
    command = json.dumps([sys.executable, "sim.py", "{file}"])
    done = loopspec("test", write("sim.toml", f"command = {command}"), *SUITE)
    assert done.exit_code == 2
    assert "Cannot run 'sim.py'" in done.stderr


def test_a_command_gets_its_preload_before_each_program():
    require(bool(shutil.which("node")), "Node.js")
    write("eager.js", "var setTimeout = (callback) => callback(); // No last newline")
    write("eager.toml", 'command = ["node", "{file}"]\npreload = "eager.js"')
    assert loopspec("test", "eager.toml", *SUITE, "-k", "right").exit_code == 1
    assert results()["right"]["log"] == ["t", "s"]


def test_a_script_is_not_taken_for_a_broken_scenario():
    done = loopspec("test", "example", "--scenarios", write("puzzle.js", RIGHT))
    assert done.exit_code == 2
    assert "a scenario is a .toml file" in done.stderr


def test_a_module_that_is_missing_is_not_blamed_on_importlib():
    done = loopspec("test", "no_such_module:Loop", *SUITE)
    assert done.stderr.endswith("No module named 'no_such_module'\n")


def test_a_loop_that_really_waits_need_not_say_so():
    write_scenarios(
        race='setTimeout(() => console.log("t"), 1); $loop.queueTask("x", () => console.log("x"));'
    )
    loop, race = f"{LOOPS}:SleepsUnannounced", (*SUITE, "-k", "race")
    assert loopspec("test", loop, *race).exit_code == 0
    assert results()["race"]["log"] == ["t", "x"]
    loopspec("test", write("strict.toml", f"loop = '{loop}'\nclock = 'virtual'"), *race)
    assert verdicts() == {"race": "late"}
    write_scenarios(
        race='setTimeout(() => console.log("t"), 5); setTimeout(() => console.log("x"), 1);'
    )
    loopspec("test", f"{LOOPS}:IgnoresDelays", *race)
    assert verdicts() == {"race": "late"}
