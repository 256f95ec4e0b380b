"""Loops with one fault each, written from the loop protocol alone, and what each should be told.

`departure` is the true name of the fault, or None if the catalogue has none for it.
"""

import heapq
from collections import deque
from itertools import count


class Heap:
    """The four required methods, around one heap."""

    def __init__(self):
        self.heap, self.jobs, self.time, self.serial = [], deque(), 0, count()

    def queue_task(self, source, callback):
        self.push(self.time, callback)

    def set_timer(self, delay_ms, callback):
        self.push(self.time + delay_ms, callback)

    def push(self, when, callback):
        heapq.heappush(self.heap, (when, next(self.serial), callback))

    def queue_microtask(self, callback):
        self.jobs.append(callback)

    def drain(self):
        while self.jobs:
            self.jobs.popleft()()

    def step(self):
        when, _, task = heapq.heappop(self.heap)
        self.time = max(self.time, when)
        task()

    def run(self):
        while self.heap:
            self.step()
            self.drain()


class Queues:
    """Every optional method. Sources take turns, and a timer that is due joins a queue."""

    def __init__(self):
        self.queues, self.jobs, self.timers, self.frames = {}, deque(), {}, []
        self.time, self.ids, self.draining = 0, count(1), False

    def queue_task(self, source, callback, runnable=None):
        self.queues.setdefault(source, []).append((callback, runnable))

    def queue_microtask(self, callback):
        self.jobs.append(callback)

    def set_timer(self, delay_ms, callback):
        handle = next(self.ids)
        self.timers[handle] = (self.time + delay_ms, callback)
        return handle

    def cancel_timer(self, handle):
        self.timers.pop(handle, None)

    def request_frame(self, callback):
        if not self.frames:
            self.set_timer(16 - self.time % 16, self.paint)
        self.frames.append(callback)

    def paint(self):
        batch, self.frames = self.frames, []
        for callback in batch:
            callback()

    def now(self):
        return self.time

    def checkpoint(self):
        if not self.draining:
            self.draining = True
            self.drain()
            self.draining = False

    def drain(self):
        while self.jobs:
            self.jobs.popleft()()

    def take(self, queue):
        for at, (callback, runnable) in enumerate(queue):
            if runnable is None or runnable():
                del queue[at]
                return callback

    def due(self):
        return sorted((due, key) for key, (due, _) in self.timers.items() if due <= self.time)

    def pick(self):
        while True:
            for _, handle in self.due():
                self.queue_task("timers", self.timers.pop(handle)[1])
            for source in list(self.queues):
                if task := self.take(self.queues[source]):
                    self.queues[source] = self.queues.pop(source)
                    return task
            if not self.timers:
                return None
            self.time = min(due for due, _ in self.timers.values())

    def run(self):
        while task := self.pick():
            task()
            self.checkpoint()


class DrainsWhenIdle(Heap):
    departure = "no-checkpoint-after-task"

    def run(self):
        while self.heap:
            self.step()
            if not self.heap or self.heap[0][0] > self.time:
                self.drain()


class ForgetsTheCheckpoint(Queues):
    departure = "no-checkpoint-after-task"

    def run(self):
        while task := self.pick():
            task()


class Snapshot(Heap):
    departure = "checkpoint-drains-a-snapshot"

    def run(self):
        while self.heap or self.jobs:
            if self.heap:
                self.step()
            batch, self.jobs = self.jobs, deque()
            for job in batch:
                job()


class OneAtATime(Queues):
    departure = "one-microtask-per-task"

    def drain(self):
        if self.jobs:
            self.jobs.popleft()()

    def pick(self):
        return super().pick() or (self.checkpoint if self.jobs else None)


class NoMicrotaskQueue(Heap):
    departure = "microtasks-are-tasks"

    def queue_microtask(self, callback):
        self.queue_task("microtask", callback)


class MicrotaskStack(Heap):
    departure = "newest-microtask-first"

    def drain(self):
        while self.jobs:
            self.jobs.pop()()


class TaskStacks(Queues):
    departure = "newest-task-first"

    def queue_task(self, source, callback, runnable=None):
        self.queues.setdefault(source, []).insert(0, (callback, runnable))


class NoDelays(Heap):
    departure = "timers-ignore-their-delay"

    def set_timer(self, delay_ms, callback):
        self.queue_task("timer", callback)


class Reentrant(Queues):
    departure = "no-checkpoint-flag"

    def checkpoint(self):
        self.drain()


class OnlyTheHead(Queues):
    departure = "head-blocks-its-queue"

    def take(self, queue):
        if queue and (queue[0][1] is None or queue[0][1]()):
            return queue.pop(0)[0]


class ThreeMicrotasks(Heap):
    departure = None

    def drain(self):
        for _ in range(3):
            if self.jobs:
                self.jobs.popleft()()

    def run(self):
        super().run()
        while self.jobs:
            self.drain()
            super().run()


class DelayIsTheDeadline(Heap):
    departure = None

    def set_timer(self, delay_ms, callback):
        self.push(delay_ms, callback)


class EveryOtherTask(Heap):
    departure = None

    def run(self):
        while self.heap:
            self.step()
            if self.heap:
                self.step()
            self.drain()


class LosesAMicrotask(Queues):
    departure = None
    queued = 0

    def queue_microtask(self, callback):
        self.queued += 1
        if self.queued % 5:
            self.jobs.append(callback)


class FramesBackwards(Queues):
    departure = None

    def paint(self):
        self.frames.reverse()
        super().paint()
