"""Failed writes, reruns, runs that overlap, and targets that print too much."""

import json
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tomli
from command_line import loopspec, results, write, write_scenarios

from conformance.cli.text import printable

WRONG = """setTimeout(() => { console.log("a"); queueMicrotask(() => console.log("m")); });
setTimeout(() => console.log("b"));"""
SUITE = ("--scenarios", "suite")
LOOPSPEC = [sys.executable, "-m", "conformance"]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell and locks")


@pytest.fixture(autouse=True)
def suite(in_an_empty_folder):
    write_scenarios(wrong=WRONG, right="console.log('s')")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def python_target(code):
    write("target.py", code)
    return write("t.toml", f"command = ['{sys.executable}', 'target.py']\nclock = 'virtual'")


def test_a_full_disk_leaves_every_file_as_it_was():
    arguments = ["test", "asyncio", *SUITE, "--write-known-failures", "k.toml"]
    loopspec(*arguments)
    before = files()
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *LOOPSPEC, *arguments]
    done = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (done.returncode, "cannot be written: File too large" in done.stderr) == (2, True)
    assert "Rules" in done.stdout
    assert files() == before


def test_a_full_disk_is_no_verdict_on_a_command():
    arguments = ["test", python_target("print('hi')"), *SUITE]
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *LOOPSPEC, *map(str, arguments)]
    done = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_known_failures_that_cannot_be_written_do_not_cost_the_report():
    target = python_target("import os; os.makedirs('k.toml', exist_ok=True)")
    done = loopspec("test", target, *SUITE, "--write-known-failures", "k.toml")
    assert (done.exit_code, "k.toml: cannot be written" in done.stderr) == (2, True)
    assert set(results()) == {"right", "wrong"}


def test_known_failures_can_go_to_standard_output():
    command = [*LOOPSPEC, "test", "asyncio", *SUITE, "--write-known-failures", "/dev/stdout"]
    with open("log", "w") as log:
        subprocess.run(command, stdout=log, check=True)
    for output in Path("log").read_text(), subprocess.check_output(command, text=True):
        assert re.search(r"(?s)\[failures\].*\nwrong = .*OK: 1 passed", output)


def test_what_another_shard_records_meanwhile_is_kept():
    target = python_target("open('k.toml', 'w').write('[failures]\\nwrong = \"theirs\"')")
    loopspec("test", target, *SUITE, "-k", "right", "--write-known-failures", "k.toml")
    assert set(tomli.loads(Path("k.toml").read_text())["failures"]) == {"right", "wrong"}


@pytest.mark.parametrize(("known", "status"), [("", 1), ("[failures]\nwrong = ''", 0)])
def test_a_rerun_shows_the_program_and_both_logs_and_writes_nothing(monkeypatch, known, status):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "step.md")
    loopspec("test", "asyncio", *SUITE, "--known-failures", write("k.toml", known))
    before, rerun = files(), shlex.split(results()["wrong"]["rerun"])[1:]
    done = loopspec(*rerun)
    assert (done.exit_code, files()) == (status, before)
    assert all(line in done.stdout for line in WRONG.splitlines())
    assert re.search(r"printed +nearest permitted\n +1 +a +a\n> +2 +b +m\n", done.stdout)
    loopspec(*rerun, "--out", "asked")
    assert list(results("asked")) == ["wrong"]


def test_a_second_run_into_a_folder_that_is_in_use_is_refused():
    loopspec("test", "example", *SUITE, "--out", "earlier")
    target = python_target(
        "import os, time\n"
        "open('began', 'w').close()\n"
        "while not os.path.exists('go'): time.sleep(0.02)\n"
        "print('s')"
    )
    command = [*LOOPSPEC, "test", target, *SUITE, "-k", "right", "--timeout", "100"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as first:
        try:
            while not Path("began").exists() and first.poll() is None:
                time.sleep(0.02)
            for second in (
                ["test", "example", *SUITE],
                ["fuzz", "example", "--programs", 1],
                ["report", "earlier", "--out", "loopspec-out"],
            ):
                done = loopspec(*second)
                assert (done.exit_code, "another loopspec run" in done.stderr) == (2, True)
            assert loopspec("test", "example", *SUITE, "--rerun").exit_code == 0
        finally:
            Path("go").touch()
    assert (first.returncode, list(results())) == (0, ["right"])
    assert loopspec("test", "example", *SUITE).exit_code == 0


@pytest.mark.parametrize(
    "code",
    [
        "print('start' + 'x' * 5_000_000)",
        "for n in range(3000): print('start' + 'x' * 1500)",
        "import sys; print('start'); sys.stderr.write('x' * 5_000_000); sys.exit(1)",
    ],
)
def test_a_flood_leaves_only_an_excerpt(code):
    done = loopspec("test", python_target(code), *SUITE, "-k", "right", "--repeat", 2, "--json")
    assert (done.exit_code, results()["right"]["log"][0][:5]) == (1, "start")
    assert len(done.output) + sum(map(len, files().values())) < 1_000_000


def test_a_long_line_is_judged_whole_and_kept_short():
    write_scenarios(long="console.log('x'.repeat(1e6))")
    for middle, status in ("x", 0), ("y", 1):
        target = python_target(f"print('x' * 500_000 + '{middle}' + 'x' * 499_999)")
        assert loopspec("test", target, *SUITE, "-k", "long").exit_code == status
        assert "998,300 more characters" in results()["long"]["log"][0]
        assert sum(map(len, files().values())) < 200_000


COMMANDS = "::set-output name=a::b\n  ::error::c\nd ##[error]e\n##vso[task.complete]f"


def obeyed(output):
    return re.findall(r"(?m)^\s*::.*|##\w*\[.*", output)


@pytest.mark.parametrize(
    "arguments",
    [
        ["test", "t.toml", *SUITE],
        ["test", "t.toml", *SUITE, "--verbose", "--repeat", 2],
        ["test", "t.toml", *SUITE, "--rerun"],
        ["test", "t.toml", *SUITE, "--json"],
        ["fuzz", "t.toml", "--exhaustive", 1, "--rerun", 1],
        ["targets", "--check", "t.toml"],
    ],
)
@pytest.mark.parametrize("status", [0, 1, 77])
def test_a_targets_output_gives_a_ci_log_no_commands(arguments, status):
    text = COMMANDS + "\n::last:: ##[error]"
    python_target(f"import sys; print({text!r}); sys.stderr.write({text!r}); sys.exit({status})")
    done = loopspec(*arguments)
    assert obeyed(done.output) == []
    assert "[error]" in done.output or arguments[0] == "targets"
    if "--json" in arguments:
        assert json.loads(done.stdout)["runs"][0]["results"][0] == results()["right"]


def test_a_target_that_does_not_start_gives_a_ci_log_no_commands():
    write("loop.py", f"raise RuntimeError({COMMANDS!r})")
    done = loopspec("test", "loop.py:Loop", *SUITE)
    assert (done.exit_code, "[error]" in done.output, obeyed(done.output)) == (2, True, [])


def test_ordinary_colons_and_hashes_are_left_as_they_are():
    assert printable("std::vector ## a[0] #[derive]") == "std::vector ## a[0] #[derive]"
