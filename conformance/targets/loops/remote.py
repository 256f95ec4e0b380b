"""A loop in any language, which takes the same calls as JSON lines: see docs/loop-protocol.md."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from conformance.targets.base import Clock, Job, Outcome, TargetError
from conformance.targets.loops.abilities import OPTIONAL, REQUIRED, Abilities
from conformance.targets.loops.driver import LoopError
from conformance.targets.loops.harness import Harness, patience_for
from conformance.targets.loops.target import START_SECONDS, LoopTarget
from conformance.targets.process import Child, ChildError

FORMAT = 1

T = TypeVar("T")


class _Message(BaseModel):
    model_config = ConfigDict(strict=True)


class _Hello(_Message):
    type: Literal["hello"]
    format: Literal[1]
    version: str = ""
    optional: list[Literal["cancel_timer", "now", "checkpoint", "request_frame", "runnable"]] = []
    clamps: bool = False
    clock: Clock = "virtual"


class _Return(_Message):
    type: Literal["return"]
    value: Any = None


class _Callback(_Message):
    type: Literal["callback"]
    id: int


_HELLO = TypeAdapter(_Hello)
_ANSWER: TypeAdapter[_Return | _Callback] = TypeAdapter(
    Annotated[_Return | _Callback, Field(discriminator="type")]
)


def _read(child: Child, kind: TypeAdapter[T], deadline: float) -> T:
    while not (line := child.read_line(deadline).strip()):
        pass
    try:
        return kind.validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
        if fault["type"] == "json_invalid":
            cause = "stdout is only for the protocol's JSON"
        raise ChildError(f"printed {line[:200]!r}, which is not the protocol ({cause})") from None


class _Proxy:
    """Stands for one instance of the loop. Calls and callbacks nest, as they do in one process."""

    def __init__(self, child: Child, seconds: float) -> None:
        self._child = child
        self._deadline = time.monotonic() + seconds
        self._functions: list[Callable[[], object]] = []
        self._lost: ChildError | None = None
        self._call("new")

    def __getattr__(self, method: str) -> Callable[..., object]:
        return partial(self._call, method)

    def _call(self, method: str, *values: object, **named: object) -> object:
        try:
            return self._exchange(method, *values, **named)
        except ChildError as error:
            self._lost = error  # The calls that this one is nested in will get no answer either.
            raise

    def _exchange(self, method: str, *values: object, **named: object) -> object:
        named |= zip((REQUIRED | OPTIONAL).get(method, ()), values, strict=True)
        for name, value in named.items():
            if callable(value):
                self._functions.append(value)
                named[name] = len(self._functions)
        self._child.send(json.dumps({"type": "call", "method": method, **named}))
        while isinstance(answer := _read(self._child, _ANSWER, self._deadline), _Callback):
            if not 0 < answer.id <= len(self._functions):
                raise ChildError(f"asked for callback {answer.id}, which it was never given")
            value = self._functions[answer.id - 1]()
            if self._lost:
                raise self._lost
            self._child.send(json.dumps({"type": "return", "value": value}))
        return answer.value


class _RemoteHarness(Harness):
    def crashed(self, error: LoopError, log: list[str]) -> Outcome:
        cause = error.__cause__
        if not isinstance(cause, ChildError):
            return super().crashed(error, log)
        method = str(error).replace("__init__", "new")
        return Outcome(log, cause.status, f"During {method}, the target {cause}.")


class RemoteLoopTarget(LoopTarget):
    description = "A loop that speaks JSON lines"

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self.name = command[0]
        self.command = command
        self.folder = folder
        self._child: Child | None = None

    def start(self) -> None:
        self._launch()

    def run(self, job: Job) -> Outcome:
        try:
            child = self._child or self._launch()
        except TargetError as error:
            return Outcome([], "crash", str(error))
        child.clear_stderr()
        make_loop = partial(_Proxy, child, patience_for(job, self.abilities))
        outcome = _RemoteHarness(make_loop, self.abilities).run(job)
        if outcome.status in ("timeout", "crash"):
            self._child = None
            child.stop()
        return replace(outcome, stderr=child.stderr)

    def stop(self) -> None:
        if self._child:
            self._child.stop(grace=0.5)
        self._child = None

    def _launch(self) -> Child:
        child = self._child = Child(self.command, cwd=self.folder)
        child.send(json.dumps({"type": "hello", "protocol": "loop", "format": FORMAT}))
        try:
            hello = _read(child, _HELLO, time.monotonic() + START_SECONDS)
        except ChildError as error:
            self.stop()
            raise TargetError(
                f"At its start, {self.name} {error}.\n{child.stderr}".strip()
            ) from None
        self.adopt(Abilities(frozenset(hello.optional), hello.clamps, hello.clock), hello.version)
        return child
