"""`loopspec check`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

import spec_model
from conformance.cli import options
from conformance.cli.log_file import judge_file
from conformance.cli.options import Exit
from conformance.cli.subject import Subject, subject
from conformance.cli.text import diagnosis_row, one_line, printable, rows
from conformance.suite.wording import reason_alone
from reports.text import json_line, lines_of
from spec_model.answers import Judgement, Verdict
from spec_model.limits import Limits
from spec_model.program import Program

if TYPE_CHECKING:
    from conformance.departures import Departure

REAL_CLOCK = "that of a real clock, 10 ms and growing"
_FEW_SCHEDULES, _LITTLE_WORK = 10, 80_000
"""After a longer search than this, one for each departure would take minutes."""
_LARGE_PAGE = 50_000
"""So it would for a page with libraries, each run of which takes this much work."""


@click.command("check")
@subject
@click.argument("log", type=options.PATH)
@options.prefix
@options.as_browser
@options.slack(REAL_CLOCK)
@options.as_json
@options.limits
def command(
    subject: Subject, log: Path, prefix: bool, slack: float | None, as_json: bool, limits: Limits
) -> None:
    """Say whether FILE may print LOG, and if not, why.

    FILE is a script, a .html page or a .toml scenario. LOG is a text file with a line for each
    entry, a copy from a browser's console, or a JSON array. Either can be - for standard input.
    """
    entries, judgement, found = examine(subject, log, prefix, slack, limits)
    if as_json:
        keys = ("name", "text", "url", "step", "browsers")
        described = [{key: getattr(each, key) for key in keys} for each in found]
        document = asdict(judgement) | {"diagnosis": described}
        del document["limit"], document["cost"]  # The reason names the limit.
        click.echo(json_line(document))
    else:
        click.echo(verdict_text(subject, entries, judgement, found))
    raise click.exceptions.Exit(Exit.of(judgement.verdict))


def examine(
    subject: Subject, path: Path, prefix: bool, slack: float | None, limits: Limits
) -> "tuple[list[str], Judgement, list[Departure]]":
    """The log in a file, the verdict on it, and the departures that go with that."""
    program = subject.program

    def judge(entries: list[str], typed: bool) -> Judgement:
        return spec_model.check(
            program,
            entries,
            slack,
            typed=typed,
            prefix=prefix,
            limits=limits,
            overrides=subject.overrides,
        )

    log = judge_file(path, judge, program.script)
    judgement, program = log.judgement, replace(program, browser=None)
    if subject.browser and Exit.of(judgement.verdict) != Exit.NO_ANSWER:
        standard = spec_model.check(
            program, log.entries, slack, typed=log.typed, prefix=prefix, limits=limits
        )
        if judgement.verdict == Verdict.PASS or standard.verdict == Verdict.PASS:
            return log.entries, *_in_a_browser(subject, judgement, standard, slack, limits)
    return log.entries, judgement, _diagnosis(program, log.entries, judgement, slack)


def _in_a_browser(
    subject: Subject, judgement: Judgement, standard: Judgement, slack: float | None, limits: Limits
) -> "tuple[Judgement, list[Departure]]":
    """Where the browser or the standard permits a log, the reason must say which does."""
    from conformance.diagnosis.browser_model import compare

    browser = subject.browser
    assert browser
    if judgement.verdict != Verdict.PASS:
        wrong = reason_alone(judgement)
        reason = f"The standard permits this order, but {browser} does not print it. {wrong}"
        judgement = replace(judgement, reason=reason, rule=None)
    else:
        though = {
            Exit.OK: ", and the standard permits it",
            Exit.FAILED: ", though the standard does not permit it",
        }.get(Exit.of(standard.verdict), "")
        remarks = judgement.reason.partition(". ")[2]
        reason = f"{browser} can print this order{though}. {remarks}".strip()
        judgement = replace(judgement, reason=reason)
    if {Exit.of(judgement.verdict), Exit.of(standard.verdict)} != {Exit.OK, Exit.FAILED}:
        return judgement, []
    differences = compare(subject.program, slack or 0, limits, browsers=[browser]).differences
    return judgement, [cause.departure for each in differences for cause in each.causes]


def _diagnosis(
    program: Program, entries: list[str], judgement: Judgement, slack: float | None
) -> "list[Departure]":
    if judgement.verdict not in (Verdict.FAIL, Verdict.LATE):
        return []
    if program.page and judgement.cost.work > _LARGE_PAGE * max(1, judgement.cost.schedules):
        return []
    is_costly = judgement.cost.schedules > _FEW_SCHEDULES and judgement.cost.work > _LITTLE_WORK
    if is_costly and (judgement.line or 0) > len(entries):
        return []  # It only stops early.

    from conformance.departures import CATALOGUE
    from conformance.diagnosis.diagnoser import Evidence, diagnose
    from conformance.diagnosis.evidence import TargetLog
    from conformance.diagnosis.search import as_a_browser

    lines = tuple(_as_printed(entries, judgement.nearest))
    rule = judgement.rule.name if judgement.rule else None
    features = spec_model.profile(program).features
    log = TargetLog(program, lines, slack, features, broken_rule=rule)
    if is_costly:
        return list(as_a_browser(log))
    # Such a log mostly comes from a browser, so what browsers do is tried first.
    in_browsers = frozenset(name for name, each in CATALOGUE.items() if each.browsers)
    return list(diagnose(Evidence([log], leads={log: in_browsers})).get(log, ()))


def _as_printed(entries: list[str], nearest: list[str]) -> list[str]:
    """A typed log with the spacing that the program gives each line, and no stray blank ones."""
    spelled = {" ".join(line.split()): line for line in lines_of(nearest)}
    lines = [spelled.get(" ".join(line.split()), line) for line in lines_of(entries)]
    return [line for line in lines if line.strip() or "" in spelled]


def verdict_text(
    subject: Subject, entries: list[str], judgement: Judgement, found: "list[Departure]"
) -> str:
    pairs = [("schedule", one_line(judgement.schedule) if judgement.schedule else "")]
    if judgement.verdict in (Verdict.FAIL, Verdict.LATE):
        pairs.append(("printed", one_line(lines_of(entries), judgement.line)))
    if judgement.nearest:
        pairs.append(("nearest", one_line(lines_of(judgement.nearest), judgement.line)))
    if rule := judgement.rule:
        pairs += [("rule", rule.text), ("spec", rule.url)]
    pairs += map(diagnosis_row, found)
    verdict = options.styled(judgement.verdict)
    errors = subject.uncaught(judgement.errors) if judgement.verdict != Verdict.PASS else []
    heading = f"{verdict}: {printable(reason_alone(judgement))}"
    return "\n".join([heading, *rows(pairs), *map(printable, errors)])
