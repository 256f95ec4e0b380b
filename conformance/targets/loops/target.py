"""What all loop targets share."""

import time
from dataclasses import replace

from conformance.targets.base import Job, Target
from conformance.targets.loops.abilities import Abilities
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
