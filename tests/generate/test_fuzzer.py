"""The fuzzer, on targets whose faults are known exactly."""

from dataclasses import replace

import pytest
from departed_model import DepartedModel

from conformance.generate.fuzz.campaign import Campaign
from conformance.generate.fuzz.fuzzer import Fuzzer, FuzzPlan
from conformance.generate.fuzz.investigation import Investigation
from conformance.generate.fuzz.programs import AllPrograms, RandomPrograms
from conformance.suite.inquiry import Traits
from conformance.suite.judge import Settings
from conformance.suite.known import KnownFailures
from conformance.targets.base import Outcome
from spec_model.features import CORE


class Small(DepartedModel):
    features = CORE


def search(target, source, **keys):
    """The results, and the findings."""
    fuzzer = Fuzzer(target, FuzzPlan(source, **keys))
    programs = list(fuzzer.run())
    investigation = Investigation(fuzzer.plan, fuzzer.context, Traits.of(target), lambda: target)
    investigation.carry_out(programs)
    return list(map(investigation.diagnosed, programs)), investigation.findings(programs)


def test_one_fault_does_not_hide_the_next():
    faults = ["newest-microtask-first", "timers-ignore-their-delay"]
    results, findings = search(Small(*faults), RandomPrograms(1, 30))
    assert sorted(finding.cause for finding in findings) == faults
    assert all(finding.result.script.count("\n") == 2 for finding in findings)
    assert all(result.diagnosis for result in results if result.verdict in ("fail", "late"))


def test_a_known_departure_is_searched_past():
    settings = Settings(KnownFailures(departures=("newest-microtask-first",)))
    target = Small("newest-microtask-first", "timers-ignore-their-delay")
    results, findings = search(target, RandomPrograms(1, 30), settings=settings)
    assert [finding.cause for finding in findings] == ["timers-ignore-their-delay"]
    assert sum(result.known == "listed" for result in results) > 3


def test_what_every_browser_does_is_a_finding_only_when_strict():
    class Timers(DepartedModel):
        features = frozenset({"timers"})

    results, findings = search(Timers("interval-rearms-early"), RandomPrograms(1, 60))
    assert findings == []
    assert {result.known for result in results if result.verdict == "fail"} == {"browsers"}
    strict = Settings(strict=True)
    _, findings = search(Timers("interval-rearms-early"), RandomPrograms(1, 60), settings=strict)
    assert [finding.cause for finding in findings] == ["interval-rearms-early"]


def test_a_fault_that_no_departure_names_is_grouped_by_rule():
    class SaysThenTwice(Small):
        def run(self, job):
            log = super().run(job).log
            return Outcome([copy for line in log for copy in [line] * (1 + ("then" in line))])

    _, [first, *_] = search(SaysThenTwice(), AllPrograms(2))
    assert (first.cause, first.result.diagnosis) == ("no-extra-lines", [])
    assert first.result.script == 'Promise.resolve().then(() => console.log("then 1"));\n'


def test_a_failure_of_unknown_cause_puts_the_rules_that_it_exercises_in_doubt(monkeypatch):
    class FallsSilent(Small):
        def run(self, job):
            return Outcome([]) if "queueMicrotask" in job.program.script else super().run(job)

    monkeypatch.setattr("conformance.targets.registry.resolve", lambda text: FallsSilent())
    campaign = Campaign("", FuzzPlan(RandomPrograms(1, 12)))
    campaign.carry_out(1, lambda: None)
    assert any(result.suspects for result in campaign.outcome()[1].values())


def test_a_long_run_names_and_shrinks_on_the_way(monkeypatch):
    monkeypatch.setattr("conformance.generate.fuzz.campaign._BETWEEN_DIAGNOSES", 20)
    target = Small("newest-microtask-first")
    monkeypatch.setattr("conformance.targets.registry.resolve", lambda text: target)
    campaign = Campaign("", FuzzPlan(RandomPrograms(1, 1000)))

    def interrupt():
        if campaign.standings.total() == 35:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        campaign.carry_out(1, interrupt)
    [finding], results = campaign.outcome()
    assert (finding.cause, finding.result.script.count("\n")) == ("newest-microtask-first", 2)
    late = [each for number, each in results.items() if number > 20 and each.verdict == "fail"]
    assert {each.diagnosis[0].name for each in late} == {finding.cause}


def test_hangs_are_shrunk_and_only_the_first_gets_the_full_wait():
    waits = []

    class HangsOnIntervals(Small):
        def run(self, job):
            if "setInterval" not in job.program.script:
                return super().run(job)
            waits.append(job.timeout)
            return Outcome([], "timeout", "It did not answer.")

    settings = Settings(timeout=1000)
    results, [finding] = search(HangsOnIntervals(), RandomPrograms(1, 40), settings=settings)
    assert len(results) == 40
    assert finding.cause == "timeout"
    assert finding.result.script.count("\n") == 5
    assert waits[0] == 1000 > max(waits[1:])


def test_shards_and_pieces_divide_the_same_programs():
    plan = FuzzPlan(RandomPrograms(5, 13))

    def scripts(plan, *piece):
        return [(each.number, each.result.script) for each in Fuzzer(Small(), plan).run(*piece)]

    shards = [replace(plan, shard=(index, 3)) for index in (1, 2, 3)]
    parts = [each for shard in shards for piece in (0, 1) for each in scripts(shard, piece, 2)]
    assert sorted(parts) == scripts(plan)
    assert len(parts) == 13


def test_the_deadline_ends_only_a_run_that_has_failed_and_cuts_no_shrinking():
    assert len(search(Small(), RandomPrograms(1, 10), deadline=0)[0]) == 10
    results, [finding] = search(Small("newest-microtask-first"), RandomPrograms(1, 30), deadline=0)
    assert [result.verdict for result in results] == ["pass"] * (len(results) - 1) + ["fail"]
    assert finding.result.script.count("\n") == 2
