"""`loopspec orders`."""

import math

import click

import spec_model
from conformance.cli import browser_differences, guarantees, options
from conformance.cli.options import Exit
from conformance.cli.subject import Subject, subject
from conformance.cli.text import in_full, one_line, printable
from conformance.diagnosis.browser_model import BrowserComparison, compare
from reports.text import count, json_line
from spec_model.answers import Guarantees, Orders
from spec_model.limits import Limits

_USUAL_LIMIT = 1000
_SCREENFUL, _EXAMPLES = 24, 5
_CUT_SHORT = "There may be more, so what these orders have in common is no promise."


@click.command("orders")
@subject
@options.as_browser
@options.slack("0")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=_USUAL_LIMIT,
    show_default=True,
    metavar="N",
    help="Stop after N orders.",
)
@click.option("--all", "lists_all", is_flag=True, help="List the orders even if they are many.")
@options.as_json
@options.limits
def command(
    subject: Subject,
    slack: float | None,
    limit: int,
    lists_all: bool,
    as_json: bool,
    limits: Limits,
) -> None:
    """List every order that FILE may print, the usual one first.

    FILE is a script, a .html page, a .toml scenario, or - for standard input.
    """
    program, slack = subject.program, slack or 0
    lists_all |= as_json or limit != _USUAL_LIMIT
    answer = spec_model.orders(
        program,
        slack,
        limit=limit,
        limits=limits,
        overrides=subject.overrides,
        plenty=None if lists_all else _SCREENFUL,
        on_slow=None if as_json else _show_the_start,
    )
    if answer.verdict:
        refusal = {"verdict": answer.verdict, "reason": answer.reason}
        text = printable(f"{answer.verdict}: {answer.reason}")
        click.echo(json_line(refusal) if as_json else text)
        raise click.exceptions.Exit(Exit.NO_ANSWER)
    if not as_json:
        summary = None
        is_too_long = len(answer.orders) > _SCREENFUL and not lists_all
        if (is_too_long or (not answer.complete and len(answer.orders) > 1)) and not answer.endless:
            summary = spec_model.guarantees(
                program, answer, slack, limits=limits, overrides=subject.overrides
            )
        shown = summary.orders[:_EXAMPLES] if summary and is_too_long else answer.orders
        click.echo(_listing(answer, shown, summary, slack, subject))
    comparison = BrowserComparison()
    if not subject.browser:
        is_cut_short = not answer.complete and len(answer.orders) == limit < _USUAL_LIMIT
        comparison = compare(program, slack, limits, None if is_cut_short else answer)
    if as_json:
        document: dict[str, object] = {"orders": answer.orders, "complete": answer.complete}
        document |= {} if answer.complete else {"reason": answer.reason}
        document["errors"] = [
            {"name": error.name, "message": error.message, "line": error.line}
            | ({"hint": error.hint} if error.hint else {})
            for error in answer.errors
        ]
        document |= {"endless": True} if answer.endless else {}
        click.echo(json_line(document | browser_differences.keys(comparison)))
    elif comparison.differences or (comparison.unknown and answer.complete):
        click.echo("\n" + browser_differences.text(comparison, subject))


def _show_the_start(lines: list[str]) -> None:
    click.echo(f"The program is still running. It begins: {one_line(lines)}", err=True)


def _listing(
    answer: Orders,
    shown: list[list[str]],
    summary: Guarantees | None,
    slack: float,
    subject: Subject,
) -> str:
    total = len(answer.orders)
    if slack == math.inf:
        padding = "with timers padded by any amount"
    elif slack:
        padding = f"with timers padded by up to {slack:g} ms"
    else:
        padding = "without timer padding"
    if subject.browser:
        padding = f"in {subject.browser}, {padding}"
    noun = "beginning" if answer.endless else "order"
    which = ", the usual one first" if total > 1 else ""
    if len(shown) < total:
        which = f". The usual one, and {len(shown) - 1} that differ early (--all lists them all)"
    heading = f"{count(total, noun)} {padding}{which}:"
    lines = [heading if answer.complete or answer.endless else f"At least {heading}"]
    for number, order in enumerate(shown, 1):
        entries = in_full(order) + " …" * answer.endless
        lines.append(f"  {number:>{len(str(len(shown)))}}. {entries}")
    lines += guarantees.text(summary) if summary else []
    lines += map(printable, subject.uncaught(answer.errors))
    if not answer.complete:
        more = "These are only its first lines." if answer.endless else _CUT_SHORT
        lines.append(printable(f"{more} {answer.reason}"))
    if not slack:
        cause = "A stall can make" if subject.program.host == "node" else "The standard also lets"
        lines.append(f"{cause} a timer wait longer: --slack inf adds those orders.")
    return "\n".join(lines)
