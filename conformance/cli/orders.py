"""`loopspec orders`."""

import math

import click

import spec_model
from conformance.cli import browser_differences, options
from conformance.cli.options import Exit
from conformance.cli.subject import Subject, subject
from conformance.cli.text import in_full, one_line, printable
from conformance.diagnosis.browser_model import BrowserComparison, compare
from reports.text import count, json_line
from spec_model.answers import Orders
from spec_model.limits import Limits

_USUAL_LIMIT = 1000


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
@options.as_json
@options.limits
def command(
    subject: Subject, slack: float | None, limit: int, as_json: bool, limits: Limits
) -> None:
    """List every order that FILE may print, the usual one first.

    FILE is a script, a .toml scenario, or - for standard input.
    """
    program, slack = subject.program, slack or 0
    answer = spec_model.orders(
        program,
        slack,
        limit=limit,
        limits=limits,
        overrides=subject.overrides,
        on_slow=None if as_json else _show_the_start,
    )
    if answer.verdict:
        refusal = {"verdict": answer.verdict, "reason": answer.reason}
        text = printable(f"{answer.verdict}: {answer.reason}")
        click.echo(json_line(refusal) if as_json else text)
        raise click.exceptions.Exit(Exit.NO_ANSWER)
    if not as_json:
        click.echo(_listing(answer, slack, subject))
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


def _listing(answer: Orders, slack: float, subject: Subject) -> str:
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
    heading = f"{count(total, noun)} {padding}{', the usual one first' if total > 1 else ''}:"
    lines = [heading if answer.complete or answer.endless else f"At least {heading}"]
    for number, order in enumerate(answer.orders, 1):
        entries = in_full(order)
        lines.append(f"  {number:>{len(str(total))}}. {entries}{' …' if answer.endless else ''}")
    lines += map(printable, subject.uncaught(answer.errors))
    if not answer.complete:
        more = "These are only its first lines." if answer.endless else "There may be more."
        lines.append(printable(f"{more} {answer.reason}"))
    if not slack:
        cause = "A stall can make" if subject.program.host == "node" else "The standard also lets"
        lines.append(f"{cause} a timer wait longer: --slack inf adds those orders.")
    return "\n".join(lines)
