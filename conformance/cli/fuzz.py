"""`loopspec fuzz`."""

import math
import secrets
import time
from dataclasses import replace
from pathlib import Path

import click

from conformance import known, pool, runner, terminal
from conformance.cli import options
from conformance.fuzz import outcome
from conformance.fuzz.campaign import Campaign
from conformance.fuzz.search import Plan
from conformance.fuzz.supply import Exhaustive, Random, Supply
from conformance.inputs import bad_file
from conformance.judge import Settings
from conformance.known import KnownFailures
from conformance.scenario import Scenario
from conformance.targets import registry
from conformance.text import printable
from spec_model.limits import Limits
from spec_model.program import HostName, Program

DEFAULT_PROGRAMS = 500
DEFAULT_SECONDS = 35


@click.command("fuzz")
@click.argument("target")
@click.option(
    "--programs",
    type=click.IntRange(min=1, max=10**12),
    metavar="N",
    help=f"Run N programs.  [default: {DEFAULT_PROGRAMS}, or as many as {DEFAULT_SECONDS} s allow]",
)
@click.option("--seed", type=int, metavar="N", help="Draw the same programs as an earlier run.")
@click.option(
    "--exhaustive",
    type=click.IntRange(min=1),
    metavar="SIZE",
    help="Draw nothing: run every program of up to SIZE basic operations.",
)
@options.host
@options.known_failures
@options.no_known_failures
@options.strict
@options.jobs
@options.shard
@options.timeout
@options.out
@terminal.as_json
@options.limits
def command(
    target: str,
    programs: int | None,
    seed: int | None,
    exhaustive: int | None,
    host: HostName | None,
    known_failures: Path | None,
    no_known_failures: bool,
    strict: bool,
    jobs: int,
    shard: tuple[int, int],
    timeout: float,
    out: Path,
    limits: Limits,
) -> None:
    """Find TARGET's faults with generated programs.

    Each fault is shrunk to a few lines, and saved as a scenario in DIR/found.
    """
    if exhaustive and programs:
        raise click.UsageError("--exhaustive decides how many programs run: leave out --programs.")
    excused = KnownFailures()
    if known_failures or not no_known_failures:
        excused = _excused(target, known_failures)
    supply: Supply
    if exhaustive:
        supply = Exhaustive(exhaustive)
    else:
        seed = secrets.randbelow(10**6) if seed is None else seed
        supply = Random(seed, programs or DEFAULT_PROGRAMS)
    settings = Settings(excused, strict, timeout=timeout, limits=limits)
    deadline = math.inf if programs or exhaustive else time.time() + DEFAULT_SECONDS
    campaign = Campaign(target, Plan(supply, settings, host, shard, deadline))
    flags = options.rerun_flags(known_failures, no_known_failures, strict, timeout, limits)

    try:  # Now, and not after hours of work.
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise bad_file(out, f"cannot be written: {error.strerror}") from None
    if not exhaustive:
        terminal.say(printable(f"Fuzzing {campaign.run.target} with seed {seed}"))
    try:
        _carry_out(campaign, jobs)
    except KeyboardInterrupt:
        campaign.run.interrupted = True
        if not (campaign.standings or campaign.findings()):
            raise
    except Exception:
        campaign.run.interrupted = True
        if campaign.standings:
            _finish(campaign, out, flags)
        raise
    _finish(campaign, out, flags)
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


def _finish(campaign: Campaign, out: Path, flags: list[str]) -> None:
    with pool.undisturbed():
        saved = outcome.save_findings(campaign, out, flags)
        files = runner.save([outcome.complete_run(campaign, saved, flags)], out)
    outcome.show(campaign, saved, flags)
    terminal.show_files(files)
