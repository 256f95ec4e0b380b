"""What `test` and `fuzz` show. Users' text is never read as markup, and no line is wrapped."""

from collections import Counter, defaultdict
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
from conformance.cli.text import cause_rows, one_line, printable, rows
from reports import storage, wording
from reports.excerpts import excerpted
from reports.results import Result, Results, TargetRun
from reports.tally import Tally, by_rule, by_section, rules_that_are, standing, warnings
from reports.text import count, lines_of

_ALIKE = 5
"""How many crashes, timeouts or undecided logs with one reason are shown."""
_CONTEXT = 200
"""How many lines of the logs a rerun shows on each side of the first wrong one."""
_UNEXCUSED = ("failed", "unexpected", "undecided")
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
        pairs = _particulars(result)
    say("\n".join(rows([*pairs, ("rerun", result.rerun)])) + "\n")


def show_program(result: Result, *more: tuple[str, str]) -> None:
    say(indent(result.script.replace("\r\n", "\n").strip("\n"), "    ") + "\n")
    if setting := rows([("html", result.html), ("clicks", " ".join(result.clicks)), *more]):
        say("\n".join(setting) + "\n")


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
    _show_orders(run)
    show_remarks(run)


def show_remarks(run: TargetRun) -> None:
    for note in run.notes:
        say(printable(note), "yellow")
    for warning in warnings(run):
        say(printable(warning), "red")


def _particulars(result: Result) -> list[tuple[str, str]]:
    shown = result.log or result.line or result.nearest
    printed = one_line(lines_of(result.log), result.line) if shown else ""
    return [
        ("title", result.title),
        ("printed", printed),
        (
            "nearest" if result.line else "permitted",
            one_line(lines_of(result.nearest), result.line) if result.nearest else "",
        ),
        *cause_rows(result),
    ]


def show_run(run: TargetRun, verbose: bool = False) -> None:
    """One target: its failures, its table and its rules. `verbose` adds the excused results."""
    title = printable(f"{run.target} {run.version}".strip())
    console.rule(Text(title, "bold"), align="left", style="dim")
    lost: Counter[str] = Counter()
    for result in run.results:
        repetitive = result.verdict in ("crash", "timeout", "undecided")
        if repetitive and standing(result) in _UNEXCUSED and not verbose:
            lost[result.reason] += 1
            if lost[result.reason] > _ALIKE:
                continue
        if standing(result) in _UNEXCUSED or (verbose and result.known):
            show_failure(result)
    for reason, number in lost.items():
        if number > _ALIKE:
            say(printable(f"And {number - _ALIKE:,} more: {reason}"), "bold red")
            say("  --verbose shows them. `loopspec targets --check TARGET` tries the adapter.\n")
    if run.results:
        sections = by_section(run)
        total = Tally.of(run.results) if len(sections) > 1 else None
        console.print(_table("section", sections.items(), total))
        _show_orders(run)
        _show_shared(run)
        show_unjudged(run, verbose)
        show_rules(run)
    show_remarks(run)
    say()


def _table(heading: str, tallies: Iterable[tuple[str, Tally]], total: Tally | None = None) -> Table:
    table = Table(
        Column(heading, overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in [*_COUNTS, "judged/total"]),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for name, tally in [*tallies, *([("all", total)] if total else [])]:
        numbers = (tally.passes, tally.failed, tally.known, tally.not_judged)
        cells = [
            Text(str(number), style if number else "dim")
            for number, style in zip(numbers, _COUNTS.values(), strict=True)
        ]
        judged = f"{tally.judged}/{tally.total}"
        table.add_row(Text(printable(name)), *cells, judged, style="bold" if tally is total else "")
    return table


def _show_orders(run: TargetRun) -> None:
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


def _show_shared(run: TargetRun) -> None:
    shared = defaultdict(list)
    for result in run.results:
        if result.known == "browsers":
            shared[", ".join(departure.name for departure in result.diagnosis)].append(result.name)
    if shared:
        say("\nDepartures that all three browsers share (--strict fails on them)", "bold")
    for departures, names in sorted(shared.items()):
        say(f"  {departures}: {one_line(names, width=3)}")


def show_unjudged(run: TargetRun, verbose: bool = False) -> None:
    unjudged = [result for result in run.results if standing(result) == "unjudged"]
    if not unjudged:
        return
    say("\nNot judged", "bold")
    if verbose or len(unjudged) <= 3:
        for result in unjudged:
            say(printable(f"  {result.name}: {result.verdict}: {result.reason}"))
        return
    lacking = Counter(feature for result in unjudged for feature in result.lacks)
    if lacking:
        _say_list("for want of", [f"{name} ({n})" for name, n in lacking.most_common()], "dim")
    others = Counter((result.verdict, result.reason) for result in unjudged if not result.lacks)
    for (verdict, reason), number in others.most_common(5):
        say(printable(f"  {verdict} ({number}): {reason}"), "dim")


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
    say(printable(f"Results: {results}"))
    say(printable(f"Report:  {report} (and {count(len(others), 'file')} for CI beside it)"))


def show_json(runs: Sequence[TargetRun]) -> None:
    """With --json, the one document on stdout."""
    if click.get_current_context().meta.get("json"):
        click.echo(storage.dumps(Results(runs=list(runs))), nl=False)


def conclude(runs: Sequence[TargetRun]) -> NoReturn:
    """Print the last line, and exit with the status that goes with it."""
    tally = Tally.of_runs(*runs)
    problems = sum(len(run.problems) for run in runs)
    if any(run.interrupted for run in runs):
        code, word = Exit.INTERRUPTED, "INTERRUPTED"
    elif problems or tally.failed or tally.unexpected:
        code, word = Exit.FAILED, "FAILED"
    elif tally.undecided:
        code, word = Exit.NO_ANSWER, "UNDECIDED"
    else:
        code, word = (Exit.OK, "OK") if tally.judged else (Exit.NO_ANSWER, "NOTHING JUDGED")
    parts = [
        (tally.passed, f"{tally.passed:,} passed"),
        (tally.failed, f"{tally.failed:,} failed"),
        (tally.undecided, f"{tally.undecided:,} undecided"),
        (tally.known, count(tally.known, "known failure")),
        (tally.unexpected, f"{tally.unexpected:,} passed unexpectedly"),
        (problems, count(problems, "other problem")),
        (True, f"{tally.judged:,}/{tally.total:,} judged"),
    ]
    line = f"{word}: {', '.join(text for shown, text in parts if shown)}"
    say(line, "bold green" if code == Exit.OK else "bold red")
    show_json([excerpted(run) for run in runs])
    raise click.exceptions.Exit(code)
