"""A child process against each way in which a program can misbehave."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from conformance.targets.base import TargetError
from conformance.targets.process import STDERR_TAIL, Child, Ended, Flooded, Hung

SLEEPER = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']"


def python(code, **options):
    return Child([sys.executable, "-uc", "import os, subprocess, sys, time\n" + code], **options)


def soon(seconds=20):
    return time.monotonic() + seconds


def ends(pid):
    deadline = soon()
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def test_lines_longer_than_a_pipe_go_both_ways():
    with python("for line in sys.stdin.buffer: sys.stdout.buffer.write(line)") as child:
        for line in ["é\u2028ü", "", "x" * 300_000]:
            child.send(line)
            assert child.read_line(soon()) == line


def test_line_ends_and_bad_bytes():
    with python(r"os.write(1, b'a\r\n\n\xffb'); sys.exit(3)") as child:
        assert list(child.lines(soon())) == ["a", "", "\ufffdb"]
        assert child.returncode == 3


def test_a_child_that_reads_nothing_is_hung():
    with python("time.sleep(60)") as child:
        child.send("x" * 1_000_000)
        with pytest.raises(Hung) as caught:
            child.read_line(soon(0.2))
        assert child.lost(caught.value).status == "timeout"
        assert ends(child.pid)


def test_a_death_keeps_the_end_of_stderr():
    with python("sys.stderr.write('x' * 500_000 + 'last words'); os.abort()") as child:
        with pytest.raises(Ended) as caught:
            child.read_line(soon())
        outcome = child.lost(caught.value, ["so far"])
    assert (outcome.status, outcome.log) == ("crash", ["so far"])
    assert "signal 6" in outcome.reason
    assert outcome.stderr.endswith("last words")
    assert len(outcome.stderr) == STDERR_TAIL


@pytest.mark.parametrize("end", ["", r"\n"])
def test_a_flood_is_cut_off(end):
    flood = python(f"while True: print('x' * 999, end='{end}')", max_output=100_000)
    with flood as child, pytest.raises(Flooded):
        list(child.lines(soon()))


def test_the_cap_is_for_each_answer():
    with python("for line in sys.stdin: print('x' * 600)", max_output=1000) as child:
        for _ in range(5):
            child.send("")
            assert len(child.read_line(soon())) == 600


def test_stop_ends_a_descendant_in_another_group():
    with python(f"print({SLEEPER}, start_new_session=True).pid); time.sleep(60)") as child:
        descendant = int(child.read_line(soon()))
    assert ends(descendant)


def test_an_orphan_does_not_hold_the_output_open():
    with python(f"print({SLEEPER}).pid)") as child:
        [orphan] = child.lines(soon())
        assert ends(int(orphan))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_parent(how):
    code = (
        "import signal, time; from conformance.targets.process import Child\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "print(Child(['sleep', '60']).pid, flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.send_signal(how)
    assert ends(pid)


def test_a_missing_command_is_named():
    with pytest.raises(TargetError, match="no-such-command"):
        Child(["no-such-command"])
