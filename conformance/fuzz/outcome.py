"""What a run leaves behind: scenarios, a result for each, and the story in the terminal."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from conformance import terminal
from conformance.fuzz.campaign import Campaign
from conformance.fuzz.findings import FOLDER, Cause, Finding, is_excused
from conformance.fuzz.supply import Exhaustive
from conformance.generate.tree import render
from conformance.terminal import say
from conformance.text import printable, rows
from reports.results import Result, Run
from reports.text import count

Saved = dict[Path, tuple[Finding, Result]]


def command_line(campaign: Campaign, flags: Sequence[str], programs: int | None = None) -> str:
    """The command that runs the same programs, or the first `programs` of them."""
    plan, supply = campaign.plan, campaign.plan.supply
    words = ["loopspec", "fuzz", campaign.text, *flags]
    if isinstance(supply, Exhaustive):
        words += ["--exhaustive", str(supply.size)]
    else:
        words += ["--seed", str(supply.seed), "--programs", str(programs or supply.programs)]
    words += ["--host", plan.host] if plan.host else []
    words += ["--shard", "{}/{}".format(*plan.shard)] if plan.shard[1] > 1 else []
    return shlex.join(words)


def save_findings(campaign: Campaign, out: Path, flags: Sequence[str]) -> Saved:
    saved = {}
    origin = f"Found in {campaign.run.target} {campaign.run.version}".strip() + "."
    for finding in campaign.findings():
        path = finding.save(out, origin)
        rerun = ["loopspec", "test", campaign.text, "--scenarios", str(path), *flags]
        names = {"name": f"{FOLDER}/{finding.name}", "rerun": shlex.join(rerun)}
        saved[path] = finding, finding.result.model_copy(update=names)
    return saved


def complete_run(campaign: Campaign, saved: Saved, flags: Sequence[str]) -> Run:
    run = campaign.run
    run.seed = None if isinstance(supply := campaign.plan.supply, Exhaustive) else supply.seed
    run.results = [result for _, result in saved.values()]
    for number, result in sorted(campaign.listed.items()):
        if result.verdict != "pass":
            result.rerun = command_line(campaign, flags, number + 1)
        run.results.append(result)
    run.unlisted = dict(campaign.unlisted)
    return run


def _heading(cause: Cause) -> str:
    return f"breaks the rule {cause.name}" if cause.kind == "rule" else cause.name


def _show_example(path: Path, finding: Finding, result: Result) -> None:
    program = render(finding.tree)
    say(indent(program.script, "    "))
    setting = [
        ("html", program.html),
        ("clicks", " ".join(program.clicks)),
        ("saved as", str(path)),
    ]
    say("\n".join(rows(setting)) + "\n")
    terminal.show_failure(result)


def _show_faults(campaign: Campaign, saved: Saved) -> int:
    faults = list(dict.fromkeys(finding.cause for finding, _ in saved.values()))
    for number, cause in enumerate(faults, 1):
        alike = count(max(1, campaign.by_cause[cause]), "program")
        say(f"\nFault {number}: {_heading(cause)} ({alike})\n", "bold")
        for path, (finding, result) in saved.items():
            if finding.cause == cause:
                _show_example(path, finding, result)
    return len(faults)


def _show_searched_past(campaign: Campaign) -> None:
    settings = campaign.plan.settings
    past = [each for each in campaign.by_cause.most_common() if is_excused(each[0], settings)]
    if past:
        say("\nKnown departures, searched past", "bold")
    for cause, programs in past:
        listed = cause.name in settings.known.tolerated
        why = "known failure" if listed else "all three browsers share it; --strict fails on it"
        say(f"  {cause.name}: {count(programs, 'program')} ({why})")


def show(campaign: Campaign, saved: Saved, flags: Sequence[str]) -> None:
    run, done = campaign.run, campaign.standings.total()
    faults = _show_faults(campaign, saved)
    _show_searched_past(campaign)
    terminal.show_unjudged(run)
    terminal.show_rules(run)

    supply, seconds = campaign.plan.supply, run.ended - run.started
    line = f"\nRan {count(done, 'program')} on {run.target} {run.version}".rstrip()
    line += f" in {seconds:.1f} s"
    if done < (campaign.total or 0):
        why = "interrupted" if run.interrupted else "out of time; --programs has no time limit"
        line += f", of {campaign.total:,} ({why})"
    elif isinstance(supply, Exhaustive):
        which = "this shard of all" if campaign.plan.shard[1] > 1 else "every one"
        line += f": {which} of up to {count(supply.size, 'operation')}"
    say(f"{line}, and found {count(faults, 'fault')}.")
    say(printable(f"Repeat:  {command_line(campaign, flags)}"))
