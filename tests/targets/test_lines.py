"""The script protocol, against a process that breaks it in each way."""

import json
import sys
from pathlib import Path

import psutil
import pytest

from conformance.targets.base import Job, TargetError
from conformance.targets.lines import LinesTarget
from spec_model.features import CORE
from spec_model.program import Program, Response


def fake():
    command = [sys.executable, "misbehaving_process.py", "lines"]
    return LinesTarget("fake", command, folder=Path(__file__).parent)


def job(script, timeout=20):
    return Job(Program(script), frozenset(), 0, 1, timeout=timeout)


@pytest.fixture
def target():
    target = fake()
    target.start()
    yield target
    target.stop()


def test_one_process_runs_every_program_and_ends_on_stop(target):
    [pid] = {target.run(job("")).log[0] for _ in range(3)}
    target.stop()
    assert not psutil.pid_exists(int(pid))


def test_the_request_has_the_documented_keys(target):
    program = Program("é", "<p>", ("p",), {"/a": Response(404)})
    request = target.run(Job(program, frozenset({"timers"}), 5, 2)).log[1]
    assert request.isascii()
    assert json.loads(request) == {
        "type": "run",
        "id": 1,
        "script": "é",
        "html": "<p>",
        "clicks": ["p"],
        "responses": {"/a": {"status": 404, "body": "", "network_error": False}},
        "host": "html",
        "module": False,
        "features": ["timers"],
        "horizon": 5,
        "lines": 2,
        "patience": 1,
    }


@pytest.mark.parametrize(
    ("program", "needs", "keys"),
    [
        (Program("", path="lib/"), [], {}),
        (Program("", path="lib/"), ["modules"], {"files": {}, "path": "lib/"}),
        (Program("", files={"a": "b"}), [], {"files": {"a": "b"}, "path": ""}),
        (Program("", page=True, path="p"), [], {"page": True, "files": {}, "path": "p"}),
    ],
)
def test_a_page_and_files_are_sent_only_when_in_use(target, program, needs, keys):
    request = json.loads(target.run(Job(program, frozenset(needs), 0, 0)).log[1])
    assert {key: request[key] for key in request.keys() & {"page", "files", "path"}} == keys


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        ("hang", "timeout", "in time"),
        ("die", "crash", "out of cheese"),
        ("abort", "crash", "signal 6"),
        ("flood", "crash", "in place of a result"),
        ("garbage", "crash", "'Welcome!'"),
        ('{"log": [1]}', "crash", "log.0"),
        ('{"id": 99}', "crash", "the id 99"),
        ('{"status": "unsupported", "reason": "No await."}', "unsupported", "No await."),
        ('{"last": true}', "ok", ""),
    ],
)
def test_whatever_happens_costs_one_result(target, script, status, words):
    outcome = target.run(job(script, timeout=0.3 if script == "hang" else 20))
    assert outcome.status == status
    assert words in outcome.reason + outcome.stderr
    after = target.run(job(""))
    assert (after.status, after.stderr) == ("ok", "")


def test_the_hello_fills_in_what_was_not_given(monkeypatch):
    hello = {"type": "hello", "format": 1, "version": "2", "clock": "virtual", "features": ["dom"]}
    monkeypatch.setenv("HELLO", json.dumps(hello))
    target = fake()
    target.features = CORE
    target.start()
    target.stop()
    assert (target.version, target.clock, target.features) == ("2", "virtual", CORE)


@pytest.mark.parametrize(
    ("hello", "words"),
    [
        ("Listening", "stdout is only for"),
        ('{"type": "hello", "format": 2}', "format"),
        ('{"type": "hello", "format": 1, "features": ["timer"]}', "did you mean 'timers'"),
        ('{"type": "hello", "format": 1, "error": "No licence."}', "No licence."),
        ("", "in time"),
    ],
)
def test_a_bad_hello_does_not_start(monkeypatch, hello, words):
    monkeypatch.setenv("HELLO", hello)
    target = fake()
    target.start_seconds = 20 if hello else 0.3
    with pytest.raises(TargetError, match=words):
        target.start()
