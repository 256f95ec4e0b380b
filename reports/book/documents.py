"""What the book is made from."""

from dataclasses import dataclass
from typing import Any

from reports.results import NamedDeparture, NamedRule, Results


@dataclass(frozen=True)
class Rejected:
    """A tempting order, and the oracle's answer to it."""

    log: list[str]
    late: bool
    """Whether padding a timer permits it after all."""
    line: int | None
    reason: str
    rule: NamedRule | None


@dataclass(frozen=True)
class Case:
    """A scenario, and what the oracle says about it."""

    name: str
    title: str
    why: str
    claim: str
    spec: list[str]
    host: str
    module: bool
    script: str
    html: str
    clicks: list[str]
    responses: dict[str, str]
    """By URL path, the answer in words."""
    permitted: list[list[str]]
    complete: bool
    rejected: list[Rejected]
    trace: dict[str, Any] | None
    """As `viewer.compact` makes it."""
    remark: str
    """Why there is no trace, or no answer at all."""
    steps: frozenset[str]
    """The ids of the steps that it reaches."""
    departures: dict[str, Rejected]
    """For each browser departure that it shows, an order that only the departure gives."""


@dataclass(frozen=True)
class StepListing:
    id: str
    number: str
    text: str
    omitted: bool
    code: str


@dataclass(frozen=True)
class AlgorithmListing:
    name: str
    url: str
    file: str
    source: str
    steps: list[StepListing]


@dataclass(frozen=True)
class Deviation:
    """A departure of real browsers, as a change to the transcription."""

    departure: NamedDeparture
    rule: NamedRule
    diffs: dict[str, str]
    """By file, the hunks of a unified diff."""


@dataclass(frozen=True)
class Book:
    cases: list[Case]
    algorithms: list[AlgorithmListing]
    deviations: list[Deviation]
    results: Results
    version: str
