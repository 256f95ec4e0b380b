"""A conforming event loop with every optional method, on a virtual clock."""

from collections import defaultdict, deque
from collections.abc import Callable

Callback = Callable[[], None]
Runnable = Callable[[], bool] | None


class ExampleLoop:
    def __init__(self) -> None:
        self.task_queues: dict[str, list[tuple[Callback, Runnable]]] = defaultdict(list)
        self.microtasks: deque[Callback] = deque()
        self.timers: dict[Callback, float] = {}  # When each is due, the oldest first.
        self.frame_callbacks: list[Callback] = []
        self.time, self.in_checkpoint = 0.0, False

    def queue_task(self, source: str, callback: Callback, runnable: Runnable = None) -> None:
        self.task_queues[source].append((callback, runnable))

    def queue_microtask(self, callback: Callback) -> None:
        self.microtasks.append(callback)

    def set_timer(self, delay_ms: float, callback: Callback) -> Callback:
        self.timers[callback] = self.time + delay_ms
        return callback

    def cancel_timer(self, handle: Callback) -> None:
        self.timers.pop(handle, None)

    def request_frame(self, callback: Callback) -> None:
        self.frame_callbacks.append(callback)
        self.timers.setdefault(self.render, self.time + 16)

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
        if timer := min(self.timers, key=self.timers.__getitem__, default=None):
            self.time = self.timers.pop(timer)
        return timer

    def render(self) -> None:
        callbacks, self.frame_callbacks = self.frame_callbacks, []
        for callback in callbacks:
            callback()
