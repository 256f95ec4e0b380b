"""What the oracle answers."""

from collections.abc import Set
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from spec_model.features import TIMERS


class Verdict(StrEnum):
    PASS = "pass"
    LATE = "late"
    FAIL = "fail"
    UNSUPPORTED = "unsupported"
    UNDECIDED = "undecided"
    TIMEOUT = "timeout"
    CRASH = "crash"


@dataclass(frozen=True)
class Rule:
    """One thing that the standard requires, in a web developer's words."""

    name: str
    text: str
    url: str


@dataclass(frozen=True)
class Uncaught:
    """Something that the program throws, or rejects a promise with, and does not catch."""

    name: str
    """Such as `TypeError`. Empty for a value that is not an error."""
    message: str
    line: int | None
    hint: str = ""
    """A sentence about the likely cause."""
    file: str = ""
    """Where `line` is, if not in the program's own script or page."""


class Cost(NamedTuple):
    """What a search took, as the `Limits` of these names count it."""

    schedules: int = 0
    work: int = 0


@dataclass(frozen=True)
class Orders:
    """The logs that a program may print, the usual one first."""

    orders: list[list[str]]
    complete: bool
    """False if there may be more; `reason` then says why the search stopped."""
    verdict: Verdict | None = None
    """`unsupported` or `undecided` when there is no answer at all."""
    reason: str = ""
    errors: list[Uncaught] = field(default_factory=list)
    """Those of any of the orders."""
    endless: bool = False
    """The program does not end, or not within the limits, and `orders` are its beginnings."""
    cost: Cost = field(default=Cost(), compare=False)


@dataclass(frozen=True)
class Precedence:
    """Whether one line comes before another."""

    answer: Literal["always", "never", "sometimes"] | None
    """None if no order prints both, or if there is a `verdict`."""
    orders: list[list[str]]
    """A log for each way that is possible, that with the first line first."""
    reason: str
    rule: Rule | None = None
    """For `always` and `never`: what forces it."""
    verdict: Verdict | None = None
    """`unsupported` or `undecided` when there is no answer."""


@dataclass(frozen=True)
class Guarantees:
    always: list[tuple[str, str]]
    """Pairs of lines that keep their order, without those that follow from others."""
    races: list[tuple[str, str]]
    """Pairs that have been found in both orders."""
    orders: list[list[str]]
    """The usual one, and then those that differ earliest."""
    complete: bool
    """Whether every pair of lines is settled by these."""


@dataclass(frozen=True)
class Judgement:
    """Whether a log is one that the program may print."""

    verdict: Verdict
    reason: str
    schedule: list[str] = field(default_factory=list)
    """For `pass` and `late`: the tasks, in the order that prints the log."""
    line: int | None = None
    """The first wrong line, from 1. One past the end if the log stops early."""
    expected: list[str] = field(default_factory=list)
    """What could have stood on that line. Empty if the log should have ended."""
    nearest: list[str] = field(default_factory=list)
    """A permitted log that agrees up to that line."""
    rule: Rule | None = None
    errors: list[Uncaught] = field(default_factory=list)
    """Those of the schedule that prints the log, or else of `nearest`."""
    limit: str | None = None
    """For `undecided`: the field of `Limits` that ended the question, if one did."""
    cost: Cost = field(default=Cost(), compare=False)


@dataclass(frozen=True)
class Profile:
    """What a harness must know before it runs a program somewhere else."""

    usual: list[str]
    """The log of the usual schedule."""
    features: frozenset[str]
    """Keys of `FEATURES`. Any part of `timers` counts as `timers` here."""
    horizon: float
    """Milliseconds until the last timer is due, cancelled ones included."""
    verdict: Verdict | None = None
    """`unsupported` or `undecided` when the model cannot run the program."""
    reason: str = ""
    limit: str | None = None
    """As for `Judgement`."""
    timers: frozenset[str] = frozenset()
    """The parts of `timers` that it uses."""

    def needs(self, declared: Set[str]) -> frozenset[str]:
        """`features`, in the terms of a target that declares these: `timers`, or parts of it."""
        if "timers" in declared or TIMERS.isdisjoint(declared):
            return self.features
        return self.features - {"timers"} | self.timers
