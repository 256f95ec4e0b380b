"""`loopspec orders`."""

import json
import math

import click

import spec_model
from conformance.cli import options
from conformance.cli.options import Exit
from conformance.cli.subject import Subject, subject
from conformance.text import printable, quoted
from reports.text import count
from spec_model.answers import Orders
from spec_model.limits import Limits
from spec_model.program import HostName, Program


@click.command("orders")
@subject
@options.slack("0")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=1000,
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
    answer = spec_model.orders(subject.program, slack or 0, limit=limit, limits=limits)
    if answer.verdict:
        document: dict[str, object] = {"verdict": answer.verdict, "reason": answer.reason}
        text = printable(f"{answer.verdict}: {answer.reason}")
    else:
        document = {"orders": answer.orders, "complete": answer.complete}
        document |= {} if answer.complete else {"reason": answer.reason}
        text = (
            ""
            if as_json
            else _listing(answer, slack or 0, subject.program.host)
            + _note_on_errors(subject.program)
        )
    click.echo(json.dumps(document) if as_json else text)
    raise click.exceptions.Exit(Exit.NO_ANSWER if answer.verdict else Exit.OK)


def _listing(answer: Orders, slack: float, host: HostName) -> str:
    total = len(answer.orders)
    if slack == math.inf:
        padding = "with timers padded by any amount"
    elif slack:
        padding = f"with timers padded by up to {slack:g} ms"
    else:
        padding = "without timer padding"
    heading = f"{count(total, 'order')} {padding}{', the usual one first' if total > 1 else ''}:"
    lines = [heading if answer.complete else f"At least {heading}"]
    for number, order in enumerate(answer.orders, 1):
        entries = " ".join(quoted(entry, 10_000) for entry in order) or "(nothing)"
        lines.append(f"  {number:>{len(str(total))}}. {entries}")
    if not answer.complete:
        lines.append(printable(f"There may be more. {answer.reason}"))
    if not slack:
        cause = "A stall can make" if host == "node" else "The standard also lets"
        lines.append(f"{cause} a timer wait longer: --slack inf adds those orders.")
    return "\n".join(lines)


def _note_on_errors(program: Program) -> str:
    """A slip in a pasted script cuts its log short, and nothing else would show why."""
    if "uncaught-errors" in spec_model.profile(program, limits=Limits(seconds=0.5)).features:
        return "\nThe program throws an uncaught exception, whose report is not part of the log."
    return ""
