"""Python's own event loop, asked to be a browser's. It has one queue and no microtasks."""

import asyncio
import platform
import selectors
from collections.abc import Callable

_TICK = 1e-9


class _Clock(selectors.SelectSelector):
    """Lets time jump in place of each wait, and ends the loop when it would wait for ever."""

    def __init__(self) -> None:
        super().__init__()
        self.seconds = 0.0
        self.idle: Callable[[], None] = lambda: None

    def read(self) -> float:
        # A real clock never shows one time twice. If this one did, asyncio's heap, which has no
        # tie-break, would shuffle equal timers as it never does in real use.
        self.seconds += _TICK
        return self.seconds

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            self.idle()
        else:
            self.seconds += timeout
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self.virtual = _Clock()
        super().__init__(self.virtual)
        self.virtual.idle = self.stop

    def time(self) -> float:
        return self.virtual.read()


class AsyncioLoop:
    version = platform.python_version()

    def __init__(self) -> None:
        self.loop = _Loop()

    def queue_task(self, source: str, callback: Callable[[], None]) -> None:
        self.loop.call_soon(callback)

    def queue_microtask(self, callback: Callable[[], None]) -> None:
        self.loop.call_soon(callback)

    def set_timer(self, delay_ms: float, callback: Callable[[], None]) -> asyncio.TimerHandle:
        return self.loop.call_later(delay_ms / 1000, callback)

    def cancel_timer(self, handle: asyncio.TimerHandle) -> None:
        handle.cancel()

    def now(self) -> float:
        return round(self.loop.time() * 1000, 1)

    def run(self) -> None:
        try:
            self.loop.run_forever()
        finally:
            self.loop.close()
