"""`loopspec targets`."""

from collections.abc import Set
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
        facts = {
            "target": target.name,
            "version": target.version,
            "clock": target.clock,
            "syntax": target.syntax,
            "hosts": sorted(target.hosts),
            "features": sorted(target.features),
        }
        findings = adapter_check.examine(target, timeout)
    kinds = {each.kind for each in findings}
    status = Exit.FAILED if kinds & {"adapter", "syntax"} else Exit.OK
    if as_json:
        checks = [vars(each) for each in findings]
        click.echo(json_line(facts | {"checks": checks, "advice": _advice(kinds)}))
        return status
    click.echo(click.style(printable(f"{target.name} {target.version}".strip()), bold=True))
    pairs = [(key, str(facts[key])) for key in ("clock", "syntax")]
    pairs += [("hosts", ", ".join(sorted(target.hosts)))]
    features = wrap(", ".join(sorted(target.features)), 85, break_on_hyphens=False)
    click.echo("\n".join(rows([*pairs, *_labelled("features", features)])) + "\n")
    for each in findings:
        colour = {"ok": "green", "adapter": "red", "syntax": "red"}.get(each.kind, "yellow")
        click.echo(f"{click.style(each.kind.ljust(11), fg=colour)}  {each.title}")
        program = _labelled("program", each.script.splitlines() if each.kind != "ok" else [])
        for line in [*(f"{label:9}{line}" for label, line in program), *each.details]:
            click.echo(f"{'':13}{printable(line)}")
    click.echo("\n" + "\n".join(_advice(kinds)))
    return status


def _labelled(label: str, lines: list[str]) -> list[tuple[str, str]]:
    return [("" if number else label, line) for number, line in enumerate(lines)]


def _advice(kinds: Set[str]) -> list[str]:
    is_basic = bool(kinds & {"syntax", "declined"})
    if "adapter" in kinds:
        advice = ["The adapter has a mistake. Fix it first: until then, results mean little."]
    else:
        advice = [f"The adapter works{', in basic syntax' * is_basic}."]
        if "conformance" in kinds:
            advice[0] += " The implementation does not conform: see `loopspec test`."
    if is_basic:
        advice.append('To get only programs that it can read, put syntax = "basic" in its file.')
    return advice
