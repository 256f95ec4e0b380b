"""The result file: everything that a report is made from."""

from collections.abc import Hashable
from typing import Literal

from pydantic import BaseModel, Field, NonNegativeInt

FORMAT = 1

LATEST = 10**11
"""The most seconds in a time or a duration, so that each can be shown as a date."""

Origin = Literal["generated", "shrunk"]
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


class Repro(BaseModel):
    """What a stand-alone script needs in order to test a result's program."""

    orders: list[list[str]] = Field(
        default=[], description="Every permitted log, or none if they could not all be listed."
    )
    wait: float = Field(default=0, ge=0, description="Milliseconds until its last timer is due.")
    host: Literal["html", "node"] = "html"
    module: bool = False
    needs: list[str] = Field(
        default=[], description="What it takes from loopspec, and a script cannot bring along."
    )


class Result(BaseModel):
    """One program on one target. The folder in `name` is its spec section."""

    name: str
    verdict: VerdictName
    log: list[str] = []
    reason: str = ""
    title: str = ""
    origin: Origin | None = Field(
        default=None, description="How `fuzz` came by the program. None for a scenario."
    )
    script: str = ""
    page: bool = Field(default=False, description="`script` is the markup of a whole page.")
    files: dict[str, str] = Field(default={}, description="What the program can load, by name.")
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
        default=[], description="Departures that explain the log, and fit the rest of the run."
    )
    known_departures: list[str] = Field(
        default=[],
        description="Departures under which the log passes, and that the known failures name or "
        "all three browsers share. Only these can excuse it.",
    )
    without_clean_up: bool = Field(
        default=False,
        description="A bare loop printed the log in a run with no calls of its checkpoint().",
    )
    repro: Repro | None = Field(default=None, description="For the smallest result of a cause.")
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

    @property
    def program(self) -> Hashable:
        """Equal for two results of the same program."""
        files = frozenset(self.files.items())
        return self.script, self.page, files, self.html, tuple(self.clicks)


class Cause(BaseModel):
    """Failures that have one explanation."""

    departures: list[str] = Field(default=[], description="None if no departure fits.")
    rule: str | None = Field(default=None, description="None for a hang, a crash and the like.")
    results: list[str] = Field(default=[], description="Their names, the smallest program first.")


class TargetRun(BaseModel):
    """One target's results."""

    target: str
    version: str = ""
    results: list[Result]
    causes: list[Cause] = Field(
        default=[],
        description="The largest first. Each failure is in exactly one. They follow from the "
        "results, and are worked out again whenever the file is read.",
    )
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
