"""How much of a run may go into searching the catalogue of departures.

A loop with one basic fault fails hundreds of scenarios, and a search that finds nothing is slow.
No verdict and no excuse rests on it: a target's known departures are always tried.
"""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from conformance import questions
from conformance.departures import CATALOGUE, Departure
from spec_model.answers import Rule
from spec_model.limits import Limits
from spec_model.program import Program

_SHORT = Limits(tasks=100, microtasks=100)
"""In a longer program, a departure can open so many schedules that trying pairs takes minutes."""
_SECONDS_FOR_A_LONG_PROGRAM = 1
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
        """As `questions.diagnose`, or if that costs too much, with one departure at a time."""
        likely = frozenset(name for name in likely if CATALOGUE[name].rule not in borrowed)
        if found := questions.explained_by(program, log, slack, likely):
            return found
        started = time.process_time()
        if self.seconds > 0 and not questions.profile(program, _SHORT).verdict:
            found = questions.diagnose(program, log, slack, rule, borrowed=borrowed)
        else:
            deadline = started + min(self.seconds, _SECONDS_FOR_A_LONG_PROGRAM)
            for name in self._suspects(borrowed, deadline):
                if found := questions.explained_by(program, log, slack, frozenset({name})):
                    break
        self.seconds -= time.process_time() - started
        self.found.update(each.name for each in found)
        return found

    def _suspects(self, borrowed: frozenset[str], deadline: float) -> Iterator[str]:
        """The commonest so far, and then the others while there is time."""
        yield from (name for name, _ in self.found.most_common(_FAVOURITES))
        for each in sorted(CATALOGUE.values(), key=lambda each: (each.broad, len(each.features))):
            if each.rule not in borrowed and time.process_time() < deadline:
                yield each.name
