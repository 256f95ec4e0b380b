"""One program on one target: run it, ask the oracle, and see whether a failure is excused."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cache, lru_cache
from typing import NamedTuple

import spec_model
from conformance.departures import CATALOGUE
from conformance.diagnosis.evidence import Departures, TargetLog, Way
from conformance.diagnosis.search import called, doubt_under, explain
from conformance.scenario import Scenario
from conformance.suite.known import KnownFailures
from conformance.suite.wording import reason_alone
from conformance.targets.base import Job, Target
from conformance.targets.loops.target import LoopTarget
from reports.excerpts import excerpt
from reports.results import NamedDeparture, NamedRule, Result, Seen
from reports.tally import standing
from reports.text import lines_of
from spec_model import RULES
from spec_model.answers import Judgement, Profile, Rule, Verdict
from spec_model.errors import BadProgram
from spec_model.features import FEATURES
from spec_model.limits import Limits
from spec_model.program import HostName, Program

_RETRIES = (2, 4, 12)
"""On a real clock: how much longer each further attempt at a late or cut-off log waits."""
_LONGEST_WAIT = 60_000
"""Milliseconds for which a program may keep a real clock waiting."""
_LINES_KEPT = 10_000
"""Lines that a result holds of a log, beyond the length of the program's usual one."""
_CHARACTERS_KEPT = 100_000
"""Likewise."""
_LARGEST_LOG_REMEMBERED = 100_000
"""In characters."""

MILDEST_FIRST = ["pass", "unsupported", "undecided", "late", "timeout", "crash", "fail"]


@dataclass(frozen=True)
class Settings:
    """How to judge."""

    known: KnownFailures = field(default_factory=KnownFailures)
    strict: bool = False
    """Whether the departures that all three browsers share fail the run."""
    repeat: int = 1
    timeout: float = 10
    limits: Limits = field(default_factory=Limits)
    doubts: bool = True
    """Whether a log is `undecided` if an excused departure explains its wrong line, and an open
    value is in the way of the rest."""
    quick: bool = False
    """Whether to look only briefly for known departures, as where they excuse nothing."""


class _Attempt(NamedTuple):
    log: list[str]
    judgement: Judgement
    stderr: str = ""
    ran: bool = True
    is_the_other_log: bool = False


def judge(
    target: Target, subject: Scenario | Program, settings: Settings | None = None, rerun: str = ""
) -> Result:
    """Run a program on a started target. Raises `BadInput` if the program is at fault."""
    started = time.monotonic()
    settings = settings or Settings()
    scenario = subject if isinstance(subject, Scenario) else Scenario.of(subject)
    program = scenario.program
    try:
        profile = profile_of(program, settings.limits)
        if refusal := _refusal(target, program, profile):
            attempts = [_Attempt([], refusal, ran=False)]
        else:
            job = job_for(target, program, profile, settings)
            likely = _likely(target, scenario, settings)
            attempts = [
                _settle(target, job, likely, settings.quick) for _ in range(settings.repeat)
            ]
    except BadProgram as error:
        raise scenario.blame(error) from None

    distinct = {(tuple(each.log), each.judgement.verdict): each for each in attempts}
    results = [_result(target, scenario, each, settings) for each in distinct.values()]
    result = max(results, key=_severity)
    if settings.repeat > 1 and not refusal:
        counts = Counter((tuple(each.log), each.judgement.verdict) for each in attempts)
        result.seen = [
            Seen(log=list(log), count=count, verdict=verdict.value)
            for (log, verdict), count in counts.most_common()
        ]
    if not refusal and result.verdict not in ("pass", "unsupported"):
        result.nearest = result.nearest or profile.usual
    if refusal and program.host in target.hosts and not target.cannot_read(program):
        result.lacks = sorted(lacking(target, profile))
    result.rerun = rerun
    result.seconds = round(time.monotonic() - started, 4)
    return result


def job_for(
    target: Target, program: Program, profile: Profile, settings: Settings, patience: float = 1
) -> Job:
    lines, timeout, limits = len(profile.usual), settings.timeout, settings.limits
    needs = profile.needs(target.features)
    return Job(program, needs, profile.horizon, lines, patience, timeout, limits)


def slack_of(target: Target) -> float | None:
    """The slack at which a target is judged, as `spec_model.check` takes it."""
    return 0 if target.clock == "virtual" else None


def ways_of(target: Target) -> tuple[Way, ...]:
    """How a started target is run. The first way gives an outcome's log, and a second its other."""
    if not isinstance(target, LoopTarget):
        return ("whole",)
    return ("helped", "alone") if "checkpoint" in target.abilities.methods else ("alone",)


def features_of(target: Target) -> frozenset[str]:
    """What a started target can be given. Time creeps on every real clock and on no other."""
    features = target.features - {"clock-creep"}
    if target.clock == "real":
        features |= {"clock-creep"}
    return features | {"node"} if "node" in target.hosts else features


