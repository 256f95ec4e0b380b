"""Work spread over processes, with each result handed back as soon as it exists."""

import multiprocessing
import signal
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from conformance.files.inputs import BadInput
from conformance.suite.interrupts import interrupt_on
from conformance.targets.base import TargetError
from conformance.targets.kept import kill_descendants

T = TypeVar("T")

Work = Callable[[], Generator[T, None, None]]

_GRACE = 15
"""Seconds that a process gets to stop its target."""


def gather(works: Iterable[Work[T]], jobs: int) -> Generator[T, None, None]:
    """Yield what each of `works` yields, running up to `jobs` of them at once.

    With several jobs each work gets a process, so it and what it yields must be picklable: use a
    `functools.partial` of a generator function. Wrap the call in `contextlib.closing`. Then, after
    Ctrl-C or an error, every work's `finally` blocks run and no process is left.
    """
    waiting = list(works)
    if jobs == 1 or len(waiting) == 1:
        for work in waiting:
            with closing(work()) as items:
                yield from items
        return
    context = multiprocessing.get_context("spawn")
    running: dict[Any, BaseProcess] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(waiting.pop(0), theirs))
                with theirs:
                    process.start()
                    running[ours] = process
            for connection in wait(running):
                yield from _receive(connection, running)
    finally:
        with undisturbed():
            _end(running)


@contextmanager
def undisturbed() -> Iterator[list[int]]:
    """Hold off Ctrl-C while processes are ended or results saved. Yields the signals that came."""
    saved = {}
    came: list[int] = []
    with suppress(ValueError):  # Only the main thread has signals.
        for number in (signal.SIGINT, signal.SIGTERM):
            saved[number] = signal.signal(number, lambda number, frame: came.append(number))
    try:
        yield came
    finally:
        for number, handler in saved.items():
            signal.signal(number, handler)


def _receive(connection: Any, running: dict[Any, BaseProcess]) -> Iterator[Any]:
    try:
        kind, value = connection.recv()
    except EOFError:
        running[connection].join()
        code = running[connection].exitcode
        raise TargetError(f"one of the --jobs processes died, with status {code}") from None
    if kind == "item":
        yield value
    elif kind == "error":
        raise value
    else:
        running.pop(connection).join()
        connection.close()


def _serve(work: Work[Any], connection: Connection) -> None:
    signal.signal(signal.SIGINT, lambda number, frame: None)  # The parent passes it on, once.
    interrupt_on([signal.SIGTERM])
    with suppress(KeyboardInterrupt, ConnectionError):
        try:
            with closing(work()) as items:
                for item in items:
                    connection.send(("item", item))
        except (BadInput, TargetError) as error:
            connection.send(("error", error))
        except Exception:
            connection.send(("error", RuntimeError(traceback.format_exc())))
        else:
            connection.send(("done", None))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _end(running: dict[Any, BaseProcess]) -> None:
    for process in running.values():
        process.terminate()
    for connection, process in running.items():
        process.join(_GRACE)
        if process.is_alive():
            kill_descendants(process.pid)
            process.kill()
            process.join()
        connection.close()
