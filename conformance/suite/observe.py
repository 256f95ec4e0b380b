"""What a target really prints for one program, also where it cannot be judged."""

import time
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Self

import spec_model
from conformance.diagnosis.browser_model import BROWSERS, departures_of
from conformance.scenario import Scenario
from conformance.suite import known
from conformance.suite.inquiry import judge_and_diagnose
from conformance.suite.judge import (
    MILDEST_FIRST,
    Settings,
    describe,
    describe_rule,
    features_of,
    profile_of,
    slack_of,
)
from conformance.suite.wording import reason_alone
from conformance.targets.base import Job, Outcome, Target, uses_files
from conformance.targets.lines import LinesTarget
from reports.results import Result, Seen
from spec_model.answers import Judgement, Orders, Verdict
from spec_model.errors import BadProgram
from spec_model.limits import Limits
from spec_model.overrides import Override
from spec_model.program import BrowserName, Program

_LINGER = 1000
"""Milliseconds for which a page is kept in any case. No harness sees all that a program starts."""
_LINES_KEPT = 10_000


class _AsGiven(Scenario):
    """A scenario's own program has no path, and of a folder only what has been read so far."""

    _program: Program

    @classmethod
    def around(cls, program: Program, name: str) -> Self:
        scenario = cls.of(program, name=name)
        scenario._program = program
        return scenario

    @property
    def program(self) -> Program:
        return self._program


def observe(target: Target, program: Program, name: str, settings: Settings, wait: float) -> Result:
    """Run a program on a started target, for at most `wait` seconds if its end is not known."""
    started = time.monotonic()
    program = replace(program, network="fixed")
    if _browser(target):  # Its own departures excuse nothing here, but are the first to be named.
        settings = replace(settings, known=known.for_target(target.name, target))
    needs = profile_of(program, settings.limits).features
    if reason := target.cannot_read(program) or target.cannot_load(program, needs):
        return Result(
            name=name,
            verdict="unsupported",
            reason=reason,
            script=program.script,
            page=program.page,
        )
    if isinstance(target, LinesTarget) and uses_files(program, needs):
        # It is sent the files that have been read, and another order may need others.
        spec_model.orders(program, limits=settings.limits)
    program = _in_plain_syntax(program, settings.limits)
    program, outlook = _as_run_by(target, program, settings.limits)
    features: frozenset[str] = frozenset()
    if program.host in target.hosts and (outlook.verdict or outlook.endless):
        result = Result(
            name=name,
            verdict=(outlook.verdict or Verdict.UNDECIDED).value,
            reason=outlook.reason,
            script=program.script,
            page=program.page,
            html=program.html,
            clicks=list(program.clicks),
        )
    else:
        result = judge_and_diagnose(target, _AsGiven.around(program, name), settings)
        result.known = None
        if result.verdict != "unsupported" or result.log or program.host not in target.hosts:
            return result
        features = profile_of(program, settings.limits).needs(target.features)

    linger = min(_LINGER, 500 * wait)
    job = Job(program, features & features_of(target), linger, 0, limits=settings.limits)
    job = replace(job, timeout=wait - linger / 1000, cutoff=wait * 1000)
    outcomes = [target.run(job) for _ in range(settings.repeat)]
    counts = Counter(tuple(each.log[:_LINES_KEPT]) for each in outcomes)
    results = {}
    for log, outcome in {tuple(each.log[:_LINES_KEPT]): each for each in outcomes}.items():
        each = result.model_copy(update={"log": list(log), "stderr": outcome.stderr})
        if log and outcome.status == "timeout" and not (outlook.verdict or result.lacks):
            _judge_the_beginning(each, target, job)
        if (ending := _ending(outcome, wait)) != each.reason:
            each.reason = f"{each.reason} {ending}".strip()
        results[log] = each
    commonest = [results[log] for log, _ in counts.most_common()]
    result = max(commonest, key=lambda each: MILDEST_FIRST.index(each.verdict))
    if settings.repeat > 1:
        result.seen = [
            Seen(log=each.log, count=counts[tuple(each.log)], verdict=each.verdict)
            for each in commonest
        ]
    result.seconds = round(time.monotonic() - started, 4)
    return result


def look_ahead(program: Program, limits: Limits) -> Orders:
    """Whether the model can run the program to an end. Raises `BadProgram`."""
    return _first_order(replace(program, network="fixed"), limits)


@cache
def _first_order(program: Program, limits: Limits) -> Orders:
    return spec_model.orders(program, limit=1, limits=replace(limits, schedules=2))


def _in_plain_syntax(program: Program, limits: Limits) -> Program:
    """A target has no console to run a top-level await, and Node 20 goes by a file's name."""
    if program.page or "module-syntax" not in profile_of(program, limits).features:
        return program
    if program.host == "node":
        return replace(program, module=True)
    return replace(program, script=f"(async () => {{ {program.script}\n}})();")


def _as_run_by(target: Target, program: Program, limits: Limits) -> tuple[Program, Orders]:
    """A script that is beyond the model of a page is given to a runtime as its entry file."""
    outlook = look_ahead(program, limits)
    has_a_page = program.page or program.html or program.clicks or program.responses
    if "node" not in target.hosts or has_a_page or not (outlook.verdict or outlook.endless):
        return program, outlook
    entry = replace(program, host="node")
    try:
        in_node = look_ahead(entry, limits)
    except BadProgram:  # Such as `await` at the top, which a page's console allows.
        return program, outlook
    if in_node.verdict and outlook.endless:  # It is a page's script after all.
        in_node = replace(in_node, verdict=Verdict.UNDECIDED, reason=outlook.reason)
    return entry, in_node


def _browser(target: Target) -> BrowserName | None:
    return next((name for name in BROWSERS if name == target.name), None)


def _judge_the_beginning(result: Result, target: Target, job: Job) -> None:
    """What an endless program needs is not known, so only a target that lacks nothing can fail."""
    browser = _browser(target)
    program = replace(job.program, browser=browser)

    def check(overrides: tuple[Override, ...] = ()) -> Judgement:
        return spec_model.check(
            program,
            result.log,
            slack_of(target),
            prefix=True,
            limits=job.limits,
            overrides=overrides,
        )

    judgement = check()
    if judgement.verdict == Verdict.PASS:
        result.verdict, result.reason = "pass", judgement.reason
    elif judgement.verdict == Verdict.FAIL and (browser or program.host == "node"):
        result.verdict, result.reason = "fail", reason_alone(judgement)
        result.line, result.expected = judgement.line, judgement.expected
        result.nearest = judgement.nearest
        result.rule = describe_rule(judgement.rule) if judgement.rule else None
        suspects = sorted(departures_of(browser) if browser else [], key=lambda each: each.broad)
        fitting = (each for each in suspects if check(each.overrides).verdict == Verdict.PASS)
        result.diagnosis = [describe(each.name) for each in islice(fitting, 1)]


def _ending(outcome: Outcome, wait: float) -> str:
    if outcome.status != "timeout":
        return outcome.reason
    stopped = f"The run was stopped after {wait:g} s (--wait sets that)"
    return f"{stopped}, so this is the log so far." if outcome.log else f"{stopped}, with no log."
