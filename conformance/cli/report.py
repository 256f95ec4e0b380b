"""`loopspec report`: every report, from saved results alone."""

from collections.abc import Callable, Iterable
from pathlib import Path

import click

from conformance.cli import terminal
from conformance.cli.options import PATH, Command, Exit
from conformance.cli.text import printable
from conformance.files.inputs import BadInput, claimed, unwritable
from reports import bundle, storage
from reports.compare import Comparison, compare
from reports.merge import merge
from reports.outcome import Outcome
from reports.results import Results
from reports.tally import labels, warnings

LISTED = 50
"""The most changes that are printed. The HTML report has them all."""


def result_file(path: Path) -> Path:
    """The --out folder of a run stands for its result file."""
    return path / bundle.RESULT_FILE if path.is_dir() else path


def read_results(paths: Iterable[Path]) -> Results:
    try:
        return merge(storage.load(result_file(path)) for path in paths)
    except storage.BadResults as error:
        raise BadInput(str(error)) from None


def out_option(name: str) -> Callable[[Command], Command]:
    """By default a folder inside that of `test`, so that the last run's files stay as they are."""
    return click.option(
        "--out",
        type=click.Path(path_type=Path, file_okay=False),
        default=f"loopspec-out/{name}",
        show_default=True,
        metavar="DIR",
        help=f"Where the {name} goes.",
    )


@click.command("report")
@click.argument("paths", metavar="RESULTS...", type=PATH, nargs=-1, required=True)
@click.option(
    "--against",
    type=PATH,
    metavar="OLD",
    help="Show what broke and what was fixed since this result file. Exit 1 on a regression.",
)
@out_option("report")
@terminal.as_json
@click.pass_context
def command(ctx: click.Context, paths: tuple[Path, ...], against: Path | None, out: Path) -> None:
    """Merge result files and write their reports.

    RESULTS are files that `test` or `fuzz` wrote, or the folders that hold them. The reports are
    HTML, JUnit XML, wptreport JSON, Markdown and badges.
    """
    results = read_results(paths)
    comparison = compare(read_results([against]), results, str(against)) if against else None
    inputs = [result_file(path).resolve() for path in (*paths, against) if path]
    ctx.with_resource(claimed(out))
    try:
        written = bundle.write_reports(results, out, comparison)
        if (out / bundle.RESULT_FILE).resolve() not in inputs:
            written.append(bundle.write_results(results, out))
    except OSError as error:
        raise unwritable(error, out) from None

    lines = _totals(comparison.charged(results) if comparison else results)
    for line in lines + (_changes(comparison) if comparison else []):
        terminal.say(printable(line))
    places = dict.fromkeys(path.relative_to(out).parts[0] for path in written[1:])
    terminal.say(f"\nReport: {printable(str(written[0]))}\nBeside it: {', '.join(places)}")
    terminal.show_json(results.runs)
    if comparison and comparison.regressions:
        ctx.exit(Exit.FAILED)
    if comparison and comparison.gaps:
        for target, why in comparison.gaps:
            click.echo(printable(f"{target}: {why}" if target else why), err=True)
        ctx.exit(Exit.NO_ANSWER)


def _totals(results: Results) -> list[str]:
    lines = []
    for label, run in zip(labels(results.runs), results.runs, strict=True):
        remarks = [f"  {text}" for text in warnings(run) + run.notes]
        lines += [f"{label}: {Outcome.of(run).counts}", *remarks]
    return lines


def _changes(comparison: Comparison) -> list[str]:
    lines = ["", f"Against the old run: {comparison.headline}"]
    lines.append(f"  The old run is {comparison.old_run}.")
    for change in comparison.changes[:LISTED]:
        lines.append(
            f"  {change.kind}: {change.name} on {change.target} ({change.before} -> {change.after})"
        )
    if len(comparison.changes) > LISTED:
        lines.append(f"  and {len(comparison.changes) - LISTED:,} more")
    return lines
