"""A loop in any language, which takes the same calls as JSON lines: see docs/loop-protocol.md."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from conformance.targets.base import Clock, Job, Outcome, TargetError
from conformance.targets.loops.abilities import OPTIONAL, REQUIRED, Abilities
from conformance.targets.loops.driver import LoopError
from conformance.targets.loops.harness import Harness, patience_for
from conformance.targets.loops.target import START_SECONDS, ChildLoopTarget
from conformance.targets.messages import Message, read_message
from conformance.targets.process import Child, ChildError

FORMAT = 1

_OptionalName = Literal["cancel_timer", "now", "checkpoint", "request_frame", "runnable"]


class _LoopHello(Message):
    type: Literal["hello"]
    format: Literal[1]
    version: str = ""
    optional: list[_OptionalName] = Field(default=[])
    clamps: bool = False
    clock: Clock = "virtual"


class _Return(Message):
    type: Literal["return"]
    value: Any = None


class _Callback(Message):
    type: Literal["callback"]
    id: int


_read = partial(read_message, complaint=", which is not the protocol")
_HELLO = TypeAdapter(_LoopHello)
_ANSWER: TypeAdapter[_Return | _Callback] = TypeAdapter(
    Annotated[_Return | _Callback, Field(discriminator="type")]
)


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


class RemoteLoopTarget(ChildLoopTarget):
    description = "A loop that speaks JSON lines"
    ends_the_child = ("timeout", "crash")

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self.name = command[0]
        self.command = command
        self.folder = folder

    def _run_in(self, child: Child, job: Job) -> Outcome:
        make_loop = partial(_Proxy, child, patience_for(job, self.abilities))
        # A Python traceback would be the harness's own.
        return replace(_RemoteHarness(make_loop, self.abilities).run(job), stderr="")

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
