"""How much of a run may go into searching the catalogue of departures.

A loop with one basic fault fails hundreds of scenarios, and a search that finds nothing is slow.
No verdict and no excuse rests on it: a target's known departures are always tried.
"""

import time
from collections import Counter
from dataclasses import dataclass, field

import spec_model
from conformance import questions
from conformance.departures import CATALOGUE, Departure
from spec_model.answers import Rule
from spec_model.limits import Limits
from spec_model.program import Program

_LOOK = Limits(schedules=300, tasks=20_000, microtasks=200_000)
_FAVOURITES = 3


@dataclass
class Allowance:
    seconds: float = 5
    """Of this process's own time, so that a busy machine gives much the same diagnoses."""
    found: Counter[str] = field(default_factory=Counter)

    def diagnose(
        self,
        program: Program,
        log: tuple[str, ...],
        slack: float | None,
        rule: Rule | None,
        likely: frozenset[str],
        borrowed: frozenset[str],
    ) -> list[Departure]:
        """As `questions.diagnose`, or if that costs too much, among the commonest found so far."""
        likely = frozenset(
            name for name in likely & CATALOGUE.keys() if CATALOGUE[name].rule not in borrowed
        )
        if found := questions.explained_by(program, log, slack, likely):
            return found
        if self._affords(program, log, slack):
            started = time.process_time()
            found = questions.diagnose(program, log, slack, rule, borrowed=borrowed)
            self.seconds -= time.process_time() - started
            self.found.update(each.name for each in found)
            return found
        for name, _ in self.found.most_common(_FAVOURITES):
            if found := questions.explained_by(program, log, slack, frozenset({name})):
                break
        return found

    def _affords(self, program: Program, log: tuple[str, ...], slack: float | None) -> bool:
        """A search follows the log about once for each departure."""
        if self.seconds <= 0:
            return False
        started = time.process_time()
        spec_model.agreement(program, log, slack, limits=_LOOK)
        return (time.process_time() - started) * len(CATALOGUE) < max(self.seconds, 2)
