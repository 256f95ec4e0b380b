"""GitHub Markdown: the table of targets, and the summary of a run."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from reports import wording
from reports.causes import Group, groups_of
from reports.compare import Comparison
from reports.outcome import Outcome
from reports.results import Result, Results
from reports.tally import Tally, by_rule, labels, rules_that_are, standing, warnings
from reports.text import count, one_line

MARK = "<!-- Written by loopspec. -->"
STEP_SUMMARY_LIMIT = 1024 * 1024
"""In bytes. GitHub drops a larger summary."""
DETAILED = 20
"""How many causes of each target are shown in full."""
LISTED = 100
"""The most rows in a list of results."""

_CUT = "The rest does not fit here. The HTML report has everything.\n"
_ICONS = {"passed": "✅", "known": "⚠️", "failed": "❌", "undecided": "❓", "unjudged": "⚪"}
_SPECIAL = re.compile(r"[\\`*_\[\]<>&~$@#]|:(?=\S)|(?<=www)\.")


def escape(text: str) -> str:
    """One line of text that stays text, in a paragraph or a table cell."""
    return _SPECIAL.sub(r"\\\g<0>", one_line(text)).replace("|", "&#124;")


def table(results: Results) -> str:
    """A row for each target, small enough for a README."""
    rows = []
    for run in results.runs:
        tally = Tally.of_runs(run)
        judged = f"{tally.judged}/{tally.total}" + (" (interrupted)" if run.interrupted else "")
        rows.append((run.target, run.version, tally.passes, tally.failed + tally.known, judged))
    head = ("Target", "Version", "Passed", "Failed", "Judged/total")
    return f"{MARK}\n\n{_table(head, rows, numbers_from=2)}\n"


def summary(
    results: Results, comparison: Comparison | None = None, limit: int = STEP_SUMMARY_LIMIT
) -> str:
    """As many whole blocks as fit in `limit` bytes, the most important first."""
    text = ""
    room = limit - len(_CUT)
    for block in _blocks(results, comparison):
        room -= len(block.encode()) + 2
        if room < 0:
            return text + _CUT if limit >= len(_CUT) else ""
        text += block + "\n\n"
    return text


def _blocks(results: Results, comparison: Comparison | None) -> Iterator[str]:
    runs = list(zip(labels(results.runs), results.runs, strict=True))
    outcome = Outcome.of(*results.runs)
    yield f"{MARK}\n\n## Event loop conformance"
    yield f"{_ICONS[outcome.tone]} **{outcome.word}**: {outcome.counts}"
    yield _targets(results)
    for label, run in runs:
        for warning in warnings(run)[:LISTED]:
            yield f"> ❌ {escape(label)}: {escape(warning)}"
        for note in run.notes[:LISTED]:
            yield f"> {escape(label)}: {escape(note)}"
    if comparison:
        yield from _changes(comparison)
    for label, run in runs:
        groups = groups_of(run.results)
        new = [group for group in groups if group.is_new]
        unexpected = [r for r in run.results if standing(r) == "unexpected"]
        undecided = [r for r in run.results if standing(r) == "undecided"]
        tallies = by_rule(run)
        idle = [rule.name for rule in run.rules if rule.name not in tallies]
        if groups or unexpected or undecided or idle:
            yield f"### {escape(label)}"
        if broken := rules_that_are(tallies, "failed", "known"):
            yield "Rules failed: " + ", ".join(map(escape, broken)) + "."
        if doubted := rules_that_are(tallies, "undecided"):
            yield "Rules in doubt: " + ", ".join(map(escape, doubted)) + "."
        for group in new[:DETAILED]:
            yield f"#### ❌ {escape(group.title)} ({group.extent})"
            examples = group.examples[:DETAILED]
            for result in examples:
                lead = "The smallest is" if result is group.smallest else "Another is"
                yield f"{lead} {escape(result.name)}:\n\n{fenced(wording.details(result))}"
            shown = {each.name for each in examples}
            if others := [each for each in group.results if each.name not in shown]:
                yield _folded(f"{len(others):,} more with this cause", _listed(others))
        if rest := new[DETAILED:]:
            yield _folded(count(len(rest), "more cause"), _causes(rest))
        if unexpected:
            yield _folded(f"❌ {len(unexpected):,} passed unexpectedly", _listed(unexpected))
        if undecided:
            yield _folded("❓ " + count(len(undecided), "undecided result"), _listed(undecided))
        if known := [group for group in groups if not group.is_new]:
            failures = sum(len(group.results) for group in known)
            yield _folded(count(failures, "known failure"), _causes(known))
        if idle:
            yield _folded(
                count(len(idle), "rule") + " not exercised",
                "Not exercised: " + ", ".join(map(escape, idle)) + ".",
            )


def _targets(results: Results) -> str:
    """A count that seldom fails a run has a column only when it does."""
    total = Tally.of_runs(*results.runs)
    counts = {"Passed": "passed", "Failed": "failed", "Known failures": "known"}
    counts |= {"Passed unexpectedly": "unexpected"} if total.unexpected else {}
    counts |= {"Undecided": "undecided"} if total.undecided else {}
    rows = []
    for run in results.runs:
        outcome = Outcome.of(run)
        numbers = [getattr(outcome.tally, name) for name in counts.values()]
        judged = f"{outcome.tally.judged}/{outcome.tally.total}"
        rows.append((f"{_ICONS[outcome.tone]} {run.target}", run.version, *numbers, judged))
    return _table(("Target", "Version", *counts, "Judged/total"), rows, numbers_from=2)


def _changes(comparison: Comparison) -> Iterator[str]:
    yield f"### Against the old run\n\n{_ICONS[comparison.tone]} {escape(comparison.headline)}."
    yield f"The old run is {escape(comparison.old_run)}."
    rows = [(c.kind, c.target, c.name, c.before, c.after) for c in comparison.changes]
    if rows:
        yield _capped(("Change", "Target", "Scenario", "Before", "Now"), rows)


def _causes(groups: list[Group]) -> str:
    rows = [(group.title, len(group.results), group.smallest.name) for group in groups]
    return _capped(("Cause", "Failures", "The smallest"), rows)


def _listed(results: list[Result]) -> str:
    return _capped(("Scenario", "Result"), [(r.name, wording.headline(r)) for r in results])


def _capped(head: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    more = f"\n\nAnd {len(rows) - LISTED:,} more." if len(rows) > LISTED else ""
    return _table(head, rows[:LISTED], numbers_from=len(head)) + more


def _table(head: Sequence[str], rows: Iterable[Sequence[object]], numbers_from: int) -> str:
    rule = ["---" if column < numbers_from else "--:" for column in range(len(head))]
    body = ([escape(str(cell)) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{html.escape(one_line(title))}</summary>\n\n{body}\n\n</details>"
