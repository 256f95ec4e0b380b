"""What a run leaves behind: scenarios, a result for each, and the story in the terminal."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from conformance.cli import terminal
from conformance.cli.terminal import say
from conformance.cli.text import printable
from conformance.generate.fuzz.campaign import Campaign
from conformance.generate.fuzz.findings import FOLDER, Cause, Finding, is_excused
from conformance.generate.fuzz.programs import AllPrograms
from reports.results import Result, TargetRun
from reports.tally import Tally, standing
from reports.text import count

Saved = dict[Path, tuple[Finding, Result]]


def command_line(campaign: Campaign, flags: Sequence[str], only: int | None = None) -> str:
    """The command that runs the same programs, or `only` the one of this number, from 1."""
    plan, source = campaign.plan, campaign.plan.source
    words = ["loopspec", "fuzz", campaign.text, *flags]
    if isinstance(source, AllPrograms):
        words += ["--exhaustive", str(source.size)]
    else:
        words += ["--seed", str(source.seed)]
        words += ["--programs", str(source.programs)] if source.programs and not only else []
    words += ["--host", plan.host] if plan.host else []
    if only:
        return shlex.join([*words, "--rerun", str(only)])
    words += ["--shard", "{}/{}".format(*plan.shard)] if plan.shard[1] > 1 else []
    return shlex.join(words)


def place_findings(campaign: Campaign, out: Path, flags: Sequence[str]) -> Saved:
    """The file that each finding is to have, and its result."""
    saved = {}
    for finding in campaign.findings():
        path = out / FOLDER / f"{finding.name}.toml"
        rerun = ["loopspec", "test", campaign.text, "--scenarios", str(path), *flags, "--rerun"]
        names = {"name": f"{FOLDER}/{finding.name}", "rerun": shlex.join(rerun)}
        saved[path] = finding, finding.result.model_copy(update=names)
    return saved


def save_findings(run: TargetRun, saved: Saved) -> None:
    for path, (finding, _) in saved.items():
        finding.save(path, f"Found in {run.target} {run.version}".strip() + ".")


def complete_run(campaign: Campaign, saved: Saved, flags: Sequence[str]) -> TargetRun:
    campaign.excuse_the_rare()
    run = campaign.run
    run.seed = None if isinstance(source := campaign.plan.source, AllPrograms) else source.seed
    run.results = [result for _, result in saved.values()]
    for number, result in sorted(campaign.listed.items()):
        if result.verdict != "pass":
            result.rerun = command_line(campaign, flags, number + 1)
        run.results.append(result)
    run.unlisted = dict(+campaign.unlisted)
    run.notes = campaign.plan.settings.known.notes
    return run


def _heading(cause: Cause) -> str:
    return f"breaks the rule {cause.name}" if cause.kind == "rule" else cause.name


def _show_faults(campaign: Campaign, saved: Saved) -> int:
    faults = list(dict.fromkeys(finding.cause for finding, _ in saved.values()))
    for number, cause in enumerate(faults, 1):
        alike = count(max(1, campaign.by_cause[cause]), "program")
        say(f"\nFault {number}: {_heading(cause)} ({alike})\n", "bold")
        for path, (finding, result) in saved.items():
            if finding.cause == cause:
                terminal.show_program(result, ("saved as", str(path)))
                terminal.show_failure(result)
    return len(faults)


def _show_undecided(run: TargetRun) -> None:
    if undecided := [result for result in run.results if standing(result) == "undecided"]:
        number = count(Tally.of_runs(run).undecided, "program")
        say(f"\nUndecided, and so possibly wrong ({number}). The shortest:\n", "bold")
        shortest = min(undecided, key=lambda result: len(result.script))
        terminal.show_program(shortest)
        terminal.show_failure(shortest)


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
    _show_undecided(run)
    _show_searched_past(campaign)
    terminal.show_unjudged(run)
    terminal.show_rules(run)
    terminal.show_remarks(run)

    source, seconds = campaign.plan.source, run.ended - run.started
    line = f"\nRan {count(done, 'program')} on {run.target} {run.version}".rstrip()
    line += f" in {seconds:.1f} s"
    if done < (campaign.total or 0):
        why = "interrupted" if run.interrupted else "it had failed, and --programs was not given"
        line += f", of {campaign.total:,} ({why})"
    elif isinstance(source, AllPrograms):
        which = "this shard of all" if campaign.plan.shard[1] > 1 else "every one"
        line += f": {which} of up to {count(source.size, 'operation')}"
    say(f"{line}, and found {count(faults, 'fault')}.")
    say(printable(f"Repeat:  {command_line(campaign, flags)}"))
