"""A conforming event loop with every optional method, on a virtual clock."""

from collections import defaultdict, deque
from collections.abc import Callable
from itertools import count

Callback = Callable[[], None]
Runnable = Callable[[], bool] | None


class ExampleLoop:
    def __init__(self) -> None:
        self.task_queues: dict[str, list[tuple[Callback, Runnable]]] = defaultdict(list)
        self.microtasks: deque[Callback] = deque()
        self.in_checkpoint = False
        self.timers: dict[tuple[float, int], Callback] = {}
        self.frame_callbacks: list[Callback] = []
        self.time = 0.0
        self.serial = count()

    def queue_task(self, source: str, callback: Callback, runnable: Runnable = None) -> None:
        self.task_queues[source].append((callback, runnable))

    def queue_microtask(self, callback: Callback) -> None:
        self.microtasks.append(callback)

    def set_timer(self, delay_ms: float, callback: Callback) -> tuple[float, int]:
        handle = (self.time + delay_ms, next(self.serial))  # Ties go to the older timer.
        self.timers[handle] = callback
        return handle

    def cancel_timer(self, handle: tuple[float, int]) -> None:
        self.timers.pop(handle, None)

    def request_frame(self, callback: Callback) -> None:
        self.frame_callbacks.append(callback)

    def now(self) -> float:
        return self.time

    def checkpoint(self) -> None:
        if not self.in_checkpoint:  # A microtask's own callbacks end up here again.
            self.in_checkpoint = True
            while self.microtasks:
                self.microtasks.popleft()()
            self.in_checkpoint = False

    def run(self) -> None:
        while task := self.next_task():
            task()
            self.checkpoint()

    def next_task(self) -> Callback | None:
        for queue in self.task_queues.values():
            for index, (_, runnable) in enumerate(queue):
                if runnable is None or runnable():
                    return queue.pop(index)[0]
        next_frame = (self.time // 16 + 1) * 16 if self.frame_callbacks else float("inf")
        if self.timers and (handle := min(self.timers))[0] <= next_frame:
            self.time = handle[0]
            return self.timers.pop(handle)
        if self.frame_callbacks:
            self.time = next_frame
            return self.render
        return None

    def render(self) -> None:
        callbacks, self.frame_callbacks = self.frame_callbacks, []
        for callback in callbacks:
            callback()
