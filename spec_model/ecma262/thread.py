"""The threads that run JavaScript: deep recursion needs a far bigger stack than Python gives."""

import os
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, cast

from spec_model.ecma262.values import T
from spec_model.limits import Budget

STACK_SIZE = 120 << 20
"""Bytes of address space. Only the pages that a script really recurses into take memory."""

_GRACE = 0.7
"""Seconds past the deadline that work gets to stop by itself, which it does except in native
code."""

_local = threading.local()
_stack_size_lock = threading.Lock()

_Outcome = tuple[Any, BaseException | None]


def _serve(work: SimpleQueue[Callable[[], object] | None], done: SimpleQueue[_Outcome]) -> None:
    _local.is_engine = True
    while item := work.get():
        try:
            done.put((item(), None))
        except BaseException as error:
            done.put((None, error))
        del item


class _Worker:
    """One calling thread's engine thread. It ends once this object is dropped."""

    def __init__(self) -> None:
        self.work: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self.done: SimpleQueue[_Outcome] = SimpleQueue()
        with _stack_size_lock:
            usual = threading.stack_size(STACK_SIZE)
            try:
                threading.Thread(
                    target=_serve, args=(self.work, self.done), name="loopspec engine", daemon=True
                ).start()
            finally:
                threading.stack_size(usual)

    def __del__(self) -> None:
        self.work.put(None)


def _after_fork() -> None:
    global _stack_size_lock
    _stack_size_lock = threading.Lock()
    _local.worker = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def run(work: Callable[[], T], budget: Budget) -> T:
    """Do `work` on this thread's engine thread, or right here if this is one."""
    if getattr(_local, "is_engine", False):
        return work()
    worker = getattr(_local, "worker", None) or _Worker()
    # A worker that does not answer is never used again.
    _local.worker = None
    worker.work.put(work)
    try:
        result, error = _wait(worker, budget)
    except BaseException:
        budget.cancel()
        worker.work.put(None)
        raise
    _local.worker = worker
    if error is None:
        return cast(T, result)
    try:
        raise error
    finally:
        del error


def _wait(worker: _Worker, budget: Budget) -> _Outcome:
    while True:
        try:
            return worker.done.get(timeout=_GRACE)
        except Empty:
            if time.monotonic() > budget.deadline + _GRACE:
                raise budget.exceeded(
                    "seconds", "Out of time inside one built-in operation, which may never end"
                ) from None
