"""The HTML report. The verdict and the matrices are in the markup; a script lists the rest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from reports import listing, pages
from reports.compare import Change, Comparison
from reports.outcome import Outcome, ended, subject
from reports.results import NamedRule, Results, Standing, TargetRun
from reports.tally import Tally, by_rule, by_section, labels, section, warnings
from reports.text import count


@dataclass(frozen=True)
class Cell:
    tone: Standing
    text: str
    about: str
    """In full, for a tooltip and a screen reader."""
    marks: list[str]


@dataclass(frozen=True)
class Column:
    label: str
    run: TargetRun
    outcome: Outcome
    sections: dict[str, Cell]
    rules: dict[str, Cell]
    warnings: list[str]


def render(results: Results, comparison: Comparison | None = None, home: str = "") -> str:
    """`home` is the address of the book, if the report is part of one."""
    runs = (comparison.charged(results) if comparison else results).runs
    changes = comparison.changes if comparison else []
    columns = [
        _column(label, run, [change for change in changes if change.target == label])
        for label, run in zip(labels(runs), runs, strict=True)
    ]
    origins = {result.origin for run in runs for result in run.results}
    sections = {name for column in columns for name in column.sections}
    outcome = Outcome.of(*runs)
    # One target's failure must not be put down to the others.
    named = [column.run for column in columns if column.outcome.word == outcome.word]
    among = f", among {count(len(runs), 'target')}" if len(named) < len(runs) else ""
    return pages.render(
        "report.html",
        home=home,
        outcome=outcome,
        subject=subject(named) + among,
        ended=ended(runs),
        columns=columns,
        # The folders of generated programs are no sections of a standard.
        sections=[] if origins and None not in origins else sorted(sections),
        rules=_rules(columns),
        comparison=comparison,
        data=listing.data(runs, changes),
    )


def _column(label: str, run: TargetRun, changes: Sequence[Change]) -> Column:
    in_sections = ((section(change.name), change) for change in changes)
    in_rules = ((rule, change) for change in changes for rule in dict.fromkeys(change.rules))
    sections = {name: _section_cell(*pair) for name, pair in _paired(by_section(run), in_sections)}
    rules = {name: _rule_cell(*pair) for name, pair in _paired(by_rule(run), in_rules)}
    return Column(label, run, Outcome.of(run), sections, rules, warnings(run))


def _paired(
    tallies: Mapping[str, Tally], changes: Iterable[tuple[str, Change]]
) -> list[tuple[str, tuple[Tally, list[Change]]]]:
    """A row may have changes and no results, if all of them are lost."""
    rows: dict[str, list[Change]] = defaultdict(list, {name: [] for name in tallies})
    for name, change in changes:
        rows[name].append(change)
    return [(name, (tallies.get(name, Tally()), own)) for name, own in rows.items()]


def _section_cell(tally: Tally, changes: list[Change]) -> Cell:
    text = f"{tally.passes}/{tally.judged}" if tally.judged else "not judged"
    unjudged = [f"{tally.unjudged:,} not judged"] if tally.unjudged else []
    marks = [f"{tally.unexpected:,} listed as failing"] if tally.unexpected else []
    return _cell(tally, changes, text, [*tally.phrases, *unjudged] or ["not run"], marks)


def _rule_cell(tally: Tally, changes: list[Change]) -> Cell:
    text = {
        "failed": f"{tally.failed:,} failed",
        "known": f"{tally.known:,} known",
        "undecided": "in doubt",
        "passed": "passed",
    }.get(tally.worst, "not exercised")
    doubt = f"in doubt, since {count(tally.undecided, 'result')} may have broken it"
    return _cell(tally, changes, text, [doubt] if tally.undecided else tally.phrases or [text], [])


def _cell(
    tally: Tally, changes: list[Change], text: str, phrases: list[str], marks: list[str]
) -> Cell:
    worse = sum(change.regression for change in changes)
    fixed = sum(change.kind == "fixed" for change in changes)
    for number, sign, words in [
        (worse, "▼", "regressed"),
        (fixed, "▲", "fixed"),
        (len(changes) - worse - fixed, "◆", "no longer judged"),
    ]:
        if number:
            marks, phrases = [*marks, f"{sign}{number:,}"], [*phrases, f"{number:,} {words}"]
    return Cell("failed" if worse else tally.worst, text, ", ".join(phrases), marks)


def _rules(columns: list[Column]) -> list[NamedRule]:
    rules = {rule.name: rule for column in columns for rule in column.run.rules}
    for column in columns:
        for result in column.run.results:
            if result.rule:
                rules.setdefault(result.rule.name, result.rule)
        rules |= {name: NamedRule(name=name) for name in column.rules if name not in rules}
    return list(rules.values())
