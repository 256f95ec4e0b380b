"""`loopspec before`."""

from dataclasses import asdict

import click

import spec_model
from conformance.cli import options
from conformance.cli.options import Exit
from conformance.cli.subject import Subject, subject
from conformance.cli.text import in_full, printable, rows
from conformance.files.inputs import BadInput
from reports.text import json_line
from spec_model.limits import Limits


@click.command("before")
@subject
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@options.as_browser
@options.slack("0")
@options.as_json
@options.limits
def command(
    subject: Subject, first: str, second: str, slack: float | None, as_json: bool, limits: Limits
) -> None:
    """Say whether FILE prints line A before line B: always, never or sometimes.

    A and B are whole lines of the log. Only orders that print both count, and a line that is
    printed several times counts where it is first printed.
    """
    if first == second:
        raise BadInput("A and B are the same line.")
    found = spec_model.before(
        subject.program, first, second, slack or 0, limits=limits, overrides=subject.overrides
    )
    if found.verdict:
        refusal = {"verdict": found.verdict, "reason": found.reason}
        click.echo(json_line(refusal) if as_json else printable(f"{found.verdict}: {found.reason}"))
        raise click.exceptions.Exit(Exit.NO_ANSWER)
    if found.answer is None:
        raise BadInput(
            f"{found.reason} A and B must be whole lines, as `loopspec orders` has them."
        )
    if as_json:
        rule = found.rule and asdict(found.rule)
        keys = {"answer": found.answer, "orders": found.orders, "reason": found.reason}
        click.echo(json_line(keys | {"rule": rule}))
        return
    ways = {"always": ["A first"], "never": ["B first"]}.get(found.answer, ["A first", "B first"])
    pairs = list(zip(ways, map(in_full, found.orders), strict=True))
    if found.rule:
        pairs += [("rule", found.rule.text), ("spec", found.rule.url)]
    click.echo("\n".join([printable(f"{found.answer}: {found.reason}"), *rows(pairs)]))
