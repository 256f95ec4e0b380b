"""Finding, starting, losing and stopping a browser."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
import pytest
from needs import require

from conformance.targets.base import Job, TargetError
from conformance.targets.browsers import BUILT_IN, with_preload
from conformance.targets.browsers.chromium import Chromium
from spec_model.program import Program


def job(script, timeout=20):
    return Job(Program(script), frozenset(), horizon=0, lines=0, timeout=timeout)


def at_home_in(folder):
    """The live processes of the browsers whose scratch folders are in `folder`."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(f"{folder}/"):
                found += [process, *process.children(recursive=True)]
    return found


def assert_nothing_left(folder):
    deadline = time.monotonic() + 10
    while at_home_in(folder) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert at_home_in(folder) == []
    assert list(folder.iterdir()) == []


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("name", "package"),
    [("chromium", "chromium-driver"), ("firefox", "firefox-esr"), ("webkit", "webkit2gtk-driver")],
)
def test_a_missing_browser_says_what_to_install(name, package, scratch, monkeypatch):
    monkeypatch.setattr(os, "environ", {"PATH": str(scratch)})
    with pytest.raises(TargetError, match=f"apt install .*{package}.* set LOOPSPEC_"):
        BUILT_IN[name]().start()
    assert_nothing_left(scratch)


def test_a_setting_that_names_no_program_is_not_ignored(monkeypatch):
    monkeypatch.setenv("LOOPSPEC_FIREFOX", "no-such-firefox")
    with pytest.raises(TargetError, match="LOOPSPEC_FIREFOX is 'no-such-firefox'"):
        BUILT_IN["firefox"]().start()


def test_a_browser_that_cannot_start_is_quoted(tmp_path, monkeypatch):
    broken = tmp_path / "firefox"
    broken.write_text("#!/bin/sh\necho libxul is missing >&2\nexit 7\n")
    broken.chmod(0o755)
    monkeypatch.setenv("LOOPSPEC_FIREFOX", str(broken))
    with pytest.raises(TargetError, match="status 7\nlibxul is missing"):
        BUILT_IN["firefox"]().start()


@pytest.mark.parametrize(("user", "unsandboxed"), [(0, True), (1000, False)])
def test_chromium_keeps_its_sandbox_unless_root(user, unsandboxed, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert ("--no-sandbox" in Chromium("127.0.0.1:1").flags(tmp_path)) == unsandboxed


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_hang_or_a_death_costs_one_result(name, scratch, started):
    browser = started(BUILT_IN[name]())
    assert browser.run(job("for (;;);", timeout=0.1)).status == "timeout"
    assert browser.run(job("console.log('after the hang')")).log == ["after the hang"]

    def kill_the_page():
        marks = ("--type=renderer", "-contentproc", "WebKitWebProcess")
        for process in at_home_in(scratch):
            with suppress(psutil.Error):
                if any(mark in " ".join(process.cmdline()) for mark in marks):
                    process.kill()

    threading.Timer(0.2, kill_the_page).start()
    assert browser.run(job("setTimeout(() => {}, 15_000)")).status == "crash"
    assert browser.run(job("console.log('after the death')")).log == ["after the death"]
    browser.stop()
    browser.stop()
    assert_nothing_left(scratch)


INTERRUPTED = """
import sys
from conformance.targets.base import Job
from conformance.targets.browsers import BUILT_IN
from conformance.targets.browsers.browser import NotInstalled
from spec_model.program import Program

browser = BUILT_IN[sys.argv[1]]()
try:
    browser.start()
except NotInstalled as error:
    print(error)
    sys.exit()
print(flush=True)
browser.run(Job(Program("for (;;);"), frozenset(), 0, 0, timeout=60))
"""


@pytest.mark.parametrize("name", BUILT_IN)
def test_ctrl_c_leaves_nothing_behind(name, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED, name],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        missing = run.stdout.readline().decode().strip()
        require(not missing, missing)
        assert at_home_in(tmp_path)
        run.send_signal(signal.SIGINT)
    assert_nothing_left(tmp_path)


def test_preloads_run_in_order_before_each_program_and_leave_no_node(tmp_path, started):
    first, second = tmp_path / "first.js", tmp_path / "second.js"
    first.write_text("var seen = ['é</script>']; delete Promise.any", encoding="utf-8-sig")
    second.write_text("seen.push('second'); queueMicrotask = (callback) => setTimeout(callback, 9)")
    browser = started(with_preload("chromium", [first, second]))
    script = "queueMicrotask(() => console.log(seen.splice(0).join(), document.scripts.length))"
    assert [browser.run(job(script)).log for _ in range(2)] == [["é</script>,second 1"]] * 2
    assert "Promise.any" not in browser.features


def test_a_bad_preload_is_named(tmp_path, started):
    library = tmp_path / "library.js"
    with pytest.raises(TargetError, match=r"Cannot read the preload file .*library\.js"):
        with_preload("chromium", [library]).start()
    library.write_text("\nmodule.exports = 1")
    with pytest.raises(TargetError, match=r"library\.js threw on line 2: .*module is not defined"):
        started(with_preload("chromium", [library]))
