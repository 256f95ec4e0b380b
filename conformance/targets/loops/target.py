"""What all loop targets share."""

import time
from abc import abstractmethod
from dataclasses import replace

from conformance.targets.base import Job, Outcome, Target, TargetError
from conformance.targets.loops.abilities import Abilities
from conformance.targets.process import Child, ChildError
from spec_model import RULES, Program

START_SECONDS = 60
"""How long a loop's process may take to say hello."""

_DELAY = 300
_ONE_TIMER = Job(Program(f"setTimeout(() => {{}}, {_DELAY});"), frozenset({"timers"}), _DELAY, 0)


class LoopTarget(Target):
    abilities = Abilities()
    _clock_is_assumed = False

    def adopt(self, abilities: Abilities, version: str = "") -> None:
        """Take on what the loop says of itself, except where a target file has said otherwise."""
        own = vars(self)
        self._clock_is_assumed |= "clock" not in own and abilities.clock == "virtual"
        own.setdefault("clock", abilities.clock)
        self.abilities = Abilities(abilities.methods, abilities.clamps, self.clock)
        own.setdefault("features", self.abilities.features)
        self.version = self.version or version
        self.harness_rules = frozenset(RULES.keys() - abilities.rules)

    def turns_out_to_wait(self) -> bool:
        assumed, self._clock_is_assumed = self._clock_is_assumed, False
        # Three times, since a busy machine can hold up any loop once.
        if not assumed or not all(self._waits_for_a_timer() for _ in range(3)):
            return False
        self.clock = "real"
        self.abilities = replace(self.abilities, clock="real")
        return True

    def _waits_for_a_timer(self) -> bool:
        started = time.monotonic()
        ended_well = self.run(_ONE_TIMER).status == "ok"
        return ended_well and time.monotonic() - started > 0.95 * _DELAY / 1000


class ChildLoopTarget(LoopTarget):
    """A loop in a child process, which is launched again whenever a program has ended it."""

    ends_the_child: tuple[str, ...] = ("timeout",)
    """After an outcome of these kinds, the loop may still be spinning or waiting."""
    seconds_to_leave = 0.5
    _child: Child | None = None

    @abstractmethod
    def _launch(self) -> Child:
        """Set `_child`, and `adopt` what its hello says. Raises `TargetError`."""

    @abstractmethod
    def _run_in(self, child: Child, job: Job) -> Outcome: ...

    def start(self) -> None:
        self._launch()

    def run(self, job: Job) -> Outcome:
        try:
            child = self._child or self._launch()
        except TargetError as error:
            return Outcome([], "crash", str(error))
        self._child = None
        try:
            child.clear_stderr()
            outcome = self._run_in(child, job)
        except ChildError as error:
            return child.lost(error)
        except BaseException:
            child.stop()
            raise
        if outcome.status in self.ends_the_child:
            child.stop()
        else:
            self._child = child
        return replace(outcome, stderr=child.stderr + outcome.stderr)

    def stop(self) -> None:
        if self._child:
            self._child.stop(grace=self.seconds_to_leave)
        self._child = None
