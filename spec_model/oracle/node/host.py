"""A Node process under the oracle's control."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from spec_model.node.callbacks import LoopCallback
from spec_model.node.environment import Environment, ProcessEnded, QueuedJob
from spec_model.oracle.choices import MOST_SHOWN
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
        env, clock = self.env, self.machine.clock
        immediates = chain(env.outstanding_immediates, env.immediate_queue)
        timers = chain.from_iterable(each.timers for each in env.timer_list_map.values())
        running = env.job or (env.callback if env.depth else None)
        return {
            "queues": {
                "process.nextTick": self._names(env.tick_queue),
                "setImmediate": self._names(each for each in immediates if not each.destroyed),
            },
            "microtasks": self._names(env.microtask_queue),
            "flag": env.in_microtasks,
            "running": running and self._name(running),
            "parallel": [
                *(
                    {"kind": "timer", "label": self._name(timer), "due": clock.elapsed(timer.due)}
                    for timer in islice(timers, MOST_SHOWN)
                ),
                *({"kind": "file", "label": name, "due": None} for name in self._names(env.reads)),
            ],
            "clock": clock.shown,
            "contexts": env.depth,
        }

    def _names(self, things: Iterable[QueuedJob | LoopCallback]) -> list[str]:
        return [self._name(thing) for thing in islice(things, MOST_SHOWN)]

    def _name(self, thing: QueuedJob | LoopCallback) -> str:
        if isinstance(thing, QueuedJob):
            return self.run.describe(thing, thing.kind)
        return thing.label if thing.refed or thing.destroyed else f"{thing.label}, no ref"
