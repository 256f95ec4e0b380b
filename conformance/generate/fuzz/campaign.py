"""A whole run: the fuzzers of several processes, gathered into one result."""

import time
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from conformance.generate.fuzz.findings import Finding
from conformance.generate.fuzz.fuzzer import Fuzzer, FuzzPlan, Judged
from conformance.generate.fuzz.investigation import Investigation
from conformance.generate.grammar import Context
from conformance.generate.tree import render
from conformance.scenario import Scenario
from conformance.suite import pool, runner
from conformance.suite.coverage import RulesInDoubt, rules_exercised
from conformance.suite.inquiry import Traits
from conformance.targets import registry
from reports.results import Result, Standing, TargetRun
from reports.tally import rules_judged, standing
from spec_model import RULES

LISTED = 5_000
"""Programs whose results are kept, and as many failures. The rest are only counted, so that memory
stays flat."""
_PAGES_MEASURED = 5
_BETWEEN_DIAGNOSES = 1_000
"""Programs. A long run looks into its failures on the way, so that Ctrl-C loses little."""


def are_rare(standings: Counter[Standing]) -> bool:
    """Whether the undecided logs are at most 1% of those that the target printed."""
    return 100 * standings["undecided"] <= standings.total() - standings["unjudged"]


class _FuzzerStarted(NamedTuple):
    run: TargetRun
    total: int
    context: Context
    traits: Traits


def _work(
    text: str, plan: FuzzPlan, piece: int, pieces: int
) -> Generator[_FuzzerStarted | Judged | Traits, None, None]:
    with runner.started(registry.resolve(text)) as target:
        fuzzer = Fuzzer(target, plan)
        total, traits = len(fuzzer.remembered) + len(fuzzer.numbers), Traits.of(target)
        yield _FuzzerStarted(runner.new_run(target), total, fuzzer.context, traits)
        yield from fuzzer.run(piece, pieces)
        yield Traits.of(target)  # A clock may have turned out to be real.


def _is_measured(position: int, result: Result) -> bool:
    """Asking which rules a program exercises costs many verdicts, and soon finds nothing new.
    For a page it costs seconds."""
    if result.page or result.files:
        return position < _PAGES_MEASURED
    return position < 100 or (position < 2000 and position % 10 == 0)


class Campaign:
    """Holds what has been found so far, however `carry_out` ends."""

    def __init__(self, text: str, plan: FuzzPlan) -> None:
        self.text = text
        self.plan = plan
        self.run = runner.new_run(registry.resolve(text))
        self.total: int | None = None
        self.standings: Counter[Standing] = Counter()
        self.unlisted: Counter[Standing] = Counter()
        self._listed: dict[int, Judged] = {}
        self._investigation: Investigation | None = None
        self._has_news = False
        self._rules: dict[int, dict[str, list[str]]] = {}

    def carry_out(self, jobs: int, on_change: Callable[[], None]) -> None:
        pieces = runner.processes_for(self.text, jobs)
        works = [partial(_work, self.text, self.plan, piece, pieces) for piece in range(pieces)]
        with runner.on_demand(self.text) as target:
            with closing(pool.gather(works, pieces)) as events:
                for event in events:
                    if isinstance(event, Judged):
                        self._note(event)
                    elif isinstance(event, Traits):
                        self._started.inquiry.traits = event
                    elif self.total is None:
                        self.run, self.total, context, traits = event
                        self._investigation = Investigation(self.plan, context, traits, target)
                    self.run.ended = time.time()
                    on_change()
            self._started.carry_out(self._programs())
        self._measure_rules()
        self.run.ended = time.time()

    def outcome(self) -> tuple[list[Finding], dict[int, Result]]:
        """The findings, and each result that is listed, by its number. Call it once."""
        programs = self._programs()
        findings = self._started.findings(programs) if self.plan.only is None else []
        results = {
            each.number: self._started.diagnosed(each).model_copy(
                update=self._rules.get(each.number)
            )
            for each in programs
        }
        # Some generated programs are beyond the oracle. Its running out of time is no excuse.
        if are_rare(self.standings):
            self.unlisted["unjudged"] += self.unlisted.pop("undecided", 0)
            for result in results.values():
                if result.unsettled == "log":
                    result.known = "rare"
        return findings, results

    def add_repros(self, findings: list[Finding], results: dict[int, Result]) -> None:
        pairs = [(each.tree, each.result) for each in findings]
        pairs += [(self._listed[number].tree, result) for number, result in results.items()]
        failures = ((tree, result) for tree, result in pairs if result.verdict != "pass")
        self._started.inquiry.add_repros((Scenario.of(render(t)), r) for t, r in failures)

    @property
    def _started(self) -> Investigation:
        assert self._investigation
        return self._investigation

    def _programs(self) -> list[Judged]:
        return [self._listed[number] for number in sorted(self._listed)]

    def _note(self, judged: Judged) -> None:
        number, _, result = judged
        self.standings[standing(result)] += 1
        is_news = not self._has_news and self._started.is_news(judged)
        is_early = number // self.plan.shard[1] < LISTED or (
            standing(result) == "failed" and self.standings["failed"] <= LISTED
        )
        if is_early or is_news or result.unsettled == "clock":
            self._listed[number] = judged
        else:
            self.unlisted[standing(result)] += 1
        self._has_news |= is_news
        done = self.standings.total()
        if self._has_news and done % _BETWEEN_DIAGNOSES == 0 and done != self.total:
            self._started.carry_out(self._programs())
            self._has_news = False

    def _measure_rules(self) -> None:
        harness_rules = self._started.inquiry.traits.harness_rules
        cases = [(each, self._started.diagnosed(each)) for each in self._programs()]
        broken = {rule for _, result in cases for rule in rules_judged(result)}
        doubts = RulesInDoubt(harness_rules | broken)
        for each, result in cases:
            doubts.note(render(each.tree), result, explained=bool(result.diagnosis))
            self._rules[each.number] = {"suspects": result.suspects}
        open_rules = RULES.keys() - harness_rules - broken
        open_rules.difference_update(*(result.suspects for _, result in cases))
        for position, (each, result) in enumerate(cases):
            if result.verdict == "pass" and _is_measured(position, result):
                exercised = rules_exercised(render(each.tree), open_rules)
                self._rules[each.number] = {"rules": exercised}
                open_rules.difference_update(exercised)
