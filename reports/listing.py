"""What the report's script is given: the causes, the results and their programs."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from reports import wording
from reports.causes import Group, groups_of, size
from reports.compare import Change
from reports.highlight import highlight
from reports.results import Result, Standing, TargetRun
from reports.tally import labels, rules_judged, section, standing
from reports.text import count, language_of, lines_of, web_address

COLOURED = 600
"""How many different texts get syntax colours, those of failures first. Colouring is slow."""

_ORDER = ("failed", "unexpected", "undecided", "known", "unjudged", "passed")
_OTHER_CAUSES = {
    "passed unexpectedly": "The known failures list these: remove the entries.",
    "undecided": "These could not be judged, and so may be wrong.",
    "lost": "These passed in the old run, and are no longer judged.",
}


class _Cause(NamedTuple):
    """A cause of failures, or another reason why a run is not green."""

    target: int
    title: str
    text: str
    standing: Standing
    extent: str
    results: list[Result]
    examples: list[Result]


class _Programs:
    """Each program once, and each text of theirs once."""

    def __init__(self) -> None:
        self.programs: list[dict[str, Any]] = []
        self._numbers: dict[Hashable, int] = {}
        self._texts: dict[tuple[str, str], int] = {}

    def number(self, result: Result) -> int:
        number = self._numbers.setdefault(result.program, len(self.programs))
        if number == len(self.programs):
            main = ("Page", "html") if result.page else ("Program", "js")
            parts = [(*main, result.script), ("The page's body", "html", result.html)]
            parts = [part for part in parts if part[2].strip()]
            parts += [(name, language_of(name), text) for name, text in result.files.items()]
            numbered = [(name, self._text(text, language)) for name, language, text in parts]
            self.programs.append(_filled({"parts": numbered, "clicks": result.clicks}))
        return number

    def _text(self, text: str, language: str) -> int:
        key = text.replace("\r\n", "\n").rstrip(), language
        return self._texts.setdefault(key, len(self._texts))

    def data(self) -> dict[str, object]:
        return {
            "programs": self.programs,
            "texts": [text for text, _ in self._texts],
            "coloured": [highlight(*key) for key in list(self._texts)[:COLOURED]],
        }


def data(runs: Sequence[TargetRun], changes: Sequence[Change]) -> dict[str, object]:
    targets = labels(runs)
    causes = [
        cause
        for at, run in enumerate(runs)
        for cause in _causes(at, run, [each for each in changes if each.target == targets[at]])
    ]
    causes.sort(key=lambda cause: (_ORDER.index(cause.standing), -len(cause.results)))
    ranks = {
        (cause.target, result.name): (number, place)
        for number, cause in enumerate(causes)
        for place, result in enumerate(cause.results)
    }
    changed = {(targets.index(change.target), change.name): change for change in changes}
    # A change also stands for a scenario that is no longer run, and so has no result.
    results = {key: change.new for key, change in changed.items()}
    results |= {(at, result.name): result for at, run in enumerate(runs) for result in run.results}

    def order(key: tuple[int, str]) -> tuple[object, ...]:
        return _ORDER.index(standing(results[key])), ranks.get(key, ()), key[1], key[0]

    places = {key: place for place, key in enumerate(sorted(results, key=order))}
    programs, rows = _Programs(), []
    for key in places:
        row = _row(results[key], changed.get(key))
        row |= {"target": key[0], "program": programs.number(results[key])}
        rows.append(row | ({"cause": ranks[key][0]} if key in ranks else {}))
    listed = [
        cause._asdict()
        | {
            "results": len(cause.results),
            "examples": [places[cause.target, each.name] for each in cause.examples],
        }
        for cause in causes
    ]
    return {"targets": targets, "causes": listed, "results": rows, **programs.data()}


def _causes(target: int, run: TargetRun, changes: Sequence[Change]) -> Iterator[_Cause]:
    for group in groups_of(run.results):
        about = group.title, _about(group), standing(group.smallest), group.extent
        yield _Cause(target, *about, group.results, group.examples)
    lost = [each.new for each in changes if each.kind == "lost"]
    others: list[tuple[str, Standing, list[Result]]] = [
        ("passed unexpectedly", "unexpected", _those(run.results, "unexpected")),
        ("undecided", "undecided", _those(run.results, "undecided")),
        ("lost", "failed", _those(lost, "unjudged")),
    ]
    for title, tone, own in others:
        if own:
            extent = count(len(own), "result")
            yield _Cause(target, title, _OTHER_CAUSES[title], tone, extent, own, own[:1])


def _those(results: Iterable[Result], kind: Standing) -> list[Result]:
    return sorted((each for each in results if standing(each) == kind), key=size)


def _about(group: Group) -> str:
    if group.departures:
        return " ".join(each.text for each in group.departures)
    if group.rule:
        return group.rule.text and f"This does not hold: {group.rule.text}"
    return group.smallest.reason if len(group.results) == 1 else ""


def _row(result: Result, change: Change | None) -> dict[str, Any]:
    cited = [result.rule.url] if result.rule else []
    rules = rules_judged(result) + result.suspects + (change.rules if change else [])
    row = {
        "name": result.name,
        "section": section(result.name),
        "title": result.title,
        "shrunk": result.origin == "shrunk",
        "excuse": wording.excuse(result),
        "note": wording.WITHOUT_CLEAN_UP if result.without_clean_up else "",
        "expected": result.expected,
        "rule": result.rule and result.rule.model_dump(include={"name", "text"}),
        "rules": list(dict.fromkeys(rules)),
        "diagnosis": [d.model_dump() | {"url": web_address(d.url)} for d in result.diagnosis],
        "spec": [
            {"text": url, "url": web_address(url)}
            for url in dict.fromkeys(cited + result.spec)
            if url
        ],
        "seen": [seen.model_dump() | {"log": lines_of(seen.log)} for seen in result.seen],
        "stderr": result.stderr.replace("\r\n", "\n"),
        "rerun": result.rerun,
        "change": change and _change(change),
    }
    return _outcome(result) | _filled(row)


def _change(change: Change) -> dict[str, Any]:
    old, new = change.old, change.new
    better = "passed" if change.kind == "fixed" else "undecided"
    return _filled(
        {
            "label": f"{change.kind} (was {change.before})",
            "tone": "failed" if change.regression else better,
            "old": old and _outcome(old),
            "edited": old and new.script and old.program != new.program,
        }
    )


def _outcome(result: Result) -> dict[str, Any]:
    """What a target did with a program."""
    names = {"known": f"known {result.verdict}", "unexpected": "unexpected pass"}
    return _filled(
        {
            "standing": standing(result),
            "label": names.get(standing(result), result.verdict),
            "reason": wording.cause(result.reason) if result.rule else result.reason,
            "log": lines_of(result.log),
            "nearest": lines_of(result.nearest),
            "line": result.line,
        }
    )


def _filled(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
