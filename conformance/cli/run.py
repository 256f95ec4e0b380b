"""`loopspec run`."""

import time
from collections.abc import Iterator, Sequence

import click

from conformance.cli import options
from conformance.cli.options import Exit
from conformance.cli.subject import Subject, subject
from conformance.cli.text import cause_rows, in_full, one_line, printable, rows
from conformance.suite import runner
from conformance.suite.judge import Settings, profile_of
from conformance.suite.observe import look_ahead, observe
from conformance.targets import registry
from conformance.targets.base import TargetError
from reports import storage
from reports.results import Result, Results, TargetRun
from reports.tally import standing
from reports.text import count, lines_of
from spec_model.limits import Limits

_LINES_SHOWN = 200
_NO_FILE_SERVER = (
    "A missing script gets a 404, but a fetch of a missing file an empty 200. For another answer, "
    "use --response, or a scenario's [responses]."
)


@click.command("run")
@subject
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Run FILE N times on each target, and show each log that was printed.",
)
@click.option(
    "--wait",
    type=options.SECONDS,
    default=5,
    show_default=True,
    metavar="SECONDS",
    help="How long to watch a program whose end the model does not know.",
)
@options.timeout
@options.as_json
@options.limits
def command(
    subject: Subject,
    targets: Sequence[str],
    repeat: int,
    wait: float,
    timeout: float,
    as_json: bool,
    limits: Limits,
) -> None:
    """Show what each TARGET really prints for FILE, and judge it where the model can.

    FILE is a script, a .html page, a .toml scenario, or - for standard input. TARGET is as for
    `loopspec test`.
    """
    resolved = {text: registry.resolve(text) for text in targets}
    look_ahead(subject.program, limits)  # A syntax error needs no browser.
    runs, errors = [], []
    settings = Settings(repeat=repeat, timeout=timeout, limits=limits, quick=True)
    for target in resolved.values():
        try:
            with runner.started(target):
                run = runner.new_run(target)
                run.results = [observe(target, subject.program, subject.name, settings, wait)]
        except TargetError as error:
            errors.append(str(error) if target.name in str(error) else f"{target.name}: {error}")
            run = runner.new_run(target)
            run.problems = errors[-1:]
        run.ended = time.time()
        runs.append(run)
        if run.results and not as_json:
            click.echo(_text(run))
    if subject.missing_files() and profile_of(subject.program, limits).features & {"fetch", "xhr"}:
        click.echo(_NO_FILE_SERVER, err=True)
    if len(errors) == len(runs) or (errors and not as_json):
        raise TargetError("\n".join(errors))
    if as_json:
        click.echo(storage.dumps(Results(runs=runs)), nl=False)
    if errors:
        click.echo(printable("Error: " + "\n".join(errors), keep_lines=True), err=True)
        raise click.exceptions.Exit(Exit.BAD_INPUT)
    standings = {standing(run.results[0]) for run in runs}
    if "failed" in standings:
        raise click.exceptions.Exit(Exit.FAILED)
    is_green = "passed" in standings and "undecided" not in standings
    raise click.exceptions.Exit(Exit.OK if is_green else Exit.NO_ANSWER)


def _text(run: TargetRun) -> str:
    [result] = run.results
    name = click.style(printable(f"{run.target} {run.version}".strip()), bold=True)
    return "\n".join([f"{name}: {options.styled(result.verdict)}", *rows(list(_facts(result)))])


def _facts(result: Result) -> Iterator[tuple[str, str]]:
    def shown(log: list[str]) -> str:
        lines = lines_of(log)
        if len(lines) > _LINES_SHOWN:
            return one_line(lines, result.line, _LINES_SHOWN)
        return in_full(lines)

    for seen in result.seen:
        mixed = any(other.verdict != seen.verdict for other in result.seen)
        yield count(seen.count, "time"), f"{seen.verdict}: " * mixed + shown(seen.log)
    if not result.seen:
        yield "printed", shown(result.log)
    if result.verdict == "pass":
        yield "note", result.reason.partition(". ")[2]
        return
    yield "nearest", shown(result.nearest) if result.nearest and result.line else ""
    yield from cause_rows(result)
