"""What all loop targets share."""

from conformance.targets.base import Target
from conformance.targets.loops.abilities import Abilities
from spec_model import RULES

START_SECONDS = 60
"""How long a loop's process may take to say hello."""


class LoopTarget(Target):
    abilities = Abilities()

    def adopt(self, abilities: Abilities, version: str = "") -> None:
        """Take on what the loop says of itself, except where a target file has said otherwise."""
        own = vars(self)
        own.setdefault("clock", abilities.clock)
        self.abilities = Abilities(abilities.methods, abilities.clamps, self.clock)
        own.setdefault("features", self.abilities.features)
        self.version = self.version or version
        self.borrowed_rules = frozenset(RULES.keys() - abilities.rules)
