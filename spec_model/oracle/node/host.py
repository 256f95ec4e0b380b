"""A Node process under the oracle's control."""

from contextlib import suppress
from itertools import chain
from typing import Any

from spec_model.node.callbacks import LoopCallback
from spec_model.node.environment import Environment, ProcessEnded, QueuedJob
from spec_model.oracle.choices import Shown
from spec_model.oracle.node.blame import NodeOrigin, blame
from spec_model.oracle.node.machine import OracleMachine
from spec_model.oracle.node.ordering import NodeOrdering
from spec_model.oracle.ordering import Ordering
from spec_model.oracle.run import Run


class NodeHost:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.env = Environment(run)
        self.env.machine = self.machine = OracleMachine(run, self.env)
        self._jobs: dict[QueuedJob, QueuedJob] = {}

    def execute(self) -> None:
        self.run.uses("node")
        self.run.task_is_scheduled(self.env.callback)
        self.run.task_begins(self.env.callback.name)
        try:
            with suppress(ProcessEnded):
                self.run.transcribed("node.bindings").Bindings(self.env).run()
            self.run.task_has_ended()
        finally:
            # The realm does not keep these jobs, so they must not wait for Python's collector.
            self.env.microtask_queue.clear()
            self._jobs.clear()

    def ordering(self) -> Ordering:
        return NodeOrdering(self.env)

    def origin(self) -> NodeOrigin:
        env = self.env
        # Only the job's identity is kept, for the same reason.
        job = env.job and self._jobs.setdefault(env.job, QueuedJob(env.job.kind, tuple))
        return NodeOrigin(env.callback, job, env.event, env.uncaught_count)

    def blame(self, origins: list[Any], wrong: int, early: int | None) -> tuple[str, str]:
        return blame(self.run.log, origins, wrong, early)

    def why_before(self, lines: list[str], origins: list[Any]) -> tuple[str, str]:
        for origin in origins:
            origin.callback.lines_before = 0
        first, second = origins
        if second.callback is not first.callback:
            second = second._replace(job=None)  # What forces the order is where its callback runs.
        return blame(lines, [first, second], 0, 1)

    def snapshot(self) -> dict[str, object]:
        env, clock, excerpt, show = self.env, self.machine.clock, self.run.excerpt, self._show
        immediates = chain(env.outstanding_immediates, env.immediate_queue)
        timers = chain.from_iterable(each.timers for each in env.timer_list_map.values())
        running = env.job or (env.callback if env.depth else None)
        return {
            "loop": self.running_loop(),
            "ended": False,
            "queues": {
                "process.nextTick": excerpt(env.tick_queue, show),
                "setImmediate": excerpt((each for each in immediates if not each.destroyed), show),
            },
            "microtasks": excerpt(env.microtask_queue, show),
            "flag": env.in_microtasks,
            "running": running and show(running),
            "parallel": [
                *excerpt(timers, lambda it: show(it, kind="timer", due=clock.elapsed(it.due))),
                *excerpt(env.reads, lambda it: show(it, kind="file", due=None)),
            ],
            "clock": clock.shown,
            "contexts": env.depth,
        }

    def snapshots(self) -> list[dict[str, object]]:
        return [self.snapshot()]

    def running_loop(self) -> str:
        return "process"

    def _show(self, thing: QueuedJob | LoopCallback, **more: object) -> Shown:
        if isinstance(thing, QueuedJob):
            return {"id": self.run.identify(thing), "label": self.run.describe(thing, thing.kind)}
        label = thing.label if thing.refed or thing.destroyed else f"{thing.label}, no ref"
        # A timer runs as a copy of itself, and is another once it is inserted again.
        return {"id": self.run.identify((thing.serial, thing.label)), "label": label, **more}
