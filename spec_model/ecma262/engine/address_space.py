"""How much memory `ulimit -v` or `-d` leaves a process on Linux.

At the cap nothing is reliable: native code aborts, and Python can spin for ever as it tries to
raise MemoryError. So work ends before the cap, and an answer never depends on where the cap is.
"""

import re
import sys
from pathlib import Path

MARGIN = 10 << 20
"""With less room than this, even the start of a thread may fail."""

_SHORTAGE = re.compile(
    r"MemoryError|bad_alloc|\bOOM\b|out of memory|(?:cannot|failed to) (?:allocate|map|reserve)"
    r"|memory allocation of|can't start new thread|thread_create",
    re.IGNORECASE,
)


def _caps() -> dict[str, int]:
    if sys.platform != "linux":
        return {}
    import resource

    kinds = {"-v": resource.RLIMIT_AS, "-d": resource.RLIMIT_DATA}
    caps = {flag: resource.getrlimit(kind)[0] for flag, kind in kinds.items()}
    return {flag: cap for flag, cap in caps.items() if cap > 0 and Path("/proc/self").exists()}


CAPS = _caps()
"""Bytes, for each flag of `ulimit` that was in force at the start. As a rule there is none."""

IS_TIGHT = any(cap <= 2 << 30 for cap in CAPS.values())
"""Whether a cap is within what JavaScript runtimes reserve as they start."""

MESSAGE = "Out of memory under {}. Raise the cap, or remove it.".format(
    " and ".join(f"ulimit {flag} {cap >> 10} ({cap >> 20:,} MB)" for flag, cap in CAPS.items())
)


def room(pid: int | str = "self") -> int:
    """Bytes that a process under `CAPS` may still map."""
    import resource

    pages = Path(f"/proc/{pid}/statm").read_bytes().split()
    used = {"-v": pages[0], "-d": pages[5]}
    return min(cap - int(used[flag]) * resource.getpagesize() for flag, cap in CAPS.items())


def spare() -> int:
    """The room that work may take. The rest is for noticing that, and for stopping."""
    return room() - max(MARGIN, min(CAPS.values()) // 16)


def share_one_arena() -> None:
    """glibc would reserve 64 MB for each thread that allocates."""
    import ctypes

    m_arena_max = -8
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(m_arena_max, 1)


def tells_of_shortage(text: str) -> bool:
    """Whether a cap explains the last words of a process, or the message of an exception."""
    return bool(CAPS and _SHORTAGE.search(text))


def explains(error: BaseException | None) -> bool:
    """Whether a cap is why this was raised. A shortage comes in many types, often wrapped."""
    if not CAPS or error is None:
        return False
    if isinstance(error, MemoryError) or room() < MARGIN:
        return True
    is_of_the_system = isinstance(error, OSError | ImportError | RuntimeError)
    if is_of_the_system and tells_of_shortage(str(error)):
        return True
    return explains(error.__cause__ or error.__context__)
