"""Tells a mistake in the code that connects a target from a fault in its event loop.

An adapter's probe asks only which lines are printed, never in what order. So a loop can be as
wrong as it likes about order and still pass them all.
"""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from conformance.cli.text import one_line
from conformance.files import toml_files
from conformance.suite.inquiry import judge_and_diagnose
from conformance.suite.judge import Settings, job_for, lacking, profile_of
from conformance.targets.base import Outcome, Target
from reports.text import lines_of
from spec_model.features import TIMERS, with_parts
from spec_model.program import Program

_PROBES = Path(__file__).with_name("adapter_probes.toml")


class _Probe(toml_files.Table):
    title: str
    script: str
    hint: str = ""
    html: str = ""
    clicks: list[str] = Field(default=[])
    twice: bool = False
    """Run it twice, to see whether anything is left over from the first time."""
    order: bool = False
    """Judge the order too. A wrong one is the implementation's fault."""
    syntax: bool = False
    """It tells a target that reads JavaScript from one that reads only basic syntax."""
    declared: bool = False
    """It is the least that a declared feature promises, so the target may not decline it."""
    clock: Literal["real", "virtual"] | None = None


class _Probes(toml_files.Table):
    probe: list[_Probe]
    basic_features: dict[str, str]
    """For each feature that basic syntax has, the smallest program that uses it."""
    features: dict[str, str]
    """For each other feature that can be looked for, an expression that is true if it is there."""


@dataclass(frozen=True)
class ProbeResult:
    kind: Literal["ok", "adapter", "conformance", "syntax", "declined"]
    """`syntax`: the target misread ordinary JavaScript. `declined`: it refused to run that."""
    title: str
    details: list[str] = field(default_factory=list)
    script: str = ""


def examine(target: Target, timeout: float) -> list[ProbeResult]:
    """Run the probes that suit a started target. If the first fails, the rest would say nothing.

    A target that cannot read ordinary JavaScript is taken for a basic one from there on.
    """
    settings = Settings(timeout=timeout)
    file = toml_files.read(_PROBES, _Probes)
    findings: list[ProbeResult] = []
    for probe in file.probe:
        if probe.clock in (None, target.clock) and (finding := _try(target, probe, settings)):
            findings.append(finding)
            if probe.syntax and finding.kind != "ok":
                target.syntax = "basic"
        if not findings:
            return [ProbeResult("adapter", probe.title, ["The target declined it."], probe.script)]
        if findings[0].kind != "ok":
            return findings
    tried = [_try(target, probe, settings) for probe in _feature_probes(target, file)]
    absent = [finding for finding in tried if finding and finding.kind != "ok"]
    return findings + (absent or [ProbeResult("ok", "The declared features are there")])


def _feature_probes(target: Target, file: _Probes) -> list[_Probe]:
    scripts = file.basic_features | {
        name: f'console.log({test} ? "there" : "missing");' for name, test in file.features.items()
    }
    return [
        _Probe(
            title=f"The declared feature {name} is there",
            script=scripts[name],
            hint=_how_to_drop(name, target),
            declared=name in file.basic_features,
        )
        for name in sorted(with_parts(target.features) & scripts.keys())
    ]


def _how_to_drop(name: str, target: Target) -> str:
    if name in TIMERS and "timers" in target.features:
        parts = ", ".join(sorted(TIMERS - {name}))
        return f"Provide it, or in place of 'timers' declare the parts that it has: {parts}."
    return f"Provide it, or take {name!r} out of the target's features."


def _try(target: Target, probe: _Probe, settings: Settings) -> ProbeResult | None:
    host: Literal["html", "node"] = "html" if "html" in target.hosts else "node"
    program = Program(probe.script, probe.html, tuple(probe.clicks), host=host)
    profile = profile_of(program, settings.limits)
    if profile.verdict or lacking(target, profile) or target.cannot_read(program):
        return None
    found = partial(ProbeResult, title=probe.title, script=probe.script)
    if probe.order:
        result = judge_and_diagnose(target, program, settings)
        if result.verdict in ("unsupported", "undecided"):
            return None
        if result.verdict == "pass":
            return found("ok")
        causes = [f"{each.name}: {each.text}" for each in result.diagnosis]
        printed = f"printed  {one_line(lines_of(result.log))}"
        return found("conformance", details=[printed, result.reason, *causes])
    for _ in range(1 + probe.twice):
        outcome = target.run(job_for(target, program, profile, settings, patience=4))
        if outcome.status == "unsupported" and not probe.declared:
            return found("declined", details=[outcome.reason]) if probe.syntax else None
        if outcome.status == "fail" and outcome.rule:
            return found("conformance", details=[outcome.reason])
        logs = [lines_of(log) for log in (outcome.log, *outcome.other_logs)]
        if outcome.status != "ok" or all(sorted(log) != sorted(profile.usual) for log in logs):
            details = _details(outcome, profile.usual, probe)
            return found("syntax" if probe.syntax else "adapter", details=details)
    return found("ok")


def _details(outcome: Outcome, wanted: list[str], probe: _Probe) -> list[str]:
    if outcome.status == "ok":
        seen = [f"wanted   {one_line(wanted)}", f"printed  {one_line(lines_of(outcome.log))}"]
    else:
        seen = [f"{outcome.status}: {outcome.reason}"]
    if probe.hint and (probe.declared or outcome.status in ("ok", "timeout")):
        seen.append(probe.hint)
    return seen + [f"stderr   {line[:200]}" for line in outcome.stderr.strip().splitlines()[-8:]]
