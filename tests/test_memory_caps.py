"""The command under `ulimit -v` and `-d`: its usual answer, or one line and exit 3."""

import json
import signal
import subprocess
import sys

import pytest
from command_line import ROOT, write, write_scenarios

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")

SMALL = "setTimeout(() => console.log(2)); console.log(1)"
HUNGRY = {
    "timers": "for (;;) setTimeout(() => {}, 1)",
    "interval": "setInterval(() => console.log('tick'.repeat(99)), 1)",
    "heap": "const all = []; for (;;) all.push(new Array(1e6).fill(0))",
    "caught": "try { new ArrayBuffer(4e8); console.log('made') } catch { console.log('not') }",
    "parser": "a = [1, [2, {b: 3}]];" * 45_000,
}
COMMANDS = {
    "orders": ["orders", "small.js"],
    "check": ["check", "small.js", "log.txt"],
    "explain": ["explain", "small.js", "--html", "trace.html"],
    "test": ["test", "example", "--scenarios", "suite"],
    "fuzz": ["fuzz", "example", "--programs", "2", "--seed", "1"],
}
SUPERVISED = """
import ctypes, os, signal, threading, time
from conformance.cli.memory_cap import supervise

def spin(fill):
    "No handler runs, as when Python itself spins."
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    print(os.getpid(), flush=True)
    held = []
    while True:
        try:
            held.append(bytes(fill)) if fill else time.sleep(1)
        except MemoryError:
            fill = 0

supervise(lambda: {})
"""


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("small.js", SMALL)
    write("log.txt", "1\n2\n")
    write_scenarios(small=SMALL)


def start(megabytes, *arguments, flag="-v"):
    shell = f'ulimit -c 0; ulimit {flag} {megabytes << 10}; exec "$@"'
    command = ["sh", "-c", shell, "sh", sys.executable, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process):
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    return process.returncode, out, err


def loopspec(megabytes, *arguments, flag="-v"):
    status, out, err = finish(start(megabytes, "-m", "conformance", *arguments, flag=flag))
    return status, out, err.removeprefix("Fuzzing example with seed 1\n")


def ran_out(megabytes, flag="-v"):
    cap = f"ulimit {flag} {megabytes << 10} ({megabytes} MB)"
    return 3, "", f"Error: Out of memory under {cap}. Raise the cap, or remove it.\n"


@pytest.mark.parametrize("megabytes", [32, 45, 70, 100])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_tight_cap_gives_the_answer_or_one_line(command, megabytes):
    status, _, err = loopspec(megabytes, *COMMANDS[command])
    assert (status, err) in [(0, ""), ran_out(megabytes)[::2]]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_small_program_gets_its_answer(command):
    megabytes = 128 if command in ("orders", "check") else 200
    assert loopspec(megabytes, *COMMANDS[command])[::2] == (0, "")


def test_a_wrong_log_still_fails():
    write("log.txt", "2\n1\n")
    assert loopspec(128, *COMMANDS["check"])[::2] == (1, "")


def test_the_smaller_stack_holds_what_a_program_may_rely_on():
    write("deep.js", "const depth = (n) => n && 1 + depth(n - 1); console.log(depth(8000))")
    status, out, _ = loopspec(128, "orders", "deep.js", "--json")
    assert (status, json.loads(out)["orders"], json.loads(out)["complete"]) == (0, [["8000"]], True)


@pytest.mark.parametrize("program", HUNGRY)
def test_a_hungry_program_gets_one_line(program):
    write("hungry.js", HUNGRY[program])
    limits = ["--max-seconds", "100", "--max-tasks", "9000000"]
    assert loopspec(128, "orders", "hungry.js", "--json", *limits)[::2] == ran_out(128)[::2]


def test_a_cap_on_data_is_the_same_and_json_gets_a_document():
    write("hungry.js", HUNGRY["heap"])
    status, out, err = loopspec(128, "orders", "hungry.js", "--json", flag="-d")
    assert (status, "", err) == ran_out(128, "-d")
    assert err == f"Error: {json.loads(out)['error']}\n"


@pytest.mark.parametrize("target", ["t.toml", "wordless.toml", "loop.py:Hungry"])
def test_a_target_is_not_blamed_for_the_cap(target):
    write("t.toml", f"command = {json.dumps([sys.executable, '-c', 'bytes(1 << 30)'])}")
    write("wordless.toml", 'command = ["sh", "-c", "kill -ABRT $$"]')
    minimal = (ROOT / "examples/loops/minimal.py").read_text()
    write("loop.py", f"{minimal}\nclass Hungry(Loop):\n    def run(self): bytes(1 << 30)")
    assert loopspec(300, "test", target, "--scenarios", "suite") == ran_out(300)


def test_under_a_roomy_cap_a_crash_is_the_targets_own():
    write("t.toml", 'command = ["sh", "-c", "kill -ABRT $$"]')
    assert loopspec(8000, "test", "t.toml", "--scenarios", "suite")[::2] == (1, "")


def test_a_browser_is_not_waited_for():
    status, _, err = loopspec(300, "test", "webkit", "--scenarios", "suite")
    assert (status, err.count("\n")) == (2, 1)
    assert "ulimit -v 307200" in err


def test_python_callers_get_memory_error_and_can_go_on():
    code = (
        "import spec_model\n"
        f"try: spec_model.orders({HUNGRY['heap']!r})\n"
        f"except MemoryError: print(spec_model.orders({SMALL!r}).orders)"
    )
    assert finish(start(200, "-c", code)) == (0, "[['1', '2']]\n", "")


@pytest.mark.parametrize(
    "end",
    [
        "(os.write(2, b'native words'), os.abort())",
        "ctypes.string_at(0)",
        "(threading.Thread(target=bytes, args=[1 << 30]).start(), time.sleep(60))",
        "spin(1 << 20)",
    ],
)
def test_the_parent_speaks_for_a_command_that_cannot(end):
    assert finish(start(100, "-c", SUPERVISED.format(end)))[::2] == ran_out(100)[::2]


def test_another_error_is_not_put_down_to_the_cap():
    status, _, err = finish(start(100, "-c", SUPERVISED.format("1 / 0")))
    assert (status, err.splitlines()[-1]) == (1, "ZeroDivisionError: division by zero")


@pytest.mark.parametrize(("how", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_signal_ends_a_command_that_is_deaf_to_it(how, status):
    process = start(100, "-c", SUPERVISED.format("spin(0)"))
    assert int(process.stdout.readline()) != process.pid
    process.send_signal(how)
    assert finish(process)[0] == status  # The child holds the pipes for as long as it lives.


def test_sigterm_is_passed_on():
    process = start(300, "-m", "conformance", "fuzz", "example", "--programs", "1000000")
    assert process.stderr.readline().startswith("Fuzzing")
    process.terminate()
    assert finish(process)[0] == 130
