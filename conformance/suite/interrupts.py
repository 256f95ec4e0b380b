"""Being told to end is handled as Ctrl-C is: targets are stopped and results are saved."""

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable

_ECHO = 0.5
"""Seconds within which a second signal counts as the same one."""
_RETRY = 0.05


def interrupt_on(numbers: Iterable[int]) -> None:
    """Each of these signals raises `KeyboardInterrupt` in the main thread."""
    last, heard, report = -math.inf, 0, sys.unraisablehook

    def interrupt(number: int, frame: object) -> None:
        nonlocal last, heard
        # A signal to the whole group comes twice if a parent also passes it on.
        if time.monotonic() > last + _ECHO:
            last, heard = time.monotonic(), number
            raise KeyboardInterrupt

    def retry(event: "sys.UnraisableHookArgs") -> None:
        """Python drops what a finalizer raises, or a collector's callback such as Hypothesis's."""
        nonlocal last
        if not (heard and isinstance(event.exc_value, KeyboardInterrupt)):
            report(event)
            return
        last, timer = -math.inf, threading.Timer(_RETRY, os.kill, [os.getpid(), heard])
        timer.daemon = True
        timer.start()

    sys.unraisablehook = retry
    for number in numbers:
        signal.signal(number, interrupt)
