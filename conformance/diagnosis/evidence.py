"""What a target printed, and what the model says of that under some departures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Literal

import spec_model
from conformance.departures.catalogue import CATALOGUE, IN_A_HARNESS, Departure, combined_overrides
from conformance.departures.notes import FROM_OUTSIDE
from conformance.diagnosis.effort import BRIEF, GLANCE, THOROUGH, briefly
from spec_model import Limits, Program
from spec_model.features import WITH_FILES
from spec_model.oracle.questions import Agreement
from spec_model.oracle.witness import Witness
from spec_model.overrides import Override

Departures = tuple[Departure, ...]

Way = Literal["whole", "helped", "alone"]
"""How a program was run. A bare loop is `helped` if its checkpoint() is called wherever the
standard cleans up after a script, and otherwise `alone`. Any other target does the `whole` job."""

_NO_CLEAN_UP = CATALOGUE["no-checkpoint-after-callback"]


@dataclass(frozen=True)
class TargetLog:
    """What a target printed for a program."""

    program: Program
    lines: tuple[str, ...]
    slack: float | None
    features: frozenset[str] = field(compare=False)
    way: Way = "whole"
    breach: str = ""
    """How a loop broke its contract, if it did. The lines then say nothing."""
    wrong_line: int | None = field(default=None, compare=False)
    broken_rule: str | None = field(default=None, compare=False)
    """Both as the oracle sees it. A log that passed has no rule."""
    is_presumed: bool = field(default=False, compare=False)
    """The loop printed it when helped. Alone, it is only known to have passed if that was fair."""

    def may_show(self, departure: Departure) -> bool:
        if self.breach:
            return bool(departure.breach) and departure.breach in self.breach
        # To a bare loop all callbacks are alike, so its faults show under any feature.
        # But it is given no files.
        is_blind = self.way != "whole" and not (
            departure.scripted or departure.features & WITH_FILES
        )
        has_features = is_blind or departure.features <= self.features
        return has_features and self.program.host in departure.hosts

    def agreement(self, departures: Iterable[Departure], limits: Limits) -> float:
        """As `spec_model.agreement` under these departures; -1 if they cannot be combined."""
        if self.breach:
            return math.inf if any(map(self.may_show, departures)) else -1
        return _agreement(self, frozenset(departures), limits).lines

    def witness(self, departures: Iterable[Departure], limits: Limits) -> Witness | None:
        """The schedule by which it passes under these departures."""
        return None if self.breach else _agreement(self, frozenset(departures), limits).witness

    def work(self, departures: Iterable[Departure], limits: Limits) -> int:
        """What that question costs. Only a program with files has runs dear enough to count."""
        is_dear = self.features & WITH_FILES and not self.breach
        return _agreement(self, frozenset(departures), limits).work if is_dear else 0

    def passes_like(
        self, witness: Witness, departures: Iterable[Departure], limits: Limits
    ) -> bool:
        """Whether it passes under these departures by much the same schedule. It takes one run."""
        return bool(_search(self, frozenset(departures), limits, witness).witness)

    def passes_under(self, departures: Iterable[Departure], limits: Limits = BRIEF) -> bool:
        return self.agreement(departures, limits) == math.inf

    def check(self, departures: Iterable[Departure], limits: Limits) -> spec_model.Judgement:
        overrides = _overrides(frozenset(departures), self.way) or ()
        return spec_model.check(
            self.program, self.lines, self.slack, limits=limits, overrides=overrides
        )

    def rules_out(self, departure: Departure) -> bool:
        """For a pass: whether a target with this departure could not have printed it."""
        # These give a loop silent tasks that the model leaves out, each with its checkpoint.
        has_silent_tasks = self.way != "whole" and bool(self.features & FROM_OUTSIDE)
        if has_silent_tasks and departure.rule == "microtasks-before-tasks":
            return False
        return self.may_show(departure) and _rules_out(self, departure, self.is_presumed)


@lru_cache(2**12)
def usual_log(program: Program, departures: Departures, way: Way) -> tuple[str, ...] | None:
    overrides = _overrides(frozenset(departures), way) or ()
    found = spec_model.orders(program, limit=1, limits=GLANCE, overrides=overrides).orders
    return tuple(found[0]) if found else None


def never_ends(program: Program, departure: Departure, way: Way) -> bool:
    """Whether a program that ends would, with this departure, go on far beyond that."""
    overrides = _overrides(frozenset({departure}), way) or ()
    answer = spec_model.orders(program, limit=1, limits=briefly(program), overrides=overrides)
    return answer.endless or answer.verdict == "undecided"


def _search(
    log: TargetLog,
    departures: frozenset[Departure],
    limits: Limits,
    following: Witness | None = None,
) -> Agreement:
    if (overrides := _overrides(departures, log.way)) is None:
        return Agreement(-1)
    return spec_model.agreement(
        log.program, log.lines, log.slack, limits=limits, overrides=overrides, following=following
    )


_agreement = lru_cache(2**15)(_search)


@lru_cache(2**15)
def _rules_out(log: TargetLog, departure: Departure, is_presumed: bool) -> bool:
    if log.passes_under([departure]) or not log.passes_under([]):
        return False
    # On a real clock, a stall can hide a departure.
    rejected = ("fail", "late") if log.slack == 0 else ("fail",)
    if log.check([departure], THOROUGH).verdict not in rejected:
        return False
    if not is_presumed:
        return True
    helped, alone = (
        spec_model.orders(log.program, limits=BRIEF, overrides=overrides)
        for overrides in ((), _NO_CLEAN_UP.overrides)
    )
    return helped.complete and alone.complete and sorted(helped.orders) == sorted(alone.orders)


@cache
def _overrides(departures: frozenset[Departure], way: Way) -> tuple[Override, ...] | None:
    """For a bare loop, the way decides whether there are clean-up checkpoints."""
    if way == "alone":
        return combined_overrides(departures | {_NO_CLEAN_UP, IN_A_HARNESS})
    if way == "helped":
        return combined_overrides([*map(_with_clean_up, departures), IN_A_HARNESS])
    return combined_overrides(departures)


def _with_clean_up(departure: Departure) -> Departure:
    own, *included = departure.files
    return replace(departure, files=(own, *(f for f in included if f not in _NO_CLEAN_UP.files)))
