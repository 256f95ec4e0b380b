"""A whole run: the fuzzers of several processes, gathered into one result."""

import time
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from conformance.generate.fuzz.findings import Cause, Finding, causes, may_be_another_fault
from conformance.generate.fuzz.fuzzer import Fuzzer, FuzzPlan, Judged
from conformance.suite import pool, runner
from conformance.targets import registry
from reports.results import Result, Standing, TargetRun
from reports.tally import standing

LISTED = 5_000
"""Programs whose results are kept. Later ones are only counted, so that memory stays flat."""


def are_rare(standings: Counter[Standing]) -> bool:
    """Whether the undecided logs are at most 1% of those that the target printed."""
    return 100 * standings["undecided"] <= standings.total() - standings["unjudged"]


class _FuzzerStarted(NamedTuple):
    run: TargetRun
    total: int


def _work(
    text: str, plan: FuzzPlan, piece: int, pieces: int
) -> Generator[_FuzzerStarted | Judged | Finding, None, None]:
    with runner.started(registry.resolve(text)) as target:
        fuzzer = Fuzzer(target, plan)
        yield _FuzzerStarted(runner.new_run(target), len(fuzzer.numbers))
        yield from fuzzer.run(piece, pieces)


class Campaign:
    """Holds what has been found so far, however `carry_out` ends."""

    def __init__(self, text: str, plan: FuzzPlan) -> None:
        self.text = text
        self.plan = plan
        self.run = runner.new_run(registry.resolve(text))
        self.total: int | None = None
        self.standings: Counter[Standing] = Counter()
        self.unlisted: Counter[Standing] = Counter()
        self.listed: dict[int, Result] = {}
        self.by_cause: Counter[Cause] = Counter()
        self._findings: dict[tuple[int, int], Finding] = {}

    def carry_out(self, jobs: int, on_change: Callable[[], None]) -> None:
        pieces = runner.processes_for(self.text, jobs)
        works = [partial(_work, self.text, self.plan, piece, pieces) for piece in range(pieces)]
        with closing(pool.gather(works, pieces)) as events:
            for event in events:
                if isinstance(event, Judged):
                    self._note(*event)
                elif isinstance(event, Finding):
                    self._findings[event.origin] = event
                elif self.total is None:
                    self.run, self.total = event
                self.run.ended = time.time()
                on_change()

    def _note(self, number: int, result: Result) -> None:
        new = [cause for cause in causes(result) if cause not in self.by_cause]
        self.by_cause.update(causes(result))
        self.standings[standing(result)] += 1
        is_informative = new or result.suspects or result.unsettled == "clock"
        if number // self.plan.shard[1] < LISTED or is_informative:
            self.listed[number] = result
        else:
            self.unlisted[standing(result)] += 1

    def excuse_the_rare(self) -> None:
        """Some generated programs are beyond the oracle. Its running out of time is no excuse."""
        if are_rare(self.standings):
            self.unlisted["unjudged"] += self.unlisted.pop("undecided", 0)
            for result in self.listed.values():
                if result.unsettled == "log":
                    result.known = "rare"

    def findings(self) -> list[Finding]:
        """Each process shrinks its own first failures. These are the first of the whole run."""
        kept: list[Finding] = []
        for _, finding in sorted(self._findings.items()):
            if not finding.result.known and may_be_another_fault(finding.cause, finding.tree, kept):
                kept.append(finding)
        return kept
