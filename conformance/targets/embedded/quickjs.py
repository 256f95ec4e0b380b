"""QuickJS's own promises, async functions and job queue: a check on the transcribed ones."""

from conformance.targets.base import Job, Outcome
from conformance.targets.loops.driver import Driver
from conformance.targets.loops.harness import Harness, LoopSession
from spec_model.features import ANY_HOST

FEATURES = ANY_HOST | {"string-handlers", "task-sources", "runnable"}
RULES = frozenset({"microtask-order", "promise-ticks"})
"""What the engine decides. The example loop runs the tasks around it."""


class _NativeSession(LoopSession):
    native = True


class _NativeDriver(Driver):
    def stack_was_emptied(self) -> None:
        running = self.event_loop.currently_running_task
        self.event_loop.currently_running_task = None
        while self.window.realm.run_pending_job():
            self.session.count_microtask()
            running = None
        self.event_loop.currently_running_task = running


class NativeHarness(Harness):
    driver = _NativeDriver
    session = _NativeSession

    def run(self, job: Job) -> Outcome:
        return self.once(job, checkpoints=True)[0]