def lacking(target: Target, profile: Profile) -> frozenset[str]:
    """The features that a program needs and a started target does not have."""
    return profile.needs(target.features) - features_of(target)


@lru_cache(1024)
def profile_of(program: Program, limits: Limits) -> Profile:
    """Remembered, as verdicts are, so that targets and repeats share the work."""
    return spec_model.profile(program, limits=limits)


def check_log(
    program: Program, log: tuple[str, ...], slack: float | None, limits: Limits, captured: bool
) -> Judgement:
    profile = profile_of(program, limits)
    if not profile.verdict and list(log) == profile.usual:  # As most logs are.
        return _plain_pass(program.host)
    is_small = sum(map(len, log)) <= _LARGEST_LOG_REMEMBERED
    return (_ask if is_small else _ask.__wrapped__)(program, log, slack, limits, captured)


@lru_cache(1024)
def _ask(
    program: Program, log: tuple[str, ...], slack: float | None, limits: Limits, captured: bool
) -> Judgement:
    return spec_model.check(program, log, slack, captured=captured, limits=limits)


@cache
def _plain_pass(host: HostName) -> Judgement:
    """A pass in the oracle's own words, which depend on the host."""
    return Judgement(Verdict.PASS, spec_model.check("", [], host=host).reason)


def is_rejected(answer: Judgement | Result) -> bool:
    """Whether the log is at fault, rather than a hang, a death or a broken contract."""
    return answer.verdict == "late" or (answer.verdict == "fail" and answer.line is not None)


def describe_rule(rule: Rule) -> NamedRule:
    return NamedRule(**asdict(rule))


def describe(name: str) -> NamedDeparture:
    """A departure of the catalogue as result files hold it."""
    each = CATALOGUE[name]
    return NamedDeparture(
        name=name, text=each.text, url=each.url, step=each.step, browsers=list(each.browsers)
    )


def _refusal(target: Target, program: Program, profile: Profile) -> Judgement | None:
    if reason := target.cannot_read(program) or target.cannot_load(program, profile.features):
        return Judgement(Verdict.UNSUPPORTED, reason)
    if profile.verdict:
        return Judgement(profile.verdict, profile.reason, limit=profile.limit)
    if program.host not in target.hosts:
        return Judgement(Verdict.UNSUPPORTED, f"The target lacks the {program.host} host.")
    if missing := lacking(target, profile):
        named = "; ".join(f"{name} ({FEATURES[name]})" for name in sorted(missing))
        return Judgement(Verdict.UNSUPPORTED, f"The target lacks {named}.")
    if target.clock == "real" and profile.horizon > _LONGEST_WAIT:
        return Judgement(
            Verdict.UNSUPPORTED,
            f"The last timer is due after {profile.horizon / 1000:,.0f} s, and loopspec waits "
            f"at most {_LONGEST_WAIT // 1000} s for a real clock.",
        )
    return None


def _likely(target: Target, scenario: Scenario, settings: Settings) -> frozenset[str]:
    """The departures that this target is expected to show in this program."""
    suspected = settings.known.about(scenario, target).suspected(scenario.name)
    return settings.known.excused_departures(strict=False) if suspected is None else suspected


def _settle(target: Target, job: Job, likely: frozenset[str], quick: bool) -> _Attempt:
    """Attempt the job until the answer is one that a busy machine cannot have caused."""
    attempt = _attempt(target, job)
    if attempt.judgement.verdict == Verdict.LATE and target.turns_out_to_wait():
        attempt = _attempt(target, job)
    for patience in _RETRIES if target.clock == "real" else ():
        verdict, line = attempt.judgement.verdict, attempt.judgement.line
        printed = len(lines_of(attempt.log))
        cut_off = (verdict == Verdict.FAIL and (line or 0) > printed) or (
            verdict == Verdict.UNDECIDED and printed < job.lines
        )
        if not (verdict == Verdict.LATE or cut_off or _is_late_too(job, attempt, likely, quick)):
            break
        attempt = _attempt(target, replace(job, patience=patience if cut_off else 1))
    return attempt


def _is_late_too(job: Job, attempt: _Attempt, likely: frozenset[str], quick: bool) -> bool:
    """Whether a log fails by a likely departure, which would explain it but for a late timer."""
    if attempt.judgement.verdict != Verdict.FAIL or attempt.judgement.line is None:
        return False

    log = TargetLog(job.program, tuple(attempt.log), None, _features_in(job.program, job.limits))
    departures, at_leisure = called(likely), replace(log, slack=math.inf)
    return not explain(log, departures, quick) and bool(explain(at_leisure, departures, quick))


def _features_in(program: Program, limits: Limits) -> frozenset[str]:
    return profile_of(program, limits).features


