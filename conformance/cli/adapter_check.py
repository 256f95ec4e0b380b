"""Tells a mistake in the code that connects a target from a fault in its event loop.

An adapter's probe asks only which lines are printed, never in what order. So a loop can be as
wrong as it likes about order and still pass them all.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import Field

from conformance.cli.text import one_line
from conformance.files import toml_files
from conformance.suite.judge import Settings, features_of, job_for, judge, profile_of
from conformance.targets.base import Outcome, Target
from reports.text import lines_of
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
    clock: Literal["real", "virtual"] | None = None


class _Probes(toml_files.Table):
    probe: list[_Probe]
    features: dict[str, str]
    """For each feature that can be looked for, an expression that is true if it is there."""


@dataclass(frozen=True)
class ProbeResult:
    kind: Literal["ok", "adapter", "conformance"]
    title: str
    details: list[str] = field(default_factory=list)


def examine(target: Target, timeout: float) -> list[ProbeResult]:
    """Run the probes that suit a started target. If the first fails, the rest would say nothing."""
    settings = Settings(timeout=timeout)
    file = toml_files.read(_PROBES, _Probes)
    findings: list[ProbeResult] = []
    for probe in file.probe:
        if probe.clock in (None, target.clock) and (finding := _try(target, probe, settings)):
            findings.append(finding)
        if findings and findings[0].kind != "ok":
            return findings
    if not findings:
        return [ProbeResult("adapter", file.probe[0].title, ["The target declined every program."])]
    tried = [_try(target, probe, settings) for probe in _feature_probes(target, file.features)]
    absent = [finding for finding in tried if finding and finding.kind != "ok"]
    return findings + (absent or [ProbeResult("ok", "The declared features are there")])


def _feature_probes(target: Target, tests: dict[str, str]) -> list[_Probe]:
    return [
        _Probe(
            title=f"The declared feature {name} is there",
            script=f'console.log({tests[name]} ? "there" : "missing");',
            hint=f"Provide it, or take {name!r} out of the target's features.",
        )
        for name in sorted(target.features & tests.keys())
    ]


def _try(target: Target, probe: _Probe, settings: Settings) -> ProbeResult | None:
    host: Literal["html", "node"] = "html" if "html" in target.hosts else "node"
    program = Program(probe.script, probe.html, tuple(probe.clicks), host=host)
    profile = profile_of(program, settings.limits)
    if profile.verdict or profile.features - features_of(target):
        return None
    if probe.order:
        result = judge(target, program, settings)
        if result.verdict in ("unsupported", "undecided"):
            return None
        if result.verdict == "pass":
            return ProbeResult("ok", probe.title)
        causes = [f"{each.name}: {each.text}" for each in result.diagnosis]
        return ProbeResult("conformance", probe.title, [result.reason, *causes])
    for _ in range(1 + probe.twice):
        outcome = target.run(job_for(program, profile, settings, patience=4))
        if outcome.status == "unsupported":
            return None
        if outcome.status == "fail" and outcome.rule:
            return ProbeResult("conformance", probe.title, [outcome.reason])
        logs = [lines_of(log) for log in (outcome.log, *outcome.other_logs)]
        if outcome.status != "ok" or all(sorted(log) != sorted(profile.usual) for log in logs):
            return ProbeResult("adapter", probe.title, _details(outcome, profile.usual, probe.hint))
    return ProbeResult("ok", probe.title)


def _details(outcome: Outcome, wanted: list[str], hint: str) -> list[str]:
    if outcome.status == "ok":
        seen = [f"wanted   {one_line(wanted)}", f"printed  {one_line(lines_of(outcome.log))}", hint]
    else:
        seen = [f"{outcome.status}: {outcome.reason}", hint * (outcome.status == "timeout")]
    stderr = [f"stderr   {line[:200]}" for line in outcome.stderr.strip().splitlines()[-8:]]
    return [line for line in seen if line] + stderr
