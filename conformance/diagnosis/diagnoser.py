"""Names the departures behind a target's rejected logs. No verdict of the oracle rests on it."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import spec_model
from conformance.departures import CATALOGUE, Departure
from conformance.diagnosis.effort import BRIEF, SearchBudget
from conformance.diagnosis.search import Departures, TargetLog, doubt_under, explain

_COMMONEST_TRIED = 3
_PASSES_KEPT = 60
_FAILURES_SAMPLED = 12

Effort = Literal["known", "quick", "thorough"]
"""How far a diagnosis goes.

`known`: only the likely departures, and those that the run has found. The catalogue costs as much
as a hundred verdicts on a large program, and may hold a departure that fits by chance.
`quick`: the likely ones, and then the catalogue, as far as the budget allows.
`thorough`: the whole catalogue whatever it costs, as suits a program that has been shrunk.
"""


class Diagnosis(NamedTuple):
    departures: Departures = ()
    doubt: str = ""
    """With no departures: why the log is `undecided` after all. An excused departure explains its
    wrong line, and an open value is in the way of the rest."""


@dataclass
class Diagnoser:
    """One for each target in a run, since it learns from that target's logs."""

    budget: SearchBudget | None = None
    found: Counter[str] = field(default_factory=Counter)
    """How many logs each departure has explained without being likely."""
    passes: deque[TargetLog] = field(default_factory=lambda: deque(maxlen=_PASSES_KEPT))
    """The latest first. A `thorough` diagnosis avoids a departure that one of them rules out."""

    def diagnose(
        self,
        log: TargetLog,
        effort: Effort = "quick",
        *,
        likely: frozenset[str] = frozenset(),
        excused: frozenset[str] = frozenset(),
        harness_rules: frozenset[str] = frozenset(),
    ) -> Diagnosis:
        """Explain a rejected log. A short one often has several explanations, so the `likely`
        departures come first. None is named from a rule that the harness keeps for the target."""
        possible = frozenset(n for n, each in CATALOGUE.items() if each.rule not in harness_rules)
        for departures in self._searches(log, effort, likely & possible, possible):
            if departures:
                self.found.update(each.name for each in departures if each.name not in likely)
                return Diagnosis(departures)
        return Diagnosis(doubt=doubt_under(log, excused))

    def _searches(
        self, log: TargetLog, effort: Effort, likely: frozenset[str], possible: frozenset[str]
    ) -> Iterator[Departures]:
        """What each search finds, the cheapest first."""
        commonest = [name for name, _ in self.found.most_common()]
        if effort == "known":
            yield from ((CATALOGUE[n],) for n in commonest if log.passes_under(CATALOGUE[n], BRIEF))
            yield explain(log, likely.union(commonest))
        elif effort == "thorough":
            yield self._search_thoroughly(log, likely.union(commonest), possible)
        else:
            yield explain(log, likely)
            if not self.budget or self.budget.allows_a_search(log.program):
                yield self._search_quickly(log, possible)
            else:
                others = _nearest_first(possible, log)[: self.budget.single_tries(log.program)]
                for name in commonest[:_COMMONEST_TRIED] + others:
                    self.budget.pay_for_a_try(log.program)
                    yield explain(log, frozenset({name}))

    def _search_quickly(self, log: TargetLog, possible: frozenset[str]) -> Departures:
        """Prefer what a browser does, and then a departure from the rule that the oracle names."""
        found = explain(log, possible, quick=True)
        if self.budget:
            self.budget.pay_for_a_search(bool(found))
        if not found or any(each.browsers or each.rule == log.broken_rule for each in found):
            return found
        from_the_rule = frozenset(n for n in possible if CATALOGUE[n].rule == log.broken_rule)
        return _if_no_longer(explain(log, from_the_rule, quick=True), found)

    def _search_thoroughly(
        self, log: TargetLog, known: frozenset[str], possible: frozenset[str]
    ) -> Departures:
        """Prefer departures that the target's passes allow."""
        found = first = explain(log, possible)
        while out := [d.name for d in found if d.name not in known and self._fails_a_pass(d)]:
            possible = possible.difference(out)
            found = explain(log, possible)
        return _if_no_longer(found, first)

    def _fails_a_pass(self, departure: Departure) -> bool:
        return any(each.check([departure], BRIEF).verdict == "fail" for each in self.passes)

    @staticmethod
    def common_causes(failures: Mapping[str, TargetLog]) -> dict[str, Departure]:
        """One fault fails many scenarios. Alone, each log has several explanations; together, few.

        Finds the departure that best explains the failures of the commonest rule, gives it to all
        that it explains, and goes on with the rest.
        """
        causes: dict[str, Departure] = {}
        for rule, _ in Counter(log.broken_rule for log in failures.values()).most_common():
            rest = {name: log for name, log in failures.items() if name not in causes}
            own = [log for log in rest.values() if log.broken_rule == rule]
            if len(own) > 1:
                sample = own[:: math.ceil(len(own) / _FAILURES_SAMPLED)]
                rivals = [d for d in CATALOGUE.values() if d.rule == rule and not d.browsers]
                best = max(rivals, key=lambda each: _fit(each, sample))
                causes |= {
                    name: best for name, log in rest.items() if log.passes_under(best, BRIEF)
                }
        return causes


def _nearest_first(names: frozenset[str], log: TargetLog) -> list[str]:
    """Those from the broken rule, and then the narrow ones that need the fewest features."""
    departures = [each for each in CATALOGUE.values() if each.name in names]
    departures.sort(key=lambda d: (d.rule != log.broken_rule, d.broad, len(d.features)))
    return [each.name for each in departures]


def _if_no_longer(preferred: Departures, otherwise: Departures) -> Departures:
    return preferred if 0 < len(preferred) <= len(otherwise) else otherwise


def _fit(departure: Departure, logs: Sequence[TargetLog]) -> tuple[int, int]:
    """How many logs it explains, and then how few others it would have explained as well."""
    explained = [log.program for log in logs if log.passes_under(departure, BRIEF)]
    answers = [spec_model.orders(p, limits=BRIEF, overrides=departure.overrides) for p in explained]
    return len(explained), -sum(len(answer.orders) for answer in answers)
