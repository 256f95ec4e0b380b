"""The least that loopspec needs of a loop. Try: loopspec test examples/loops/minimal.py:Loop"""

import heapq
from collections import deque
from itertools import count


class Loop:
    def __init__(self):
        self.tasks = []  # A heap of (time, serial, callback).
        self.microtasks = deque()
        self.time = 0
        self.serial = count()

    def queue_task(self, source, callback):
        self.set_timer(0, callback)

    def queue_microtask(self, callback):
        self.microtasks.append(callback)

    def set_timer(self, delay_ms, callback):
        heapq.heappush(self.tasks, (self.time + delay_ms, next(self.serial), callback))

    def run(self):
        while self.tasks:
            self.time, _, task = heapq.heappop(self.tasks)
            task()
            while self.microtasks:
                self.microtasks.popleft()()
