"""What a run leaves behind: scenarios, a result for each, and the command that repeats it."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from conformance.cli.terminal import say
from conformance.cli.text import printable
from conformance.generate.fuzz.campaign import Campaign
from conformance.generate.fuzz.database import REMEMBERED
from conformance.generate.fuzz.findings import FOLDER, Finding
from conformance.generate.fuzz.programs import AllPrograms
from reports.results import TargetRun
from reports.text import count


def command_line(campaign: Campaign, flags: Sequence[str], only: int | None = None) -> str:
    """The command that runs the same programs, or `only` the one of this number, from 1."""
    plan, source = campaign.plan, campaign.plan.source
    words = ["loopspec", "fuzz", campaign.text, *flags]
    if isinstance(source, AllPrograms):
        words += ["--exhaustive", str(source.size)]
    else:
        words += ["--seed", str(source.seed), *["--pages"] * source.only_pages]
        words += ["--programs", str(source.programs)] if source.programs and not only else []
    words += ["--host", plan.host] if plan.host else []
    if only:
        return shlex.join([*words, "--rerun", str(only)])
    words += ["--shard", "{}/{}".format(*plan.shard)] if plan.shard[1] > 1 else []
    return shlex.join(words)


def complete_run(campaign: Campaign, out: Path, flags: Sequence[str]) -> list[Finding]:
    """Fill in the campaign's run. Returns the findings, whose results are the first in it."""

    def rerun(name: str) -> str:
        path = str(_place(out, name))
        return shlex.join(
            ["loopspec", "test", campaign.text, "--scenarios", path, *flags, "--rerun"]
        )

    findings, results = campaign.outcome()
    for each in findings:
        each.result.name, each.result.rerun = f"{FOLDER}/{each.name}", rerun(each.name)
        each.result.origin = "shrunk"
    for number, result in results.items():
        result.origin = "generated"
        if result.name.startswith(REMEMBERED):
            result.rerun = rerun(result.name.removeprefix(REMEMBERED))
        elif result.verdict != "pass":
            result.rerun = command_line(campaign, flags, number + 1)
    campaign.add_repros(findings, results)
    run = campaign.run
    run.seed = None if isinstance(source := campaign.plan.source, AllPrograms) else source.seed
    run.results = [*(each.result for each in findings), *results.values()]
    run.unlisted = dict(+campaign.unlisted)
    run.notes = campaign.plan.settings.known.notes
    return findings


def _place(out: Path, name: str) -> Path:
    return out / FOLDER / f"{name}.toml"


def save_findings(run: TargetRun, findings: Sequence[Finding], out: Path) -> None:
    for each in findings:
        each.save(_place(out, each.name), f"Found in {run.target} {run.version}".strip() + ".")


def show_extent(campaign: Campaign, flags: Sequence[str]) -> None:
    run, done, source = campaign.run, campaign.standings.total(), campaign.plan.source
    line = f"Ran {count(done, 'program')}"
    line += "" if run.seed is None else f" with seed {run.seed}"
    line += f" in {run.ended - run.started:.1f} s"
    if done < (campaign.total or 0):
        why = "interrupted" if run.interrupted else "it had failed, and --programs was not given"
        line += f", of {campaign.total:,} ({why})"
    elif isinstance(source, AllPrograms):
        which = "this shard of all" if campaign.plan.shard[1] > 1 else "every one"
        line += f": {which} of up to {count(source.size, 'operation')}"
    if old := sum(result.name.startswith(REMEMBERED) for result in run.results):
        line += f"; {old:,} of them had failed in an earlier run"
    say(f"{line}.")
    say(printable(f"Repeat:  {command_line(campaign, flags)}"))
