"""The targets that need nothing but Python. They are known to end, so they run in this process."""

from collections.abc import Callable
from importlib.metadata import version

from conformance.targets.base import Job, Outcome, Target
from conformance.targets.embedded import quickjs
from conformance.targets.embedded.example import ExampleLoop
from conformance.targets.loops.abilities import abilities_of
from conformance.targets.loops.harness import Harness
from conformance.targets.loops.target import LoopTarget
from spec_model import RULES


class _Example(LoopTarget):
    name = "example"
    description = "A small conforming loop, to read and to copy"
    harness: Harness

    def __init__(self) -> None:
        self.clock = "virtual"

    def start(self) -> None:
        self.adopt(abilities_of(ExampleLoop()), version("loopspec"))
        self.harness = Harness(ExampleLoop, self.abilities)

    def run(self, job: Job) -> Outcome:
        return self.harness.run(job)

    def stop(self) -> None:
        """Nothing was started."""


class _QuickJS(_Example):
    name = "quickjs"
    description = "The promises and the job queue of QuickJS"

    def start(self) -> None:
        self.features = quickjs.FEATURES
        self.adopt(abilities_of(ExampleLoop()), version("quickjs-ng"))
        self.harness_rules = frozenset(RULES.keys() - quickjs.RULES)
        self.harness = quickjs.NativeHarness(ExampleLoop, self.abilities)


class _Asyncio(_Example):
    name = "asyncio"
    description = "Python's asyncio, which has no microtask queue"

    def start(self) -> None:
        from conformance.targets.embedded.asyncio_loop import AsyncioLoop

        loop = AsyncioLoop()
        self.adopt(abilities_of(loop), loop.version)
        loop.run()
        self.harness = Harness(AsyncioLoop, self.abilities)


BUILT_IN: dict[str, Callable[[], Target]] = {
    kind.name: kind for kind in (_Example, _QuickJS, _Asyncio)
}
