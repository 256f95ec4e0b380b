"""`loopspec explain`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import click

import spec_model
from conformance.cli import browser_differences, check, options
from conformance.cli.options import Exit
from conformance.cli.subject import Subject, subject
from conformance.cli.text import one_line, printable
from conformance.files.inputs import BadInput, bad_file, write_text
from reports.text import count, json_line
from spec_model.answers import Uncaught, Verdict
from spec_model.errors import Undecided, Unsupported
from spec_model.limits import Limits

Document = dict[str, Any]
State = dict[tuple[str, str], str]
"""Each part of each loop's state, by the names of the loop and of the part."""

_COLOURS = {"log": "green", "script": "cyan", "error": "red", "choice": "yellow"}


@click.command("explain")
@subject
@click.argument("log", type=options.PATH, required=False)
@click.option(
    "--html",
    "page",
    type=options.PATH,
    metavar="OUT",
    help="Write a page that steps forward and back, in place of the text.",
)
@click.option(
    "--order",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Without LOG: explain order N, as `loopspec orders` numbers them. "
    "Those that need a late timer follow.",
)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=12,
    show_default=True,
    metavar="N",
    help="How many orders the page or the JSON holds.",
)
@click.option("--all-steps", is_flag=True, help="Also print the steps that change nothing.")
@options.prefix
@options.as_browser
@options.slack(check.REAL_CLOCK)
@options.as_json
@options.limits
def command(
    subject: Subject,
    log: Path | None,
    page: Path | None,
    order: int,
    limit: int,
    all_steps: bool,
    prefix: bool,
    slack: float | None,
    as_json: bool,
    limits: Limits,
) -> None:
    """Run FILE step by step: the spec's steps, the stack, the queues and the flag.

    With LOG, the steps are those that print it or, if nothing can, the nearest permitted order.
    The exit status is then that of `check`.
    """
    if page and page.exists() and any(page.samefile(each) for each in _inputs(subject, log)):
        raise bad_file(page, "this is an input; give --html another name")
    if prefix and not log:
        raise BadInput("--prefix is about a LOG, and none is given")
    trace = partial(spec_model.trace, subject.program, limits=limits, overrides=subject.overrides)
    code = Exit.OK
    notes: list[str] = []
    verdict: Document = {}
    try:
        if log:
            entries, judgement, found = check.examine(subject, log, prefix, slack, limits)
            code = Exit.of(judgement.verdict)
            verdict = {"verdict": judgement.verdict, "reason": judgement.reason}
            if code == Exit.NO_ANSWER:
                _decline(judgement.verdict, judgement.reason, as_json)
            notes = [check.verdict_text(subject, entries, judgement, found)]
            notes += ["The nearest permitted order goes like this."] if code else []
            wanted = judgement.nearest if code else entries
            # Of an endless program, the nearest order is only a beginning.
            document = trace(wanted, slack, prefix=prefix or bool(code))
        else:
            limit = max(order, limit if page or as_json else 2)
            document = trace(None, slack, limit=limit)
    except Unsupported as error:
        _decline(Verdict.UNSUPPORTED, str(error), as_json)
    except Undecided as error:
        _decline(Verdict.UNDECIDED, str(error), as_json)
    if order > len(document["orders"]):
        raise BadInput(f"--order {order}: there is only {count(len(document['orders']), 'order')}")

    if page:
        from reports import viewer

        others = [] if subject.browser else browser_differences.notes(subject, slack or 0, limits)
        orders = [each | {"notes": _errors(subject, each)} for each in document["orders"]]
        title = subject.path.name + (f" in {subject.browser}" if subject.browser else "")
        setting = {"html": subject.program.html, "clicks": subject.program.clicks}
        shown = document | verdict | setting | {"orders": orders}
        write_text(page, viewer.render(shown, title, others, first=order - 1))
    if as_json:
        click.echo(json_line(document | verdict))
    elif page:
        click.echo("\n".join([*notes[:1], printable(f"Wrote {page}")]))
    else:
        click.echo("\n".join([*notes, *_steps(document, order - 1, all_steps)]))
        if not code:  # A rejection has named them.
            for sentence in _errors(subject, document["orders"][order - 1]):
                click.echo(printable(sentence))
        if not log and document["orders"][order - 1]["late"]:
            click.echo(
                "This order needs a timer to be a little late, as it may be on a real clock."
            )
        if not log and (len(document["orders"]) > 1 or not document["complete"]):
            are = "are" if document["orders"][1:] else "may be"
            if all(each["late"] for each in document["orders"][1:]) and are == "are":
                click.echo("With a real clock, other orders are permitted too: see --order N.")
            else:
                click.echo(
                    f"Other orders {are} permitted too: see `loopspec orders`, and --order N."
                )
    raise click.exceptions.Exit(code)


