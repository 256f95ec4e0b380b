"""What `test` and `fuzz` show. Users' text is never read as markup, and no line is wrapped."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import indent, wrap
from typing import NoReturn

import click
from click.core import ParameterSource
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from conformance.cli.options import Exit
from conformance.cli.text import cause_rows, log_rows, one_line, printable, rows
from reports import storage, wording
from reports.causes import groups_of
from reports.excerpts import excerpted
from reports.outcome import Outcome
from reports.results import Result, Results, TargetRun
from reports.tally import Tally, by_rule, by_section, rules_that_are, standing, warnings
from reports.text import clip, count

_CONTEXT = 200
"""How many lines of the logs a rerun shows on each side of the first wrong one."""
_STATUS = {"OK": Exit.OK, "FAILED": Exit.FAILED, "INTERRUPTED": Exit.INTERRUPTED}
_COUNTS = {"passed": "green", "failed": "red", "known": "yellow", "not judged": "dim"}

console = Console(markup=False, emoji=False, highlight=False)


def _json(ctx: click.Context, param: click.Parameter, value: bool) -> None:
    ctx.meta["json"] = console.stderr = value
    ctx.call_on_close(lambda: setattr(console, "stderr", False))


as_json = click.option(
    "--json",
    is_flag=True,
    expose_value=False,
    callback=_json,
    help="Print the result file, and send the tables to stderr.",
)
verbose = click.option(
    "--verbose",
    "-v",
    is_flag=True,
    help="Also show each failure, what was not judged, the sections and the rules.",
)


def out_of_rerun(out: Path) -> Path | None:
    """Where a rerun writes: nowhere, unless --out is given."""
    source = click.get_current_context().get_parameter_source("out")
    return None if source == ParameterSource.DEFAULT else out


def say(text: str = "", style: str = "") -> None:
    console.print(Text(printable(text, keep_lines=True), style), soft_wrap=True)


def progress() -> Progress:
    """A bar for each task that is added, on stderr, if that is a terminal."""
    errors = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=errors,
        transient=True,
        disable=not errors.is_terminal,
        refresh_per_second=4,
    )


def show_failure(result: Result) -> None:
    """A result that is not a plain pass: what happened, why it is wrong, and how to repeat it."""
    if standing(result) == "unexpected":
        say(f"UNEXPECTED PASS {printable(result.name)}", "bold red")
        pairs = [("because", "It is listed as a known failure. Remove the entry.")]
    else:
        label = f"{'KNOWN ' if result.known else ''}{result.verdict.upper()}"
        say(f"{label} {printable(result.name)}", "bold yellow" if result.known else "bold red")
        pairs = [("title", result.title), *log_rows(result), *cause_rows(result)]
    say("\n".join(rows([*pairs, ("rerun", result.rerun)])) + "\n")


def show_program(result: Result, most_lines: int | None = None) -> None:
    _show_text(result.script, most_lines)
    for name, text in result.files.items():
        say(f"  {printable(name)}")
        _show_text(text, most_lines)
    if setting := rows([("html", result.html), ("clicks", " ".join(result.clicks))]):
        say("\n".join(setting) + "\n")


def _show_text(text: str, most_lines: int | None) -> None:
    lines = text.replace("\r\n", "\n").strip("\n").split("\n")
    if most_lines:
        more = len(lines) - most_lines
        lines = [clip(line, 300) for line in lines]
        lines = [*lines[:most_lines], f"({more:,} more lines)"] if more > 1 else lines
    say(indent("\n".join(lines), "    ") + "\n")


def show_rerun(run: TargetRun) -> None:
    """Every result in full, whatever its standing: the program, and both logs line by line."""
    for result in run.results:
        if standing(result) == "passed":
            say(f"PASS {printable(result.name)}\n", "bold green")
        else:
            show_failure(result)
        show_program(result)
        if logs := wording.logs(result, _CONTEXT):
            say(logs + "\n")
    show_orders(run)
    show_remarks(run)


def show_remarks(run: TargetRun) -> None:
    for note in run.notes:
        say(printable(note), "yellow")
    for warning in warnings(run):
        say(printable(warning), "red")


def show_sections(run: TargetRun) -> None:
    sections = by_section(run)
    total = Tally.of(run.results) if len(sections) > 1 else None
    say()
    console.print(_table("section", sections.items(), total))


def _table(heading: str, tallies: Iterable[tuple[str, Tally]], total: Tally | None = None) -> Table:
    named = [*tallies, *([("all", total)] if total else [])]
    # An unexpected pass fails the run, which a row of "0 failed" alone would hide.
    counts = _COUNTS | ({"unexpected": "red"} if any(each.unexpected for _, each in named) else {})
    table = Table(
        Column(heading, overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in [*counts, "judged/total"]),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for name, tally in named:
        numbers = (tally.passed, tally.failed, tally.known, tally.not_judged, tally.unexpected)
        cells = [
            Text(str(number), style if number else "dim")
            for number, style in zip(numbers, counts.values(), strict=False)
        ]
        judged = f"{tally.judged}/{tally.total}"
        table.add_row(Text(printable(name)), *cells, judged, style="bold" if tally is total else "")
    return table


def show_orders(run: TargetRun) -> None:
    """With --repeat, the programs whose order varied. A single program is shown regardless."""
    repeated = [result for result in run.results if result.seen]
    varied = [result for result in repeated if len(result.seen) > 1 or len(repeated) == 1]
    if repeated:
        steady = sum(len(result.seen) == 1 for result in repeated)
        say(f"\nOrders printed ({steady} of {count(len(repeated), 'program')} kept to one)", "bold")
    for result in varied:
        say(f"  {printable(result.name)}")
        for seen in result.seen:
            say(f"    {seen.count:>3} times  {seen.verdict:<5} {one_line(seen.log)}")


def show_unjudged(run: TargetRun) -> None:
    if unjudged := [result for result in run.results if standing(result) == "unjudged"]:
        say("\nNot judged", "bold")
    for result in unjudged:
        say(printable(f"  {result.name}: {result.verdict}: {result.reason}"))


def show_rules(run: TargetRun) -> None:
    tallies = by_rule(run)
    say("\nRules", "bold")
    _say_list("passed", rules_that_are(tallies, "passed"), "green")
    _say_list("failed", rules_that_are(tallies, "failed", "known"), "red")
    if doubted := rules_that_are(tallies, "undecided"):
        _say_list("in doubt", doubted, "yellow")
    _say_list("not exercised", sorted({rule.name for rule in run.rules} - tallies.keys()), "dim")


def _say_list(label: str, names: Sequence[str], style: str) -> None:
    lines = wrap(", ".join(names) or "none", max(30, console.width - 17), break_on_hyphens=False)
    for number, line in enumerate(lines):
        console.print(Text.assemble((f"  {'' if number else label:<14}", style), line))


def show_summary(runs: Sequence[TargetRun]) -> None:
    """A line for each target, if there are several."""
    if len(runs) > 1:
        console.rule(Text("Summary", "bold"), align="left", style="dim")
        named = [(f"{run.target} {run.version}".strip(), Tally.of(run.results)) for run in runs]
        console.print(_table("target", named))
        say()


def show_files(paths: Sequence[Path]) -> None:
    """Where `runner.save` wrote."""
    results, report, *others = paths
    for folder in dict.fromkeys(path.parent for path in others):
        if folder.parent == results.parent / "causes":
            say(printable(f"Causes:  {folder} (for each, a script and a text to file upstream)"))
            others = [path for path in others if path.parent != folder]
    say(printable(f"Results: {results}"))
    say(printable(f"Report:  {report} (and {count(len(others), 'file')} for CI beside it)"))


def show_json(runs: Sequence[TargetRun]) -> None:
    """With --json, the one document on stdout."""
    if click.get_current_context().meta.get("json"):
        click.echo(storage.dumps(Results(runs=list(runs))), nl=False)


def show_verdict(runs: Sequence[TargetRun], heading: bool = False) -> Exit:
    """Returns the status that goes with it. A `heading` also counts causes, and names a target."""
    outcome = Outcome.of(*runs)
    code, line = _STATUS.get(outcome.word, Exit.NO_ANSWER), str(outcome)
    if heading:
        causes = sum(group.is_new for run in runs for group in groups_of(run.results))
        where = count(len(runs), "target") if runs[1:] else f"{runs[0].target} {runs[0].version}"
        line += f" on {where.strip()}" + (f", with {count(causes, 'cause')}" if causes else "")
    say(printable(line), "bold green" if code == Exit.OK else "bold red")
    return code


def conclude(runs: Sequence[TargetRun]) -> NoReturn:
    """Print the last line, and exit with the status that goes with it."""
    code = show_verdict(runs)
    show_json([excerpted(run) for run in runs])
    raise click.exceptions.Exit(code)
