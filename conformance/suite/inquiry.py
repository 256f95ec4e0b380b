"""The diagnosis of a run: from its results to evidence, and from the diagnosis back to results."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import spec_model
from conformance import scenario
from conformance.departures import Departure
from conformance.diagnosis.diagnoser import Evidence, diagnose
from conformance.diagnosis.effort import THOROUGH
from conformance.diagnosis.evidence import Departures, TargetLog, Way, never_ends
from conformance.diagnosis.search import explain
from conformance.diagnosis.unnamed import common_rules
from conformance.scenario import Scenario
from conformance.suite.coverage import likeness
from conformance.suite.judge import (
    Settings,
    describe,
    describe_rule,
    features_of,
    is_rejected,
    judge,
    profile_of,
    slack_of,
    ways_of,
)
from conformance.suite.known import KnownFailures
from conformance.targets.base import Clock, Target, TargetError
from conformance.targets.syntax import Syntax, beyond_basic
from reports.causes import groups_of
from reports.results import Repro, Result
from spec_model import RULES, Program
from spec_model.program import HostName

_PROGRAMS_LOOKED_AT = 30
"""For experiments on one departure."""
_MOST_ORDERS = 200
_FOR_A_REPRO = replace(THOROUGH, work=400_000)
_MOST_CHARACTERS = 50_000
_REAL_SLACK = 10
_ONLY_IN_LOOPSPEC = {"task-sources": "$loop", "runnable": "$loop"}

Case = tuple[Scenario, Result]


@dataclass(frozen=True)
class Traits:
    """What a started target is like, for a process that did not start it."""

    clock: Clock = "real"
    slack: float | None = None
    harness_rules: frozenset[str] = frozenset()
    features: frozenset[str] = frozenset()
    hosts: frozenset[HostName] = frozenset()
    ways: tuple[Way, ...] = ("whole",)
    syntax: Syntax = "full"

    @classmethod
    def of(cls, target: Target) -> "Traits":
        return cls(
            target.clock,
            slack_of(target),
            target.harness_rules,
            features_of(target),
            target.hosts,
            ways_of(target),
            target.syntax,
        )


class Inquiry:
    """One for each target in a run. `target` gives it started, and is called only to experiment."""

    def __init__(self, traits: Traits, settings: Settings, target: Callable[[], Target]) -> None:
        self.traits, self.settings, self._target = traits, settings, target
        self._in_the_run: dict[Program, list[TargetLog]] = {}
        self._experiments: dict[Program, list[TargetLog]] = {}
        self._features = cache(lambda program: profile_of(program, settings.limits).features)
        self._is_lost = False
        self._named: Departures = ()

    @classmethod
    def on(cls, target: Target, settings: Settings) -> "Inquiry":
        return cls(Traits.of(target), settings, lambda: target)

    def diagnosed(self, cases: Sequence[Case]) -> list[Result]:
        """A copy of each result, with what the whole run says of its cause."""
        if not any(result.rule for _, result in cases):
            return [result.model_copy() for _, result in cases]
        known = self.settings.known
        logs = [self._logs_of(each.program, result) for each, result in cases]
        self._in_the_run = {each.program: own for (each, _), own in zip(cases, logs, strict=True)}
        failures, leads, vouched_for = [], {}, known.tolerated
        for (each, result), own in zip(cases, logs, strict=True):
            if own and own[0].broken_rule:
                noted = known.suspected(each.name) if known.covers(each) else None
                # A note that names no departure says that the cause is another.
                if noted != frozenset():
                    failures.append(own[0])
                    vouched_for |= noted or frozenset()
                if result.known_departures:
                    leads[own[0]] = frozenset(result.known_departures)
        passes = [log for own in logs for log in own if not log.broken_rule]
        rules, intermittent = self.traits.harness_rules, frozenset(known.intermittent)
        evidence = Evidence(
            failures, passes, leads, vouched_for, intermittent, rules, self, leads_are_proven=True
        )
        found = diagnose(evidence)
        self._named = tuple(dict.fromkeys(each for group in found.values() for each in group))
        unnamed = [own[0] for own in logs if own and own[0].broken_rule and own[0] not in found]
        common = common_rules(unnamed, rules) if "whole" not in self.traits.ways else {}
        results = [result.model_copy() for _, result in cases]
        for (each, _), result, own in zip(cases, results, logs, strict=True):
            if result.verdict == "timeout":
                _blame(result, self._behind_a_hang(each.program))
            elif own and own[0] in found:
                _blame(result, found[own[0]])
            elif own and own[0] in common:
                result.rule = describe_rule(RULES[common[own[0]]])
        return results

    def with_names_so_far(self, program: Program, result: Result) -> Result:
        """A copy of a later result, with what the last diagnosis named, if that explains it."""
        result = result.model_copy()
        if result.verdict == "timeout":
            _blame(result, self._behind_a_hang(program))
        elif result.rule and (logs := self._logs_of(program, result)):
            _blame(result, explain(logs[0], self._named, quick=True))
        return result

    def _behind_a_hang(self, program: Program) -> Departures:
        """A hang is too little to go by, so only a departure that is named already will do."""
        named = (each for each in self._named if program.host in each.hosts)
        ways = self.traits.ways
        return next(((d,) for d in named if any(never_ends(program, d, way) for way in ways)), ())

    def _logs_of(self, program: Program, result: Result) -> list[TargetLog]:
        """What a result is evidence of. A failure comes first."""
        if result.verdict != "pass" and not (result.verdict in ("fail", "late") and result.rule):
            return []
        features, ways = self._features(program), self.traits.ways
        way = "alone" if result.without_clean_up else ways[0]
        log = TargetLog(program, tuple(result.log), self.traits.slack, features, way)
        passed = [seen.log for seen in result.seen if seen.verdict == "pass"]
        passes = [
            replace(log, lines=tuple(lines), way=way, is_presumed=way != ways[0])
            for lines in passed or [result.log] * (result.verdict == "pass")
            for way in ways
        ]
        if not result.rule:
            return passes
        breach = "" if is_rejected(result) else result.reason
        failure = replace(log, breach=breach, wrong_line=result.line, broken_rule=result.rule.name)
        return [failure, *passes]

    def programs_about(self, departure: Departure) -> list[Program]:
        suited = [each for each in _shipped() if each.host in departure.hosts]
        suited.sort(key=lambda each: -likeness(each, departure.rule, departure))
        likeliest: list[Program] = []
        for each in suited:
            if len(likeliest) == _PROGRAMS_LOOKED_AT:
                break
            if each.host in self.traits.hosts and self._may_show(departure, each.program):
                likeliest.append(each.program)
        return [each for each in likeliest if each not in self._in_the_run]

    def _may_show(self, departure: Departure, program: Program) -> bool:
        if self.traits.syntax == "basic" and beyond_basic(program):
            return False
        profile, has = profile_of(program, self.settings.limits), self.traits.features
        return departure.features <= profile.features and profile.needs(has) <= has

    def scenario(self, name: str) -> Program:
        return scenario.load(scenario.SHIPPED / f"{name}.toml").program

    def run(self, program: Program) -> list[TargetLog]:
        if program in self._in_the_run:
            return self._in_the_run[program]
        if program not in self._experiments and not self._is_lost:
            plain = replace(self.settings, known=KnownFailures(), repeat=1, doubts=False)
            try:
                result = judge(self._target(), program, plain)
            except TargetError:
                self._is_lost = True
            else:
                self._is_lost = result.verdict == "timeout"  # Each hang costs a long wait.
                self._experiments[program] = self._logs_of(program, result)
        return self._experiments.get(program, [])

    def add_repros(self, cases: Iterable[Case]) -> None:
        """Give the smallest result of each cause what its stand-alone script needs."""
        cases = list(cases)
        programs = {id(result): each.program for each, result in cases}
        for group in groups_of(result for _, result in cases):
            result = group.smallest
            result.repro = self._repro(programs[id(result)], result)

    def _repro(self, program: Program, result: Result) -> Repro:
        profile = profile_of(program, self.settings.limits)
        needs = {name for feature, name in _ONLY_IN_LOOPSPEC.items() if feature in profile.features}
        needs |= {"a server"} if profile.features & {"fetch", "xhr"} else set()
        answers = (
            spec_model.orders(program, slack, limit=_MOST_ORDERS, limits=_FOR_A_REPRO)
            for slack in self._slacks(result)
        )
        orders = next((answer.orders for answer in answers if answer.complete), [])
        is_small = sum(len(line) for order in orders for line in order) <= _MOST_CHARACTERS
        return Repro(
            orders=orders if is_small else [],
            wait=profile.horizon,
            host=program.host,
            module=program.module,
            needs=sorted(needs),
        )

    def _slacks(self, result: Result) -> Iterator[float]:
        """The script may be run on a busy machine, so it permits as much as it can."""
        if result.verdict != "late":
            yield math.inf
        yield _REAL_SLACK if self.traits.slack is None else self.traits.slack


@cache
def _shipped() -> list[Scenario]:
    return scenario.load_all()


def _blame(result: Result, departures: Departures) -> None:
    """A diagnosis rests on the whole run, so it names the rule better than one wrong line does."""
    if departures:
        result.diagnosis = [describe(each.name) for each in departures]
        result.rule = describe_rule(RULES[departures[0].rule])
        result.rules = sorted({each.rule for each in departures})


def judge_and_diagnose(target: Target, subject: Scenario | Program, settings: Settings) -> Result:
    """A run of one program."""
    each = subject if isinstance(subject, Scenario) else Scenario.of(subject)
    return Inquiry.on(target, settings).diagnosed([(each, judge(target, each, settings))])[0]
