"""The HTML report. The matrix is in the markup; the script lists results as they are asked for."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from reports import pages, wording
from reports.compare import Comparison
from reports.highlight import highlight
from reports.results import NamedRule, Result, Results, TargetRun
from reports.tally import (
    Tally,
    by_rule,
    by_section,
    labels,
    rules_judged,
    section,
    standing,
    warnings,
)
from reports.text import lines_of, web_address

COLOURED = 600
"""How many different programs get syntax colours, failures first. Colouring is slow."""

_ORDER = ("failed", "unexpected", "undecided", "known", "unjudged", "passed")


@dataclass(frozen=True)
class Column:
    label: str
    run: TargetRun
    tally: Tally
    sections: dict[str, Tally]
    rules: dict[str, Tally]
    warnings: list[str]


def render(results: Results, comparison: Comparison | None = None, home: str = "") -> str:
    """`home` is the address of the book, if the report is part of one."""
    columns = [
        Column(label, run, Tally.of_runs(run), by_section(run), by_rule(run), warnings(run))
        for label, run in zip(labels(results.runs), results.runs, strict=True)
    ]
    ended = max((run.ended for run in results.runs), default=0)
    return pages.render(
        "report.html",
        home=home,
        columns=columns,
        tally=Tally.of_runs(*results.runs),
        sections=sorted({name for column in columns for name in column.sections}),
        rules=_rules(columns),
        comparison=comparison,
        ended=datetime.fromtimestamp(ended, UTC) if ended > 0 else None,
        data=_data(columns, comparison),
    )


def _rules(columns: list[Column]) -> list[NamedRule]:
    rules = {rule.name: rule for column in columns for rule in column.run.rules}
    for column in columns:
        for result in column.run.results:
            if result.rule:
                rules.setdefault(result.rule.name, result.rule)
        rules |= {name: NamedRule(name=name) for name in column.rules if name not in rules}
    return list(rules.values())


def _data(columns: list[Column], comparison: Comparison | None) -> dict[str, object]:
    changes = {(c.target, c.name): c for c in comparison.changes} if comparison else {}
    placed = [(at, result) for at, column in enumerate(columns) for result in column.run.results]
    placed.sort(key=lambda pair: (_ORDER.index(standing(pair[1])), pair[1].name, pair[0]))
    programs: dict[str, int] = {}
    rows = []
    for at, result in placed:
        row = _row(result) | {"target": at}
        if result.script:
            row["program"] = programs.setdefault(result.script, len(programs))
        if change := changes.get((columns[at].label, result.name)):
            row["change"] = {"kind": change.kind, "before": change.before}
        rows.append(row)
    return {
        "targets": [column.label for column in columns],
        "coloured": [highlight(script) for script in list(programs)[:COLOURED]],
        "plain": [script.replace("\r\n", "\n").rstrip() for script in list(programs)[COLOURED:]],
        "results": rows,
    }


def _row(result: Result) -> dict[str, Any]:
    """What the page shows of a result, without the keys that are empty."""
    cited = [result.rule.url] if result.rule else []
    row = {
        "name": result.name,
        "section": section(result.name),
        "title": result.title,
        "verdict": result.verdict,
        "standing": standing(result),
        "reason": wording.cause(result.reason) if result.rule else result.reason,
        "excuse": wording.excuse(result),
        "html": result.html.strip(),
        "clicks": result.clicks,
        "log": lines_of(result.log),
        "nearest": lines_of(result.nearest),
        "line": result.line,
        "expected": result.expected,
        "rule": result.rule and (result.rule.text or result.rule.name),
        "rules": rules_judged(result) + result.suspects,
        "diagnosis": [d.model_dump() | {"url": web_address(d.url)} for d in result.diagnosis],
        "spec": [
            {"text": url, "url": web_address(url)}
            for url in dict.fromkeys(cited + result.spec)
            if url
        ],
        "seen": [seen.model_dump() | {"log": lines_of(seen.log)} for seen in result.seen],
        "stderr": result.stderr.replace("\r\n", "\n"),
        "rerun": result.rerun,
    }
    return {key: value for key, value in row.items() if value}
