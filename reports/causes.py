"""A run's failures, by cause. This only sorts what the results say, so it suits any result file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from reports.results import Cause, NamedDeparture, NamedRule, Result, TargetRun
from reports.tally import is_failure, standing
from reports.text import count

_FOR_BEING_TIED = 100
_OTHERS = {"timeout": "hangs", "crash": "crashes", "late": "fires a timer late"}


@dataclass(frozen=True)
class Group:
    """The failures of one cause."""

    departures: list[NamedDeparture]
    rule: NamedRule | None
    results: list[Result]
    """Those that fail the run come first, and of them the smallest."""

    @property
    def smallest(self) -> Result:
        return self.results[0]

    @property
    def examples(self) -> list[Result]:
        """The smallest. With no departure to unite them, each shrunk one may show another fault."""
        shrunk = [each for each in self.results[1:] if each.origin == "shrunk"]
        return [self.smallest, *([] if self.departures else shrunk)]

    @property
    def is_new(self) -> bool:
        """Whether any of them fails the run."""
        return standing(self.smallest) == "failed"

    @property
    def name(self) -> str:
        names = [each.name for each in self.departures]
        return " + ".join(names) or (self.rule.name if self.rule else self.smallest.verdict)

    @property
    def title(self) -> str:
        if self.departures:
            return self.name
        return f"breaks the rule {self.name}" if self.rule else _OTHERS.get(self.name, "fails")

    @property
    def extent(self) -> str:
        known = sum(standing(result) == "known" for result in self.results)
        return count(len(self.results), "failure") + (f", {known:,} known" if known else "")


def size(result: Result) -> int:
    """In characters, and some more for a program that will not run just anywhere."""
    texts = [result.script, result.html, *result.files.values()]
    is_tied = bool(result.clicks or result.page or result.files) or "$loop" in result.script
    return sum(map(len, texts)) + _FOR_BEING_TIED * is_tied


def groups_of(results: Iterable[Result]) -> list[Group]:
    """The largest first. A failure that takes several departures, each of which is a cause by
    itself, counts under the one that fails the run most."""
    members: dict[tuple[tuple[str, ...], str], list[Result]] = defaultdict(list)
    for result in filter(is_failure, results):
        names = tuple(sorted(each.name for each in result.diagnosis))
        members[names, "" if names else _symptom(result)].append(result)
    own = {key: sorted(results, key=size) for key, results in members.items()}
    for names, _ in own:
        parts = [((name,), "") for name in names]
        if len(parts) > 1 and all(part in own for part in parts):
            members[max(parts, key=lambda part: _weight(own[part]))] += members.pop((names, ""))
    groups = []
    for key, group in members.items():
        first = own[key][0]
        group.sort(key=lambda each: (bool(each.known), len(each.diagnosis), size(each), each.name))
        groups.append(Group(first.diagnosis, first.rule, group))
    return sorted(groups, key=lambda group: (-len(group.results), group.name))


def _weight(results: list[Result]) -> tuple[int, int]:
    return sum(not result.known for result in results), len(results)


def _symptom(result: Result) -> str:
    return f"rule {result.rule.name}" if result.rule else result.verdict


def summarised(run: TargetRun) -> list[Cause]:
    return [
        Cause(
            departures=[each.name for each in group.departures],
            rule=group.rule.name if group.rule else None,
            results=[result.name for result in group.results],
        )
        for group in groups_of(run.results)
    ]
