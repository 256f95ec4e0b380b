"""One process for each program."""

import sys
from pathlib import Path

import pytest

from conformance.targets.base import Job, TargetError
from conformance.targets.command import CommandTarget
from spec_model.program import Program

HERE = Path(__file__).parent


def run(script, *, arguments=("{file}",), features=(), timeout=20, **program):
    command = [sys.executable, "misbehaving_process.py", *arguments]
    target = CommandTarget("fake", command, folder=HERE)
    target.start()
    return target.run(Job(Program(script, **program), frozenset(features), 0, 1, timeout=timeout))


@pytest.mark.parametrize("arguments", [["{file}"], []])
def test_the_program_arrives_unchanged_in_a_file_or_on_stdin(arguments):
    outcome = run("é $HOME `x`\r\n\n {file} ", arguments=arguments)
    assert (outcome.status, outcome.log) == ("ok", ["é $HOME `x`", "", " {file} "])


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        ("die", "crash", "status 1"),
        ("abort", "crash", "signal 6"),
        ("flood", "crash", "printed more than"),
        ("decline", "unsupported", "chained then is not simulated"),
    ],
)
def test_a_bad_ending_is_named(script, status, words):
    outcome = run(script)
    assert outcome.status == status
    assert words in outcome.reason


def test_a_hang_is_a_timeout():
    assert run("hang", timeout=0.3).status == "timeout"


@pytest.mark.parametrize("excuse", [{"features": ["uncaught-errors"]}, {"host": "node"}])
def test_a_program_that_may_set_the_status_is_judged_by_its_log(excuse):
    outcome = run("die", **excuse)
    assert (outcome.status, outcome.log, outcome.stderr) == ("ok", ["die"], "out of cheese\n")
    assert run("abort", **excuse).status == "crash"


def test_a_relative_command_is_found_beside_the_target_file(tmp_path):
    tool = tmp_path / "my tool"
    tool.write_text('#!/bin/sh\necho "${1##*/}" "${FORCE_COLOR-plain}"')
    tool.chmod(0o755)
    target = CommandTarget("fake", ["./my tool", "{file}"], folder=tmp_path)
    target.start()
    job = Job(Program("", host="node", module=True), frozenset(), 0, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORCE_COLOR", "1")
        assert target.run(job).log == ["program.mjs plain"]


@pytest.mark.parametrize("program", ["no-such-command", "./no-such-command"])
def test_a_missing_command_does_not_start(program):
    with pytest.raises(TargetError, match="no-such-command"):
        CommandTarget("fake", [program], folder=HERE).start()
