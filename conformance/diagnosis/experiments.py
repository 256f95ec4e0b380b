"""Programs that are run only to test a diagnosis."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Protocol

from conformance.departures import Departure
from conformance.diagnosis.evidence import TargetLog, Way, usual_log
from spec_model import Program

_OF_A_KIND = 3
"""How many programs are run of those that divide the rivals in one way."""
_MOST_RUN = 16
_RELIABLY = 95
"""Runs in a hundred."""


class Bench(Protocol):
    """A target to experiment on."""

    def programs_about(self, departure: Departure) -> Sequence[Program]:
        """Some that it has not run, and in which the departure may show. The likeliest first."""

    def scenario(self, name: str) -> Program:
        """A shipped one."""

    def run(self, program: Program) -> Sequence[TargetLog]:
        """Its log for each way of running. None if it could not be judged."""


def tell_apart(bench: Bench, rivals: Sequence[Departure], way: Way) -> Iterator[TargetLog]:
    """The logs of programs on which the rivals and the standard do not all agree."""
    rows = zip_longest(*map(bench.programs_about, rivals))
    kinds: Counter[tuple[int, ...]] = Counter()
    for program in dict.fromkeys(each for row in rows for each in row if each):
        logs = [usual_log(program, each, way) for each in [(), *zip(rivals)]]
        kind = tuple(map(logs.index, logs))
        if any(kind) and kinds[kind] < _OF_A_KIND and kinds.total() < _MOST_RUN:
            kinds[kind] += 1
            yield from (log for log in bench.run(program) if log.way == way)


def passes_its_evidence(bench: Bench, departure: Departure) -> bool:
    """Whether the target passes the scenarios that browsers with the departure all but never do.
    That counts even against one that only says what may happen."""
    if not all(each.times >= _RELIABLY for each in departure.seen):
        return False
    logs = [log for each in departure.seen for log in bench.run(bench.scenario(each.scenario))]
    return bool(logs) and not any(log.broken_rule for log in logs)


def shows_a_sign(bench: Bench, departure: Departure, way: Way) -> bool:
    """Whether the target prints, for one of the departure's signs, what nothing else would give."""
    return any(
        log.lines == sign.log if sign.log else log.broken_rule and log.passes_under([departure])
        for sign in departure.signs
        for log in bench.run(Program(sign.script, network="fixed"))
        if log.way == way and not log.breach
    )
