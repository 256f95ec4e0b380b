"""Under a memory cap, the command runs in a child, so that any shortage ends in one clear line.

A process that has run out cannot be trusted to say so: it may abort, or spin with its signal
handlers out of reach. The parent needs next to no memory, and speaks for it.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from conformance.cli.options import Exit
from spec_model.ecma262.engine import address_space

_RAN_OUT = 71
_NO_THREAD_DATA = 127
"""How glibc exits when a thread gets no memory for its own variables."""
_NATIVE_ENDS = (-signal.SIGABRT, -signal.SIGSEGV, _NO_THREAD_DATA)
_PR_SET_PDEATHSIG = 1

_POLL = 0.25
_STUCK = 1
"""Seconds at the cap after which a process will not get out by itself."""
_GRACE = 10
"""Seconds that the command gets to save its results, once it is told to end."""


def supervise(command: Callable[[], object]) -> NoReturn:
    """Call `command` in a child, and exit as it does, unless it runs out of memory."""
    endings = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    awaited = {each for each in endings if signal.getsignal(each) != signal.SIG_IGN}
    awaited.add(signal.SIGCHLD)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    noise = os.memfd_create("stderr")
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    if not (child := os.fork()):
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        _work(command, noise)
    try:
        status = _watch(child, awaited)
    except Exception as error:
        if not address_space.explains(error):
            raise
        status = _RAN_OUT
    said = os.pread(noise, 1 << 16, 0).decode(errors="replace")
    if status in (_RAN_OUT, *_NATIVE_ENDS) or address_space.tells_of_shortage(said):
        if "--json" in sys.argv:
            print(json.dumps({"error": address_space.MESSAGE}))
        print(f"Error: {address_space.MESSAGE}", file=sys.stderr)
        sys.exit(Exit.NO_ANSWER)
    print(said, end="", file=sys.stderr)
    sys.exit(status if status >= 0 else 128 - status)


class _RoomToImport:
    """Many modules take a library that fails to map for one that is absent, and carry on."""

    def find_spec(self, *_: object) -> None:
        if address_space.room() < address_space.MARGIN:
            raise MemoryError


def _work(command: Callable[[], object], noise: int) -> NoReturn:
    """What native code and other processes write to stderr goes to `noise`."""
    if sys.stderr:
        sys.stderr = open(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace")  # noqa: SIM115
    os.dup2(noise, 2)
    threading.excepthook = _unless_short(threading.excepthook)
    sys.unraisablehook = _unless_short(sys.unraisablehook)
    sys.meta_path.insert(0, _RoomToImport())
    try:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        address_space.share_one_arena()
        command()
    except SystemExit:
        raise
    except BaseException as error:
        if _is_short(error):
            sys.exit(_RAN_OUT)
        raise
    sys.exit()


def _is_short(error: BaseException) -> bool:
    try:
        return address_space.explains(error)
    except MemoryError:
        return True


def _unless_short(hook: Callable[[Any], object]) -> Callable[[Any], object]:
    """Going on without the thread or finalizer that failed could blame a target."""
    return lambda event: os._exit(_RAN_OUT) if _is_short(event.exc_value) else hook(event)


def _watch(child: int, awaited: set[signal.Signals]) -> int:
    """Pass signals on until the child ends, or has to be ended. Gives its status."""
    told: tuple[int, float] | None = None
    had_room = time.monotonic()
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        came = signal.sigtimedwait(awaited, _POLL)
        now = time.monotonic()
        if came:
            if came.si_signo != signal.SIGCHLD:
                os.kill(child, came.si_signo)
                told = told or (came.si_signo, now)
        elif not (full := list(filter(_is_full, _family()))):
            had_room = now
        elif now > had_room + _STUCK:
            _kill(full)
            return _RAN_OUT
        if told and now > told[1] + _GRACE:
            _kill([])
            return -told[0]
    return os.waitstatus_to_exitcode(ended[1])


def _family() -> list[int]:
    import psutil

    return [member.pid for member in psutil.Process().children(recursive=True)]


def _is_full(pid: int) -> bool:
    with suppress(OSError):
        return address_space.room(pid) < address_space.MARGIN
    return False


def _kill(full: list[int]) -> None:
    """Keepers have groups of their own, and are left to kill the targets."""
    for pid in _family():
        with suppress(OSError):
            if pid in full or os.getpgid(pid) == os.getpgrp():
                os.kill(pid, signal.SIGKILL)
