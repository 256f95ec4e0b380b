"""A loop with a common fault. Try: loopspec test examples/loops/hasty.py:Loop"""

import heapq

import minimal


class Loop(minimal.Loop):
    def run(self):
        while self.tasks:
            self.time, _, task = heapq.heappop(self.tasks)
            task()
            # The fault: microtasks that these ones queue are left for the next turn.
            for _ in range(len(self.microtasks)):
                self.microtasks.popleft()()
            if self.microtasks and not self.tasks:
                self.queue_task("idle", lambda: None)
