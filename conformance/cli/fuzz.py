"""`loopspec fuzz`."""

import math
import secrets
import time
from dataclasses import replace
from pathlib import Path

import click

from conformance.cli import causes, fuzz_outcome, options, terminal
from conformance.cli.text import printable
from conformance.files.inputs import claimed
from conformance.generate.fuzz.campaign import Campaign
from conformance.generate.fuzz.database import Database
from conformance.generate.fuzz.fuzzer import FuzzPlan
from conformance.generate.fuzz.programs import (
    DEFAULT_PROGRAMS,
    AllPrograms,
    ProgramSource,
    RandomPrograms,
)
from conformance.scenario import Scenario
from conformance.suite import known, pool, runner
from conformance.suite.judge import Settings
from conformance.suite.known import KnownFailures
from conformance.targets import registry
from spec_model.limits import Limits
from spec_model.program import HostName, Program

DEFAULT_SECONDS = 35
"""Without --programs, when a run that has failed stops looking for more faults."""


@click.command("fuzz")
@click.argument("target")
@click.option(
    "--programs",
    type=click.IntRange(min=1, max=10**12),
    metavar="N",
    help="Run N programs.  [default: {virtual}, or {real} on a real clock]".format(
        **DEFAULT_PROGRAMS
    ),
)
@click.option(
    "--seed", type=int, metavar="N", help="Run the same programs as an earlier run, and no others."
)
@click.option(
    "--pages",
    is_flag=True,
    help="Draw only pages, with their scripts, modules and workers.  [default: one in five]",
)
@click.option(
    "--exhaustive",
    type=click.IntRange(min=1),
    metavar="SIZE",
    help="Draw nothing: run every program of up to SIZE basic operations.",
)
@click.option(
    "--rerun",
    type=click.IntRange(min=1, max=10**12),
    metavar="N",
    help="Show program N alone with both logs, and write no report unless --out is given.",
)
@options.host
@options.known_failures
@options.no_known_failures
@options.strict
@options.jobs
@options.shard
@options.timeout
@options.out
@terminal.verbose
@terminal.as_json
@options.limits
def command(
    target: str,
    programs: int | None,
    seed: int | None,
    pages: bool,
    exhaustive: int | None,
    rerun: int | None,
    host: HostName | None,
    known_failures: Path | None,
    no_known_failures: bool,
    strict: bool,
    jobs: int,
    shard: tuple[int, int],
    timeout: float,
    out: Path,
    verbose: bool,
    limits: Limits,
) -> None:
    """Find TARGET's faults with generated programs.

    Each fault is shrunk to a few lines, saved as a scenario in DIR/found, and tried first by the
    next run that has no --seed.
    """
    if exhaustive and programs:
        raise click.UsageError("--exhaustive decides how many programs run: leave out --programs.")
    if exhaustive and pages:
        raise click.UsageError("--exhaustive runs only scripts: leave out --pages.")
    if rerun and seed is None and not exhaustive:
        raise click.UsageError("--rerun needs the --seed or the --exhaustive of the run.")
    excused = KnownFailures()
    if known_failures or not no_known_failures:
        excused = _excused(target, known_failures)
    replays = seed is None and not exhaustive
    source: ProgramSource
    if exhaustive:
        source = AllPrograms(exhaustive)
    else:
        seed = secrets.randbelow(10**6) if seed is None else seed
        source = RandomPrograms(seed, programs or rerun, pages)
    settings = Settings(excused, strict, timeout=timeout, limits=limits)
    deadline = math.inf if programs or exhaustive else time.time() + DEFAULT_SECONDS
    only = rerun - 1 if rerun else None
    plan = FuzzPlan(source, settings, host, shard, deadline, only)
    campaign = Campaign(target, plan)
    flags = options.rerun_flags(known_failures, no_known_failures, strict, timeout, limits)

    reports_to = terminal.out_of_rerun(out) if rerun else out
    if reports_to:
        click.get_current_context().with_resource(claimed(reports_to))
    database = Database(out, campaign.run.target)
    if replays:
        campaign.plan = replace(plan, remembered=database.programs())
    if not exhaustive:
        click.echo(printable(f"Fuzzing {campaign.run.target} with seed {seed}"), err=True)
    try:
        _carry_out(campaign, jobs)
    except KeyboardInterrupt:
        campaign.run.interrupted = True
        if not campaign.standings:
            raise
    except Exception:
        campaign.run.interrupted = True
        if campaign.standings:
            _finish(campaign, database, reports_to, flags, verbose)
        raise
    _finish(campaign, database, reports_to, flags, verbose)
    terminal.conclude([campaign.run])


def _excused(text: str, given: Path | None) -> KnownFailures:
    target = registry.resolve(text)
    excused = known.for_target(text, target, given).without_scenarios()
    # A file that the user names counts in full, even if it is a shipped one.
    if given:
        return replace(excused, path=None)
    return excused.about(Scenario.of(Program("")), target)


def _carry_out(campaign: Campaign, jobs: int) -> None:
    with terminal.progress() as bars:
        bar = bars.add_task(printable(campaign.run.target), total=None)

        def update() -> None:
            failed = campaign.standings["failed"]
            text = printable(campaign.run.target) + (f": {failed:,} failed" if failed else "")
            done = campaign.standings.total()
            bars.update(bar, description=text, completed=done, total=campaign.total)

        campaign.carry_out(jobs, update)


def _finish(
    campaign: Campaign, database: Database, out: Path | None, flags: list[str], verbose: bool
) -> None:
    run, files = campaign.run, []
    with pool.undisturbed():
        findings = fuzz_outcome.complete_run(campaign, out or Path(), flags)
    try:  # What was found is shown even if it cannot be written.
        if out:
            with pool.undisturbed():
                fuzz_outcome.save_findings(run, findings, out)
                files = runner.save([run], out)
                database.update(run.results, findings)
    finally:
        if campaign.plan.only is None:
            causes.show([run], verbose)
            fuzz_outcome.show_extent(campaign, flags)
        else:
            terminal.show_rerun(run)
    if files:
        terminal.show_files(files)
