"""Loops for the tests: some odd but legal, some with one typical fault, some that misbehave."""

import os
import random
import sys
import threading
import time

from conformance.targets.embedded.example import ExampleLoop


class Minimal:
    """The example loop behind the four required methods alone."""

    inner = ExampleLoop

    def __init__(self):
        self._loop = self.inner()

    def queue_task(self, source, callback):
        self._loop.queue_task(source, callback)

    def queue_microtask(self, callback):
        self._loop.queue_microtask(callback)

    def set_timer(self, delay_ms, callback):
        self._loop.set_timer(delay_ms, callback)

    def run(self):
        self._loop.run()


class NewestSourceFirst(ExampleLoop):
    """Due timers are queued as tasks, out of the reach of cancel_timer."""

    def arrange(self, sources):
        return reversed(sources)

    def next_task(self):
        for timer in sorted(self.timers, key=self.timers.get):
            if self.timers[timer] <= self.time:
                del self.timers[timer]
                self.queue_task("my timers", timer)
        queues = self.task_queues
        for source in self.arrange(list(queues)):
            for index, (_, runnable) in enumerate(queues[source]):
                if runnable is None or runnable():
                    return queues[source].pop(index)[0]
        return super().next_task()


class RandomSource(NewestSourceFirst):
    """Also renders at random moments."""

    random = random.Random(1)

    def arrange(self, sources):
        return self.random.sample(sources, len(sources))

    def next_task(self):
        if self.frame_callbacks and self.random.random() < 0.3:
            return self.render
        return super().next_task()


class MinimalAndRandom(Minimal):
    inner = RandomSource


class Clamps(ExampleLoop):
    clamps = True
    first_clamped = 7
    level = 0

    def set_timer(self, delay_ms, callback):
        level = self.level + 1

        def task():
            self.level = level
            callback()
            self.level = 0

        return super().set_timer(
            max(delay_ms, 4) if level >= self.first_clamped else delay_ms, task
        )

    def queue_microtask(self, callback):
        def microtask():
            self.level = 0
            callback()

        super().queue_microtask(microtask)


class ClaimsToClamp(ExampleLoop):
    clamps = True


class ClampsEarly(Clamps):
    first_clamped = 5


class NoCheckpointAfterTasks(ExampleLoop):
    """Right for as long as the harness calls checkpoint() for it."""

    def run(self):
        while task := self.next_task() or (self.microtasks and self.checkpoint):
            task()


class OneMicrotaskPerTask(ExampleLoop):
    def checkpoint(self):
        if self.microtasks and not self.in_checkpoint:
            self.in_checkpoint = True
            self.microtasks.popleft()()
            self.in_checkpoint = False

    def next_task(self):
        return super().next_task() or (self.checkpoint if self.microtasks else None)


class NoFlag(ExampleLoop):
    def checkpoint(self):
        while self.microtasks:
            self.microtasks.popleft()()


class EmptyCheckpoint(ExampleLoop):
    def checkpoint(self):
        pass

    def run(self):
        while task := self.next_task():
            task()
            super().checkpoint()


class NewestMicrotaskFirst(ExampleLoop):
    def queue_microtask(self, callback):
        self.microtasks.appendleft(callback)


class NewestTaskFirst(ExampleLoop):
    def queue_task(self, source, callback, runnable=None):
        self.task_queues[source].insert(0, (callback, runnable))


class IgnoresRunnable(ExampleLoop):
    def queue_task(self, source, callback, runnable=None):
        super().queue_task(source, callback)


class BlocksOnTheHead(ExampleLoop):
    def queue_task(self, source, callback, runnable=None):
        queue = self.task_queues[source]

        def is_first_and_runnable():
            return queue[0][0] is callback and (runnable is None or runnable())

        queue.append((callback, is_first_and_runnable))


class NewestTimerWinsTies(ExampleLoop):
    def set_timer(self, delay_ms, callback):
        self.timers = {callback: self.time + delay_ms, **self.timers}
        return callback


class IgnoresDelays(ExampleLoop):
    def set_timer(self, delay_ms, callback):
        return super().set_timer(0, callback)


class CancelsNothing(ExampleLoop):
    def cancel_timer(self, handle):
        pass


class FramesBackwards(ExampleLoop):
    def request_frame(self, callback):
        super().request_frame(callback)
        self.frame_callbacks.insert(0, self.frame_callbacks.pop())


class MicrotasksAtOnce(ExampleLoop):
    def queue_microtask(self, callback):
        callback()


class TasksAtOnce(ExampleLoop):
    def queue_task(self, source, callback, runnable=None):
        callback()


class TimersTwice(ExampleLoop):
    def set_timer(self, delay_ms, callback):
        super().set_timer(delay_ms, lambda: callback())
        return super().set_timer(delay_ms, callback)


class TasksInCheckpoint(ExampleLoop):
    def checkpoint(self):
        super().checkpoint()
        if task := self.next_task():
            task()


class OnAnotherThread(ExampleLoop):
    def run(self):
        thread = threading.Thread(target=super().run)
        thread.start()
        thread.join()


class Sleeps(ExampleLoop):
    clock = "real"

    def now(self):
        return time.monotonic() * 1000

    def set_timer(self, delay_ms, callback):
        self.time = self.now()
        return super().set_timer(delay_ms, callback)

    def next_task(self):
        task = super().next_task()
        time.sleep(max(0, self.time - self.now()) / 1000)
        return task


class SleepsUnannounced(Sleeps):
    """A due timer goes first, and a task takes longer than a millisecond."""

    clock = None

    def next_task(self):
        time.sleep(0.002)
        for timer in [each for each, due in self.timers.items() if due <= self.now()]:
            del self.timers[timer]
            return timer
        return super().next_task()


class Moody(ExampleLoop):
    """Prints all the time, and does something worse for a timer of one of these delays."""

    version = "1.2"

    def set_timer(self, delay_ms, callback):
        print("setting a timer", '{"log": []}')
        os.write(1, b"\xff\n")
        if delay_ms == 101:
            while True:
                pass
        if delay_ms == 102:
            raise KeyError("no such timer")
        if delay_ms == 103:
            os._exit(7)
        if delay_ms == 104:
            sys.exit(0)
        if delay_ms == 105:
            input()
        return super().set_timer(delay_ms, callback)


class LacksRun:
    queue_task = queue_microtask = set_timer = print


class WrongParameters(ExampleLoop):
    def queue_task(self, callback):
        pass


class NeedsArguments(ExampleLoop):
    def __init__(self, name):
        pass
