"""A long-lived process that runs JavaScript and speaks JSON lines: see docs/script-protocol.md."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from pydantic import Field, TypeAdapter, field_validator

from conformance.files.inputs import did_you_mean
from conformance.targets.base import Clock, Job, Outcome, Target, TargetError, uses_files
from conformance.targets.command import deadline_for
from conformance.targets.messages import Message, read_message
from conformance.targets.process import Child, ChildError
from conformance.targets.syntax import Syntax
from spec_model.features import CORE, FEATURES
from spec_model.program import HostName

FORMAT = 1

_SENT = ("script", "html", "clicks", "host", "module")
"""The fields of a program that a request has as they are."""


class _ScriptHello(Message):
    """The process's first answer."""

    type: Literal["hello"]
    format: Literal[1]
    error: str = ""
    version: str = ""
    features: list[str] = sorted(CORE)
    syntax: Syntax = "full"
    clock: Clock = "real"
    hosts: list[HostName] = Field(default=["html"])

    @field_validator("features")
    @classmethod
    def _are_known(cls, features: list[str]) -> list[str]:
        for feature in features:
            if feature not in FEATURES:
                raise ValueError(f"{feature!r} is not a feature{did_you_mean(feature, FEATURES)}")
        return features


class _ScriptResult(Message):
    """The process's answer to one program."""

    type: Literal["result"]
    id: int
    log: list[str]
    status: Literal["ok", "unsupported", "fail", "timeout"] = "ok"
    reason: str = ""
    last: bool = False


_HELLO, _RESULT = TypeAdapter(_ScriptHello), TypeAdapter(_ScriptResult)


class LinesTarget(Target):
    """What is not given here, or assigned before `start`, is taken from the process's hello."""

    takes_files = True
    start_seconds: float = 30
    env: Mapping[str, str | None] | None = None

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        folder: Path,
        description: str = "",
    ) -> None:
        self.name = name
        self.command = list(command)
        self.folder = folder
        self.description = description
        self._child: Child | None = None
        self._greeted = False
        self._programs = 0

    def start(self) -> None:
        child = self._launch()
        try:
            hello = self._hear_hello(child)
        except ChildError as error:
            self.stop()
            raise TargetError(
                f"At its start, {self.name} {error}.\n{child.stderr}".strip()
            ) from error
        if hello.error:
            self.stop()
            raise TargetError(hello.error)
        self.version = self.version or hello.version
        own = vars(self)
        own.setdefault("features", frozenset(hello.features))
        own.setdefault("syntax", hello.syntax)
        own.setdefault("clock", hello.clock)
        own.setdefault("hosts", frozenset(hello.hosts))

    def run(self, job: Job) -> Outcome:
        try:
            child = (
                self._child if self._child and self._child.returncode is None else self._launch()
            )
        except TargetError as error:
            return Outcome([], "crash", str(error))
        try:
            if not self._greeted and (cause := self._hear_hello(child).error):
                raise ChildError(f"did not start again: {cause}")
            result = self._ask(child, job)
        except ChildError as error:
            return child.lost(error)
        except BaseException:
            # After Ctrl-C the answer is still to come, and would be taken for the next one's.
            child.stop()
            raise
        if result.last:
            # The next process starts up while this log is judged.
            with suppress(TargetError):
                self._launch()
        return Outcome(result.log, result.status, result.reason, child.stderr)

    def stop(self) -> None:
        if self._child:
            self._child.stop(grace=0.5 if self._greeted else 0)
        self._child = None
        self._greeted = False

    def _launch(self) -> Child:
        if not self.command:
            raise TargetError("The command is empty.")
        self.stop()
        self._child = Child(self.command, cwd=self.folder, env=self.env)
        self._child.send(json.dumps({"type": "hello", "protocol": "script", "format": FORMAT}))
        return self._child

    def _hear_hello(self, child: Child) -> _ScriptHello:
        deadline = time.monotonic() + self.start_seconds
        hello = read_message(child, _HELLO, deadline, " in place of a hello message")
        self._greeted = True
        return hello

    def _ask(self, child: Child, job: Job) -> _ScriptResult:
        self._programs += 1
        request = {
            "type": "run",
            "id": self._programs,
            **{key: getattr(job.program, key) for key in _SENT},
            "responses": {path: asdict(answer) for path, answer in job.program.responses.items()},
            "features": sorted(job.features),
            "horizon": job.horizon,
            "lines": job.lines,
            "patience": job.patience,
        } | ({"cutoff": job.cutoff} if job.cutoff else {})
        if job.program.page:
            request["page"] = True
        if uses_files(job.program, job.features):
            request |= {"files": dict(job.program.files), "path": job.program.path}
        child.clear_stderr()
        child.send(json.dumps(request))
        deadline = deadline_for(job, self.clock) + (job.cutoff or 0) / 1000
        result = read_message(child, _RESULT, deadline, " in place of a result message")
        if result.id != self._programs:
            raise ChildError(f"answered program {self._programs} with the id {result.id}")
        return result