def _attempt(target: Target, job: Job) -> _Attempt:
    outcome = target.run(job)
    if outcome.status != "ok":
        judgement = Judgement(Verdict(outcome.status), outcome.reason, rule=RULES.get(outcome.rule))
        return _Attempt(_kept(outcome.log, job), judgement, outcome.stderr)
    judged = []
    for log in [outcome.log, *outcome.other_logs]:
        judged.append((log, _check(job, log, slack_of(target), outcome.captured)))
        if judged[-1][1].verdict == Verdict.FAIL:
            break
    log, judgement = max(judged, key=lambda each: MILDEST_FIRST.index(each[1].verdict))
    passed = judgement.verdict == Verdict.PASS
    kept = log if passed else _kept(log, job)
    return _Attempt(kept, judgement, outcome.stderr, is_the_other_log=log is not outcome.log)


def _check(job: Job, log: list[str], slack: float | None, captured: bool) -> Judgement:
    judgement = check_log(job.program, tuple(log), slack, job.limits, captured)
    if judgement.verdict == Verdict.UNSUPPORTED:
        # The model ran the program, so it is this log that leads where the model cannot follow.
        return replace(judgement, verdict=Verdict.UNDECIDED)
    return judgement


def _kept(log: list[str], job: Job) -> list[str]:
    """A log, without whatever goes far beyond what the program prints."""
    usual = profile_of(job.program, job.limits).usual
    longest = 2 * max(map(len, usual), default=0)
    room = sum(map(len, usual)) + _CHARACTERS_KEPT
    kept = []
    for entry in log[: len(usual) + _LINES_KEPT]:
        kept.append(excerpt(entry, longest))
        if (room := room - len(kept[-1])) < 0:
            break
    return kept


def _severity(result: Result) -> tuple[bool, int]:
    """An excused failure in one repeat must not hide a new one in another."""
    return standing(result) in ("failed", "undecided"), MILDEST_FIRST.index(result.verdict)


def _under_known_departures(
    target: Target, scenario: Scenario, attempt: _Attempt, settings: Settings
) -> tuple[Departures, str]:
    """The likely departures that explain a log that has not passed; or else why a rejected one is
    undecided after all.

    This looks at the one log, so that what is excused does not depend on what else was run.
    """
    known = settings.known.about(scenario, target)
    is_undecided = attempt.ran and attempt.judgement.verdict == Verdict.UNDECIDED
    is_in_question = is_undecided or is_rejected(attempt.judgement)
    if not is_in_question or known.suspected(scenario.name) == frozenset():
        return (), ""

    def possible(names: Iterable[str]) -> Departures:
        return called(name for name in names if CATALOGUE[name].rule not in target.harness_rules)

    program, line = scenario.program, attempt.judgement.line
    features = _features_in(program, settings.limits)
    log = TargetLog(program, tuple(attempt.log), slack_of(target), features, wrong_line=line)
    as_run = replace(log, way=ways_of(target)[-1 if attempt.is_the_other_log else 0])
    likely = possible(_likely(target, scenario, settings))
    if is_undecided:
        # If one explains it, the log is either right or a known failure.
        quick = attempt.judgement.limit != "seconds"  # Any other is tolerated if it is rare.
        return () if log.passes_under([]) else explain(as_run, likely, quick), ""
    if found := explain(as_run, likely, settings.quick) or explain(log, likely, settings.quick):
        return found, ""
    excused = [CATALOGUE[name] for name in known.excused_departures(settings.strict)]
    doubt = doubt_under(log, excused, settings.quick) if settings.doubts else ""
    return (), "" if doubt and explain(log, possible(CATALOGUE), quick=True) else doubt


def _result(target: Target, scenario: Scenario, attempt: _Attempt, settings: Settings) -> Result:
    fitting, doubt = _under_known_departures(target, scenario, attempt, settings)
    judgement = Judgement(Verdict.UNDECIDED, doubt) if doubt else attempt.judgement
    passed = judgement.verdict == Verdict.PASS
    result = Result(
        name=scenario.name,
        verdict=judgement.verdict.value,
        log=attempt.log,
        reason=excerpt(reason_alone(judgement)),
        title=scenario.title,
        script=scenario.source,
        page=bool(scenario.page),
        files=scenario.files,
        html=scenario.html,
        clicks=scenario.clicks,
        spec=scenario.spec,
        line=judgement.line,
        expected=judgement.expected,
        nearest=judgement.nearest,
        rule=describe_rule(judgement.rule) if judgement.rule else None,
        known_departures=[each.name for each in fitting],
        without_clean_up=attempt.is_the_other_log and "helped" in ways_of(target),
        stderr="" if passed else attempt.stderr,
    )
    if judgement.limit == "seconds":  # A faster machine may have answered.
        result.unsettled = "clock"
    elif judgement.verdict == Verdict.UNDECIDED and attempt.ran:
        result.unsettled = "log"
    result.known = settings.known.about(scenario, target).excuse(result, settings.strict)
    return result
