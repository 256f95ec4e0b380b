"""How much of a run may go into searching the catalogue of departures.

A loop with one basic fault fails hundreds of scenarios, and a search that finds nothing is slow.
No verdict and no excuse rests on it: a target's known departures are always tried.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from conformance.departures import CATALOGUE, Departure
from conformance.diagnosis import questions
from conformance.diagnosis.search import weight
from spec_model.answers import Rule
from spec_model.program import Program

_SEARCH_THAT_FINDS = 30
_SEARCH_IN_VAIN = 250
"""About how many questions to the oracle each takes."""
_FOR_A_LONG_PROGRAM = 150
_FAVOURITES = 3


@dataclass
class Allowance:
    left: int = 750
    """In questions about a short program, so that a busy machine gives the same diagnoses."""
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
        size = weight(program)
        cost = math.ceil(size / 16)  # Setting a question up takes as long as a run of that size.
        # In a longer program, a departure can open so many schedules that pairs take minutes.
        if self.left > 0 and size == 1:
            found = questions.diagnose(program, log, slack, rule, borrowed=borrowed)
            self.left -= _SEARCH_THAT_FINDS if found else _SEARCH_IN_VAIN
        else:
            affordable = max(0, min(self.left, _FOR_A_LONG_PROGRAM)) // cost
            for name in self._suspects(rule, borrowed, affordable):
                self.left -= cost
                if found := questions.explained_by(program, log, slack, frozenset({name})):
                    break
        self.found.update(each.name for each in found)
        return found

    def _suspects(self, rule: Rule | None, borrowed: frozenset[str], others: int) -> list[str]:
        """The commonest so far, and then this many others, first those from the broken rule."""
        broken = rule and rule.name
        ranked = sorted(
            CATALOGUE.values(), key=lambda d: (d.rule != broken, d.broad, len(d.features))
        )
        favourites = [name for name, _ in self.found.most_common(_FAVOURITES)]
        return favourites + [each.name for each in ranked if each.rule not in borrowed][:others]
