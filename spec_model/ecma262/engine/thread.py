"""The threads that run JavaScript: deep recursion needs a far bigger stack than Python gives."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any, cast

from spec_model.ecma262.engine import address_space
from spec_model.ecma262.values import T
from spec_model.limits import Budget

STACK_SIZE = max(40, min([120, *((cap >> 20) // 4 for cap in address_space.CAPS.values())])) << 20
"""Bytes of address space. Only the pages that a script really recurses into take memory, but a
memory cap counts them all. The least is still deeper than a program may rely on."""

_LEAST_HEAP = 4
"""Megabytes. The model's own JavaScript must fit."""

_GRACE = 0.7
"""Seconds past the deadline that work gets to stop by itself, which it does except in native
code."""
_POLL = 0.01 if address_space.CAPS else _GRACE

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
        if address_space.CAPS:
            address_space.share_one_arena()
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
    """Do `work` on this thread's engine thread, or right here if this is one.

    Raises MemoryError if it does not fit under the process's memory cap.
    """
    if getattr(_local, "is_engine", False):
        return work()
    if not address_space.CAPS:
        return _hand_over(work, budget)
    try:
        _local.worker = _worker()
        with _heap_under_the_cap(budget):
            return _hand_over(work, budget)
    except Exception as error:
        if address_space.explains(error):
            raise MemoryError(address_space.MESSAGE) from error
        raise


@contextmanager
def _heap_under_the_cap(budget: Budget) -> Iterator[None]:
    """The engine can fill its heap between two looks at the room, so it gets a limit that fits.

    To pass that one says nothing of the program, so whatever the work makes of it is dropped.
    """
    limits = budget.limits
    megabytes = (address_space.spare() >> 20) * 2 // 3
    if megabytes < _LEAST_HEAP:
        raise MemoryError
    budget.limits = replace(limits, memory=min(megabytes, limits.memory))
    try:
        yield
    finally:
        budget.limits = limits
        if megabytes < limits.memory and "memory" in budget.passed:
            raise MemoryError


def _worker() -> _Worker:
    return getattr(_local, "worker", None) or _Worker()


def _hand_over(work: Callable[[], T], budget: Budget) -> T:
    worker = _worker()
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
            return worker.done.get(timeout=_POLL)
        except Empty:
            if address_space.CAPS and address_space.spare() < 0:
                raise MemoryError from None
            if time.monotonic() > budget.deadline + _GRACE:
                raise budget.exceeded(
                    "seconds", "Out of time inside one built-in operation, which may never end"
                ) from None
