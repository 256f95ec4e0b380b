"""The result file: everything that a report is made from."""

from typing import Literal

from pydantic import BaseModel, Field, NonNegativeInt

FORMAT = 1

LATEST = 10**11
"""The most seconds in a time or a duration, so that each can be shown as a date."""

GENERATED = "generated/"
"""How the name of a program that was drawn from a seed begins. Nothing else marks one: a run
that is merged from several may hold scenarios too, and may have no `seed`."""

VerdictName = Literal["pass", "late", "fail", "unsupported", "undecided", "timeout", "crash"]
Standing = Literal["failed", "known", "unexpected", "undecided", "passed", "unjudged"]
"""`known` is a failure that is excused, and `unexpected` a pass that was listed as failing.
`undecided` may hide a failure, and nothing excuses it. `unjudged` is any other lack of a verdict.
"""


class NamedRule(BaseModel):
    """One thing that the standard requires."""

    name: str
    text: str = ""
    url: str = ""


class NamedDeparture(BaseModel):
    """A named way of leaving the standard."""

    name: str
    text: str = ""
    url: str = Field(default="", description="The spec algorithm that it contradicts.")
    step: str = ""
    browsers: list[str] = Field(default=[], description="The browsers that share it.")


class Seen(BaseModel):
    """One order that a target printed, and how often."""

    log: list[str]
    count: int
    verdict: VerdictName = "pass"


class Result(BaseModel):
    """One program on one target. The folder in `name` is its spec section."""

    name: str
    verdict: VerdictName
    log: list[str] = []
    reason: str = ""
    title: str = ""
    script: str = ""
    html: str = ""
    clicks: list[str] = []
    spec: list[str] = []
    line: int | None = Field(default=None, description="The first wrong line, from 1.")
    expected: list[str] = Field(default=[], description="What could have stood on that line.")
    nearest: list[str] = Field(
        default=[], description="A permitted log that agrees up to that line."
    )
    rule: NamedRule | None = Field(default=None, description="The rule that the log breaks.")
    rules: list[str] = Field(default=[], description="The rules that the program exercises.")
    suspects: list[str] = Field(
        default=[], description="Rules that the program exercises and this result may have broken."
    )
    unsettled: Literal["log", "clock"] | None = Field(
        default=None,
        description="With `undecided`: the target's log could not be judged, or the oracle ran out "
        "of time. With neither this nor a log, the model cannot run the program at all.",
    )
    lacks: list[str] = Field(default=[], description="Features that it needs and the target lacks.")
    diagnosis: list[NamedDeparture] = Field(
        default=[], description="Departures that together explain the log."
    )
    known: Literal["listed", "browsers", "rare"] | None = Field(
        default=None,
        description="Why a failure does not fail the run: the known-failures file lists it, "
        "or all three browsers share its departure. With `pass`, `listed` is an unexpected pass. "
        "With `undecided`, `rare` says that at most 1% of a fuzz run was.",
    )
    seen: list[Seen] = Field(default=[], description="With --repeat: every order that was printed.")
    stderr: str = ""
    rerun: str = ""
    seconds: float = Field(default=0, ge=0, le=LATEST)


class TargetRun(BaseModel):
    """One target's results."""

    target: str
    version: str = ""
    results: list[Result]
    unlisted: dict[Standing, NonNegativeInt] = Field(
        default={}, description="Programs that were run and only counted, as in a long fuzz run."
    )
    rules: list[NamedRule] = Field(default=[], description="Every rule, exercised or not.")
    problems: list[str] = Field(default=[], description="Stale known failures and the like.")
    notes: list[str] = Field(default=[], description="Worth knowing, and no fault of the run.")
    left_out: list[str] = Field(
        default=[], description="Scenarios that were not run, for want of their host or syntax."
    )
    interrupted: bool = False
    seed: int | None = None
    started: float = Field(default=0, ge=0, le=LATEST, description="Seconds since the epoch.")
    ended: float = Field(default=0, ge=0, le=LATEST)
    os: str = ""
    loopspec: str = Field(default="", description="The version of loopspec that made the run.")


class Results(BaseModel):
    """A result file."""

    format: Literal[1] = 1
    runs: list[TargetRun]
