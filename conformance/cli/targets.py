"""`loopspec targets`."""

from textwrap import wrap

import click

from conformance.cli import options
from conformance.cli.options import Exit
from conformance.cli.text import printable, rows
from conformance.targets import registry
from reports.text import json_line
from spec_model.features import FEATURES


@click.command("targets")
@click.option(
    "--check",
    "text",
    metavar="TARGET",
    help="Try TARGET's adapter, and tell its mistakes from conformance failures.",
)
@click.option("--features", is_flag=True, help="List the features that a target can declare.")
@click.option("--departures", is_flag=True, help="List the departures that a diagnosis can name.")
@options.timeout
@options.as_json
def command(
    text: str | None, features: bool, departures: bool, timeout: float, as_json: bool
) -> None:
    """List the built-in targets, or check one."""
    if text:
        raise click.exceptions.Exit(_check(text, timeout, as_json))
    if features:
        kind, listed = "features", FEATURES
    elif departures:
        from conformance.departures import CATALOGUE

        kind, listed = "departures", {name: each.text for name, each in CATALOGUE.items()}
    else:
        kind, listed = "targets", {name: make().description for name, make in registry.built_in()}
    if as_json:
        entries = [{"name": name, "description": about} for name, about in listed.items()]
        click.echo(json_line({kind: entries}))
        return
    width = max(map(len, listed))
    for name, about in listed.items():
        click.echo(f"{click.style(name.ljust(width), bold=True)}  {about}")
    if kind == "targets":
        click.echo("\nA TARGET can also be file.py:Class, package.module:Class or a .toml file.")


def _check(text: str, timeout: float, as_json: bool) -> Exit:
    from conformance.cli import adapter_check
    from conformance.suite import runner

    with runner.started(registry.resolve(text)) as target:
        findings = adapter_check.examine(target, timeout)
    mistakes = [each for each in findings if each.kind == "adapter"]
    failures = [each for each in findings if each.kind == "conformance"]
    facts = {
        "target": target.name,
        "version": target.version,
        "clock": target.clock,
        "hosts": sorted(target.hosts),
        "features": sorted(target.features),
    }
    if as_json:
        click.echo(json_line(facts | {"checks": [vars(each) for each in findings]}))
        return Exit.FAILED if mistakes else Exit.OK
    click.echo(click.style(printable(f"{target.name} {target.version}".strip()), bold=True))
    features = wrap(", ".join(sorted(target.features)), 85, break_on_hyphens=False)
    pairs = [("clock", target.clock), ("hosts", ", ".join(sorted(target.hosts)))]
    listed = [("" if number else "features", line) for number, line in enumerate(features)]
    click.echo("\n".join(rows([*pairs, *listed])) + "\n")
    for each in findings:
        colour = {"ok": "green", "adapter": "red", "conformance": "yellow"}.get(each.kind)
        click.echo(f"{click.style(each.kind.ljust(11), fg=colour)}  {each.title}")
        for line in each.details:
            click.echo(f"{'':13}{printable(line)}")
    if mistakes:
        click.echo("\nThe adapter has a mistake. Fix it first: until then, results mean little.")
    elif failures:
        click.echo("\nThe adapter works. The implementation does not conform: see `loopspec test`.")
    else:
        click.echo("\nThe adapter works.")
    return Exit.FAILED if mistakes else Exit.OK
