"""`loopspec test`."""

from collections.abc import Collection, Sequence
from pathlib import Path

import click

from conformance import scenario
from conformance.cli import causes, options, terminal
from conformance.cli.text import printable
from conformance.files.inputs import BadInput, check_writable, claimed
from conformance.suite import known, pool, runner, selection
from conformance.suite.judge import Settings
from conformance.suite.known import KnownFailures
from conformance.targets import registry
from conformance.targets.base import TargetError
from reports.results import TargetRun
from reports.tally import Tally
from spec_model.limits import Limits


@click.command("test")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option(
    "--scenarios",
    "paths",
    type=options.PATH,
    multiple=True,
    metavar="PATH",
    help="Run this scenario, or this folder of them, in place of the shipped suite.",
)
@click.option(
    "-k", "texts", metavar="TEXT", multiple=True, help="Only scenarios with TEXT in their name."
)
@options.host
@options.known_failures
@options.no_known_failures
@click.option(
    "--write-known-failures",
    "write_to",
    type=options.PATH,
    metavar="FILE",
    help="Record this run's failures and passes in FILE, or with several targets in a folder.",
)
@options.strict
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Run each scenario N times, and show which orders were printed.",
)
@options.jobs
@options.shard
@options.timeout
@options.out
@terminal.verbose
@click.option(
    "--rerun",
    is_flag=True,
    help="Show each program with both logs, and write no report unless --out is given.",
)
@terminal.as_json
@options.limits
def command(
    targets: Sequence[str],
    paths: Sequence[Path],
    texts: Sequence[str],
    host: str | None,
    known_failures: Path | None,
    no_known_failures: bool,
    write_to: Path | None,
    strict: bool,
    repeat: int,
    jobs: int,
    shard: tuple[int, int],
    timeout: float,
    out: Path,
    verbose: bool,
    rerun: bool,
    limits: Limits,
) -> None:
    """Run the scenarios on each TARGET, and judge what it prints.

    TARGET is a name from `loopspec targets`, file.py:Class, package.module:Class, or a .toml
    file that describes one. With none, the embedded targets are run.
    """
    targets = list(dict.fromkeys(targets or registry.DEFAULT))
    loaded = selection.gather([scenario.locate(path) for path in paths])
    chosen = selection.choose(loaded, texts, host)[shard[0] - 1 :: shard[1]]
    selection.reject_bad_programs(chosen, limits)
    names = {each.name for each in loaded} | scenario.shipped_names()
    flags = [word for path in paths for word in ("--scenarios", str(path))]
    flags += ["--repeat", str(repeat)] if repeat > 1 else []
    flags += options.rerun_flags(known_failures, no_known_failures, strict, timeout, limits)

    states, destinations = [], []
    for text in targets:
        target = registry.resolve(text)
        excused = KnownFailures()
        if known_failures or not no_known_failures:
            excused = known.for_target(text, target, known_failures)
        if write_to:
            folder = write_to.is_dir() or (len(targets) > 1 and write_to.suffix != ".toml")
            destinations.append(known.file_in(write_to, target) if folder else write_to)
            if destinations[-1].is_file():
                excused = known.load(destinations[-1])
            if destinations[-1].is_file() or not destinations[-1].exists():  # Not for a device.
                check_writable(destinations[-1].resolve().parent)
        settings = Settings(excused, strict, repeat, timeout, limits)
        states.append(runner.prepare(runner.SuitePlan(text, chosen, settings, flags)))
    if len(set(destinations)) < len(destinations):
        raise BadInput("each target needs its own file: give --write-known-failures a folder")
    _tell_apart(states)

    reports_to = terminal.out_of_rerun(out) if rerun else out
    if reports_to:
        click.get_current_context().with_resource(claimed(reports_to))
    _run(states, jobs, reports_to)
    if all(state.error for state in states):
        raise TargetError("\n".join(state.error for state in states))
    runs = [state.run for state in states]
    whole = not (paths or texts or host or shard[1] > 1)
    # A file that cannot be written costs neither the report nor what is shown.
    try:
        with pool.undisturbed():
            try:
                _meet_known_failures(states, destinations, names, paths, whole)
            finally:
                files = runner.save(runs, reports_to) if reports_to else []
    finally:
        _show(runs, verbose, rerun)
    if files:
        terminal.show_files(files)
    for path in filter(Path.exists, destinations):
        terminal.say(printable(f"Known failures: {path}"))
    if errors := [state.error for state in states if state.error]:
        raise TargetError("\n".join(errors))
    terminal.conclude(runs)


def _tell_apart(states: Sequence[runner.Progress]) -> None:
    """Refuse two targets of one name: reports would merge their results."""
    texts: dict[str, str] = {}
    for state in states:
        if (first := texts.setdefault(state.run.target, state.plan.text)) != state.plan.text:
            raise BadInput(
                f"{first} and {state.plan.text} are both called {state.run.target!r}; "
                "give one of them a `name` in its .toml file"
            )


def _run(states: Sequence[runner.Progress], jobs: int, out: Path | None) -> None:
    with terminal.progress() as bars:
        tasks = [bars.add_task(printable(each.run.target), total=each.total) for each in states]

        def advance(index: int) -> None:
            state = states[index]
            bars.update(tasks[index], completed=len(state.run.results), total=state.total)

        try:
            runner.run_all(states, jobs, advance)
        except KeyboardInterrupt:
            if not any(state.run.results for state in states):
                raise
        except Exception:
            if out and any(state.run.results for state in states):
                runner.save([state.run for state in states], out)
            raise


def _show(runs: Sequence[TargetRun], verbose: bool, rerun: bool) -> None:
    if rerun:
        for run in runs:
            terminal.show_rerun(run)
        terminal.show_summary(runs)
    else:
        causes.show(runs, verbose)


def _meet_known_failures(
    states: Sequence[runner.Progress],
    destinations: Sequence[Path],
    names: set[str],
    paths: Sequence[Path],
    whole: bool,
) -> None:
    """Write each target's file, or else find what is out of date in it."""
    for index, state in enumerate(states):
        excused = state.plan.settings.known
        # A single scenario says nothing of which others there are.
        listed = {*excused.failures, *excused.intermittent, *excused.passes}
        beside = listed if any(map(Path.is_file, paths)) else set()
        if state.error or state.run.interrupted:
            continue
        if destinations:
            _record(state, destinations[index], names | beside)
        else:
            _find_stale(state, names | beside, whole)


def _record(state: runner.Progress, path: Path, names: Collection[str]) -> None:
    settings, run = state.plan.settings, state.run
    # Read again, since another shard may have added to the file during this run.
    current = known.load(path) if path.is_file() else settings.known
    updated = current.updated(run, names, settings.strict)
    known.save(updated, path)
    for result in run.results:
        result.known = updated.excuse(result, settings.strict)


def _find_stale(state: runner.Progress, names: Collection[str], whole: bool) -> None:
    excused, run = state.plan.settings.known, state.run
    scenarios = {each.name: each for each in state.plan.scenarios}
    covered = [each for each in run.results if excused.covers(scenarios[each.name])]
    run.problems += excused.stale(covered, names) + excused.lost(
        covered, state.traits.clock, run.left_out
    )
    if whole:
        run.problems += excused.stale_departures(run.results, scenarios, state.traits.slack)
    outdated = run.problems or Tally.of(run.results).unexpected
    if outdated and excused.version and excused.version != run.version:
        run.problems.append(
            f"{excused.path} was written for version {excused.version}. "
            "Record this version's failures with --write-known-failures FILE."
        )