def _errors(subject: Subject, order: Document) -> list[str]:
    return subject.uncaught([Uncaught(**error) for error in order["errors"]])


def _inputs(subject: Subject, log: Path | None) -> list[Path]:
    return [path for path in (*subject.inputs, log) if path and path.exists()]


def _decline(verdict: Verdict, reason: str, as_json: bool) -> NoReturn:
    document = {"verdict": verdict, "reason": reason}
    click.echo(json_line(document) if as_json else printable(f"{verdict}: {reason}"))
    raise click.exceptions.Exit(Exit.NO_ANSWER)


def _steps(document: Document, index: int, all_steps: bool) -> Iterator[str]:
    """A line for each step, and under it the parts of the state that it changed."""
    order = document["orders"][index]
    others = {choice["step"]: choice["others"] for choice in order["choices"]}
    partings = dict(_parting(document, index))
    before: State = {}
    loop, algorithm, linked = "", "", set()
    for number, step in enumerate(order["steps"]):
        state = _states(step, document["host"])
        changed = list(_changes(before, state, step["loop"]))
        if step["kind"] == "start" or (
            step["kind"] == "spec" and not (all_steps or step["remark"] or changed)
        ):
            before = state
            continue
        if step["loop"] != loop and step["others"]:
            algorithm = ""
            yield click.style(printable(f"In the {step['loop']}:"), bold=True, underline=True)
        loop = step["loop"]
        if step["algorithm"] != algorithm and step["kind"] == "spec":
            algorithm = step["algorithm"]
            link = "" if algorithm in linked else f"  {step['url']}"
            linked.add(algorithm)
            yield click.style(printable(algorithm), bold=True) + link.rstrip()
        yield _step_line(step)
        if others.get(number):
            yield f"{'':12}could have been: {one_line(others[number], width=8)}"
        if number in partings:
            yield f"{'':12}{printable(partings[number])}"
        for change in changed:
            yield click.style(f"{'':12}| {printable(change)}", dim=True)
        before = state
    if order["truncated"]:
        yield "The later steps are left out: there are too many, or the program never ends."
    yield f"\nLog: {one_line(order['log'], width=200)}"


def _parting(document: Document, index: int) -> Iterator[tuple[int, str]]:
    """The step that sets an order apart from the nearest one, with a sentence."""
    from reports.viewer import nearest

    if (near := nearest(document, index)) is not None:
        order, other = document["orders"][index], document["orders"][near]
        own, theirs = order["partings"][near], other["partings"][index]
        if own is not None and theirs is not None:
            taken = other["choices"][theirs]["taken"]
            yield order["choices"][own]["step"], f"Here order {near + 1} takes: {taken}."


def _step_line(step: Document) -> str:
    text = printable(f"{step['text']} {step['remark']}" if step["remark"] else step["text"])
    if step["kind"] == "spec":
        return f"  {step['number']:<9} {text}"
    tag = ">" if step["kind"] == "log" else step["kind"]
    colour = _COLOURS.get(step["kind"])
    return click.style(f"  {tag:<9} {text}", fg=colour, bold=step["kind"] in ("log", "error"))


def _listed(entries: list[Document]) -> str:
    labels = (
        each["label"] + ("" if each.get("due") is None else f", due at {each['due']:g} ms")
        for each in entries
    )
    return f"[{'; '.join(labels)}]"


def _changes(before: State, state: State, running: str) -> Iterator[str]:
    for loop, key in {**before, **state}:
        if state.get((loop, key)) != before.get((loop, key)) and (loop, "stack") in before:
            whose = "" if loop == running else f" of the {loop}"
            yield f"{key}{whose}: {state.get((loop, key), '[]')}"


def _states(step: Document, host: str) -> State:
    loops = (step, *step["others"])
    return {(loop["loop"], key): text for loop in loops for key, text in _state(loop, host).items()}


def _state(step: Document, host: str) -> dict[str, str]:
    state = {
        "stack": _listed(step["stack"]),
        "running": step["running"]["label"] if step["running"] else "none",
        **{f"{source} queue": _listed(tasks) for source, tasks in step["queues"].items() if tasks},
        "microtasks": _listed(step["microtasks"]),
        "waiting": _listed(step["parallel"]),
        "clock": f"{step['clock']:g} ms",
    }
    return state | ({"flag": "true" if step["flag"] else "false"} if host == "html" else {})
