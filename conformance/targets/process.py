"""A child process that cannot hang the run, fill its memory or outlive it."""

import atexit
import os
import queue
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, Self

from conformance.targets.base import Outcome, TargetError
from conformance.targets.kept import Kept
from spec_model.ecma262.engine import address_space

MAX_OUTPUT = 64 * 2**20
"""Bytes of stdout that a child may print in answer to one `send`."""
STDERR_TAIL = 8_000
"""Bytes of stderr that are kept."""

_CHUNK = 2**16
_POLL = 0.1
_OVERTIME = 1
"""Seconds past a deadline in which output that has already arrived is still read."""


class ChildError(Exception):
    """The child gave no usable answer. The message completes "The target …"."""

    status: Literal["timeout", "crash"] = "crash"


class Hung(ChildError):
    """The deadline passed."""

    status = "timeout"


class Ended(ChildError):
    """The child closed its stdout, as a rule by exiting."""


class Flooded(ChildError):
    """The child printed more than it may."""


class Child:
    """A running command, with no shell, in a process group of its own.

    Deadlines are values of `time.monotonic()`. Without `talks`, stdout is kept with stderr, for a
    server that is reached in some other way. Raises `TargetError` if the command cannot be run.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str | None] | None = None,
        talks: bool = True,
        max_output: int = MAX_OUTPUT,
    ) -> None:
        """`env` changes this process's environment: None removes a variable."""
        changed = {**os.environ, **(env or {})}
        try:
            self._process = Kept(
                [str(word) for word in command],
                str(Path(cwd or ".").absolute()),
                {name: value for name, value in changed.items() if value is not None},
                subprocess.PIPE if talks else subprocess.STDOUT,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise TargetError(f"Cannot run {str(command[0])!r}: {cause}.") from error
        self.pid = self._process.pid
        self._max_output = max_output
        self._printed = 0
        self._unread = bytearray()
        self._at_end = not talks
        self._killed = self._stopped = False
        self._tail = b""
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._output: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        atexit.register(self.stop)
        _in_background(self._write, self._process.stdin)
        if talks:
            _in_background(self._read, self._process.stdout)
        self._tail_reader = _in_background(
            self._read_tail, self._process.stderr if talks else self._process.stdout
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def returncode(self) -> int | None:
        """None while it runs; negative if a signal ended it."""
        return self._process.status_within(0)

    @property
    def stderr(self) -> str:
        """The end of what it wrote there since `clear_stderr`. Complete once it is stopped."""
        return self._tail.decode(errors="replace")

    def clear_stderr(self) -> None:
        self._tail = b""

    def send(self, line: str) -> None:
        """Write a line to its stdin. Never blocks; if the child is dead, the next read says so."""
        self._printed = len(self._unread)
        self._input.put(line.encode() + b"\n")

    def close_stdin(self) -> None:
        self._input.put(None)

    def read_line(self, deadline: float) -> str:
        """The next line of stdout, without its line end. Raises `Hung`, `Ended` or `Flooded`."""
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if self._at_end:
                if not self._unread:
                    raise Ended(self._ending())
                end = searched
                break
            self._receive(deadline)
        line = self._unread[:end].decode(errors="replace").removesuffix("\r")
        del self._unread[: end + 1]
        return line

    def lines(self, deadline: float) -> Iterator[str]:
        """Every line until it exits; `returncode` is then set. Raises `Hung` or `Flooded`."""
        with suppress(Ended):
            while True:
                yield self.read_line(deadline)
        if not self._exits_within(deadline - time.monotonic()):
            raise Hung("did not exit in time")

    def lost(self, error: ChildError, log: Sequence[str] = ()) -> Outcome:
        """Stop the child, and give the outcome of the program that it was running."""
        self.stop()
        return Outcome(list(log), error.status, f"The target {error}.", self.stderr)

    def stop(self, grace: float = 0) -> None:
        """Kill it and all that it started, after `grace` seconds to leave on the end of stdin."""
        if self._stopped:
            return
        self.close_stdin()
        try:
            if grace:
                self._exits_within(grace)
        finally:
            self._kill_all()
            self._stopped = True
            atexit.unregister(self.stop)
        self._tail_reader.join(1)

    def _receive(self, deadline: float) -> None:
        left = deadline - time.monotonic()
        exited = self.returncode is not None
        try:
            chunk = self._output.get(timeout=_POLL if exited else max(0, min(left, _POLL)))
        except queue.Empty:
            if exited:
                # Something that it left behind holds the pipe open, and has nothing to add.
                self._kill_all()
            elif left <= 0:
                raise Hung("did not answer in time") from None
            return
        self._unread += chunk
        self._at_end = not chunk
        if self._printed > self._max_output:
            raise Flooded(f"printed more than {self._max_output:,} bytes")
        if chunk and left <= 0 and time.monotonic() > deadline + _OVERTIME:
            raise Hung("did not finish in time")

    def _exits_within(self, seconds: float) -> bool:
        return self._process.status_within(max(0, seconds)) is not None

    def _ending(self) -> str:
        self._exits_within(1)
        if address_space.CAPS and (status := self.returncode):
            self.stop()
            # It has inherited the cap, of which some runtimes die without a word.
            wordless = status < 0 and address_space.IS_TIGHT
            if wordless or address_space.tells_of_shortage(self.stderr):
                raise MemoryError(address_space.MESSAGE)
        return describe_exit(self.returncode)

    def _kill_all(self) -> None:
        self._process.kill_all()
        self._killed = True

    def _write(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(OSError):
            while (data := self._input.get()) is not None:
                rest = memoryview(data)
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while self._printed <= self._max_output and (chunk := self._next_chunk(pipe)):
                self._printed += len(chunk)
                self._output.put(chunk)
            self._output.put(b"")

    def _read_tail(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := self._next_chunk(pipe):
                self._tail = (self._tail + chunk)[-STDERR_TAIL:]

    def _next_chunk(self, pipe: IO[bytes]) -> bytes:
        """Empty at the end, which has come even if a process beyond reach keeps the pipe open."""
        if sys.platform != "win32":
            readable = select.poll()
            readable.register(pipe, select.POLLIN)
            while True:
                killed = self._killed
                if readable.poll(_POLL * 1000):
                    break
                if killed:
                    return b""
        return pipe.read(_CHUNK)


def describe_exit(returncode: int | None) -> str:
    """Words that complete "The target …"."""
    if returncode is None:
        return "closed its output"
    if returncode < 0:
        return f"was killed by signal {-returncode} ({signal.strsignal(-returncode)})"
    return f"exited with status {returncode}"


def _in_background(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=work, args=(pipe,), daemon=True)
    thread.start()
    return thread
