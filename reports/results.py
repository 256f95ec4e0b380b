"""The result file: everything that a report is made from."""

from typing import Literal

from pydantic import BaseModel, Field

FORMAT = 1

VerdictName = Literal["pass", "late", "fail", "unsupported", "undecided", "timeout", "crash"]


class Rule(BaseModel):
    """One thing that the standard requires."""

    name: str
    text: str = ""
    url: str = ""


class Departure(BaseModel):
    """A named way of leaving the standard."""

    name: str
    text: str = ""
    url: str = Field("", description="The spec algorithm that it contradicts.")
    step: str = ""
    browsers: list[str] = Field([], description="The browsers that share it.")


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
    spec: list[str] = []
    line: int | None = Field(None, description="The first wrong line, from 1.")
    expected: list[str] = Field([], description="What could have stood on that line.")
    nearest: list[str] = Field([], description="A permitted log that agrees up to that line.")
    rule: Rule | None = Field(None, description="The rule that the log breaks.")
    rules: list[str] = Field([], description="The rules that the program exercises.")
    diagnosis: list[Departure] = Field([], description="Departures that together explain the log.")
    known: Literal["listed", "browsers"] | None = Field(
        None,
        description="Why a failure does not fail the run: the known-failures file lists it, "
        "or all three browsers share its departure. With `pass`, `listed` is an unexpected pass.",
    )
    seen: list[Seen] = Field([], description="With --repeat: every order that was printed.")
    stderr: str = ""
    rerun: str = ""
    seconds: float = 0


class Run(BaseModel):
    """One target's results."""

    target: str
    version: str = ""
    results: list[Result]
    rules: list[Rule] = Field([], description="Every rule, exercised or not.")
    problems: list[str] = Field([], description="Stale known failures and the like.")
    interrupted: bool = False
    seed: int | None = None
    started: float = Field(0, description="Seconds since the epoch.")
    ended: float = 0
    os: str = ""
    loopspec: str = Field("", description="The version of loopspec that made the run.")


class Results(BaseModel):
    """A result file."""

    format: Literal[1] = 1
    runs: list[Run]
