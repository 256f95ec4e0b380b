"""What implementations really printed for each scenario."""

from collections import defaultdict
from dataclasses import dataclass, field

from reports.book.documents import Book, Listing
from reports.results import Result
from reports.tally import is_failure, labels


@dataclass
class PrintedOrder:
    """One outcome, and the targets that had it."""

    result: Result
    targets: list[tuple[str, str]] = field(default_factory=list)
    """Names and versions."""


@dataclass
class CaseResults:
    judged: list[PrintedOrder] = field(default_factory=list)
    unjudged: list[tuple[str, Result]] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    """Targets whose result is for another program of the same name."""

    @property
    def failing(self) -> list[str]:
        failures = [each for each in self.judged if is_failure(each.result)]
        return list(dict.fromkeys(name for each in failures for name, _ in each.targets))


def by_case(book: Book) -> dict[str, CaseResults]:
    programs = {case.name: case.program for case in book.cases}
    found = {name: CaseResults() for name in programs}
    groups: dict[str, dict[object, PrintedOrder]] = defaultdict(dict)
    for label, run in zip(labels(book.results.runs), book.results.runs, strict=True):
        for result in run.results:
            if result.name not in programs:
                continue
            if not _ran(result, programs[result.name]):
                found[result.name].outdated.append(label)
            elif result.verdict != "pass" and not is_failure(result):
                found[result.name].unjudged.append((label, result))
            else:
                for each in _each_order(result):
                    key = (each.verdict, tuple(each.log))
                    order = groups[result.name].setdefault(key, PrintedOrder(each))
                    order.targets.append((run.target, run.version))
    for name, group in groups.items():
        found[name].judged = sorted(group.values(), key=lambda each: is_failure(each.result))
    return found


def _ran(result: Result, program: Listing) -> bool:
    """As far as the result tells: it need not hold its program, and never holds the responses."""
    ran = (result.script, result.html, result.files, result.clicks)
    return not result.script or ran == (program.source, program.html, program.files, program.clicks)


def _each_order(result: Result) -> list[Result]:
    """The result, and one for each other order that --repeat saw."""
    return [result] + [
        Result(name=result.name, verdict=seen.verdict, log=seen.log)
        for seen in result.seen
        if seen.log != result.log
    ]
