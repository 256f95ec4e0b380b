"""What the book is made from."""

from dataclasses import dataclass
from itertools import zip_longest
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
class Listing:
    """All of a program."""

    host: str
    module: bool
    source: str
    page: bool
    """`source` is the markup of a whole page."""
    html: str
    files: dict[str, str]
    clicks: list[str]
    responses: dict[str, str]
    """By URL path, the answer in words."""


@dataclass(frozen=True)
class Example:
    """A scenario, and the orders that the oracle permits."""

    name: str
    title: str
    why: str
    program: Listing
    permitted: list[list[str]]
    """With every timer on time."""
    complete: bool
    more_if_late: bool
    """Whether padding a timer is known to permit other orders."""


@dataclass(frozen=True)
class Case(Example):
    """All that a scenario's own page shows."""

    claim: str
    spec: list[str]
    rejected: list[Rejected]
    trace: dict[str, Any] | None
    """As `viewer.compact` makes it."""
    remark: str
    """Why there is no trace, or no answer at all."""
    steps: frozenset[str]
    """The ids of the steps that it reaches."""
    departures: dict[str, Rejected]
    """By browser departure, an order that the model gives only with it. No browser was asked."""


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
class Sighting:
    """A log that a browser printed, and the standard rejects."""

    browser: str
    version: str
    order: Rejected
    times: int
    """In how many of 100 runs."""
    intermittent: bool
    condition: str
    """What it depends on, if that is known."""


@dataclass(frozen=True)
class Exhibit:
    """A program that browsers failed. It need not be one of the book's cases."""

    example: Example
    sightings: list[Sighting]


@dataclass(frozen=True)
class Deviation:
    """A departure of real browsers, as a change to the transcription."""

    departure: NamedDeparture
    exhibits: list[Exhibit]
    diffs: dict[str, str]
    """By file, the hunks of a unified diff."""

    @property
    def sightings(self) -> dict[str, Sighting]:
        """For each browser, the one that it gives most often."""
        every = (each for exhibit in self.exhibits for each in exhibit.sightings)
        return {each.browser: each for each in sorted(every, key=lambda each: each.times)}


@dataclass(frozen=True)
class FragileTest:
    """A file of web-platform-tests that passes on one permitted schedule, and fails on another."""

    path: str
    assertion: str
    """The message of the first that fails."""
    passes: list[str]
    fails: list[str]
    """The tasks of each schedule, without the parser's."""
    trickles: bool
    """Whether it asks the server to send a file slowly."""

    @property
    def parts_at(self) -> int | None:
        """The number of the first task that differs."""
        pairs = enumerate(zip_longest(self.passes, self.fails), 1)
        return next((number for number, (one, other) in pairs if one != other), None)


@dataclass(frozen=True)
class WebPlatformTests:
    files: int
    passing: int
    work: int
    """The limit on each search for a schedule that fails."""
    fragile: list[FragileTest]


@dataclass(frozen=True)
class Book:
    cases: list[Case]
    algorithms: list[AlgorithmListing]
    deviations: list[Deviation]
    web_platform_tests: WebPlatformTests
    vocabulary: str
    """Text in which the names that the standards use are spelled in full."""
    results: Results
    version: str
