"""Diagnosis at the pace of a fuzzer.

Trying the whole catalogue on a large program costs as much as a hundred verdicts, and may find a
departure that fits by chance. So a failure is only held against the departures already known to be
in the target. If they do not explain it, it is shrunk, and the catalogue is tried on what is left.
"""

import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import asdict

from conformance.departures import CATALOGUE, Departure
from conformance.diagnosis.search import diagnose
from conformance.generate.fuzz.findings import Cause, is_excused
from conformance.suite.judge import Settings, describe, slack_of
from conformance.targets.base import Target
from reports.results import NamedRule, Result
from spec_model import RULES, Limits, agreement, check
from spec_model.program import Program

_BRIEFLY = Limits(schedules=20, tasks=2_000, microtasks=20_000)
_PASSES_KEPT = 60


def is_rejected(result: Result) -> bool:
    """Whether the log is at fault, rather than a hang, a death or a broken contract."""
    return result.verdict == "late" or (result.verdict == "fail" and result.line is not None)


class Suspects:
    """The departures that a target is known to have."""

    def __init__(self, target: Target, settings: Settings) -> None:
        self.slack = slack_of(target)
        self.settings = settings
        self.possible = [d for d in CATALOGUE.values() if d.rule not in target.borrowed_rules]
        self.names = {name for name in CATALOGUE if is_excused(Cause("departure", name), settings)}
        self.found: Counter[str] = Counter()
        """Those that this run has found, and how many failures each has explained alone."""
        self.passes: deque[tuple[Program, list[str]]] = deque(maxlen=_PASSES_KEPT)

    def explain(self, program: Program, result: Result) -> Result:
        if result.verdict == "pass":
            self.passes.appendleft((program, result.log))
        if not is_rejected(result):
            return result
        for name, _ in self.found.most_common():
            if self._explains(CATALOGUE[name], program, result):
                self.found[name] += 1
                return self._blame(result, [CATALOGUE[name]])
        among = [departure for departure in self.possible if departure.name in self.names]
        return self._blame(result, diagnose(program, result.log, self.slack, among=among))

    def widen(self, program: Program, result: Result) -> Result:
        """Try the whole catalogue, and suspect what it finds from now on."""
        if not is_rejected(result):
            return result
        among = self.possible
        found = first = diagnose(program, result.log, self.slack, among=among)
        # A few lines often fit several departures. Prefer one that the target's passes allow.
        while doubtful := [d for d in found if d.name not in self.names and self._is_belied(d)]:
            among = [departure for departure in among if departure not in doubtful]
            found = diagnose(program, result.log, self.slack, among=among)
        found = found if 0 < len(found) <= len(first) else first
        new = [departure.name for departure in found if departure.name not in self.names]
        self.names.update(new)
        self.found.update(new)
        return self._blame(result, found)

    def _is_belied(self, departure: Departure) -> bool:
        return any(
            check(program, log, self.slack, limits=_BRIEFLY, overrides=departure.overrides).verdict
            == "fail"
            for program, log in self.passes
        )

    def _explains(self, departure: Departure, program: Program, result: Result) -> bool:
        lines = agreement(
            program, result.log, self.slack, limits=_BRIEFLY, overrides=departure.overrides
        )
        return lines == math.inf

    def _blame(self, result: Result, found: Sequence[Departure]) -> Result:
        if found:
            result = result.model_copy()
            result.diagnosis = [describe(departure.name) for departure in found]
            result.rule = NamedRule(**asdict(RULES[found[0].rule]))
            result.rules = sorted({departure.rule for departure in found})
            result.known = self.settings.known.excuse(result, self.settings.strict)
        return result
