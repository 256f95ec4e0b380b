"""What results add up to. Every report counts in this one way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from reports.results import Result, Standing, TargetRun
from reports.text import count

STANDINGS: tuple[Standing, ...] = (
    "failed",
    "undecided",
    "known",
    "unexpected",
    "passed",
    "unjudged",
)
"""The most serious first."""


def standing(result: Result) -> Standing:
    if is_unsettled(result) and not result.known:
        return "undecided"
    if result.verdict in ("unsupported", "undecided"):
        return "unjudged"
    if result.verdict == "pass":
        return "unexpected" if result.known == "listed" else "passed"
    return "known" if result.known else "failed"


def is_unsettled(result: Result) -> bool:
    """Whether it is `undecided` in a way that may hide a failure, excused or not."""
    return result.verdict == "undecided" and bool(result.unsettled or result.log)


def is_judged(result: Result) -> bool:
    return standing(result) not in ("undecided", "unjudged")


def is_failure(result: Result) -> bool:
    """Whether the target got it wrong, excused or not."""
    return standing(result) in ("failed", "known")


def section(name: str) -> str:
    return name.rpartition("/")[0] or "other"


def labels(runs: Sequence[TargetRun]) -> list[str]:
    """Each run's target, with the version where the name alone would be ambiguous."""
    uses = Counter(run.target for run in runs)
    return [f"{r.target} {r.version}".strip() if uses[r.target] > 1 else r.target for r in runs]


@dataclass(frozen=True)
class Tally:
    failed: int = 0
    undecided: int = 0
    known: int = 0
    unexpected: int = 0
    passed: int = 0
    unjudged: int = 0

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Tally":
        counts = Counter(map(standing, results))
        return cls(*(counts[name] for name in STANDINGS))

    @classmethod
    def of_runs(cls, *runs: TargetRun) -> "Tally":
        """With the programs that were only counted."""
        counts: Counter[Standing] = Counter()
        for run in runs:
            counts.update(map(standing, run.results))
            counts.update(run.unlisted)
        return cls(*(counts[name] for name in STANDINGS))

    @property
    def passes(self) -> int:
        """Every `pass`, expected or not."""
        return self.passed + self.unexpected

    @property
    def judged(self) -> int:
        return self.passes + self.failed + self.known

    @property
    def not_judged(self) -> int:
        return self.undecided + self.unjudged

    @property
    def total(self) -> int:
        return self.judged + self.not_judged

    @property
    def phrases(self) -> list[str]:
        """Each count that is not zero, in words, but for `unjudged`."""
        parts = [
            (self.passed, f"{self.passed:,} passed"),
            (self.failed, f"{self.failed:,} failed"),
            (self.undecided, f"{self.undecided:,} undecided"),
            (self.known, count(self.known, "known failure")),
            (self.unexpected, f"{self.unexpected:,} passed unexpectedly"),
        ]
        return [text for number, text in parts if number]

    @property
    def worst(self) -> Standing:
        if self.failed or self.unexpected:
            return "failed"
        if self.undecided:
            return "undecided"
        return "known" if self.known else "passed" if self.passed else "unjudged"


def rules_judged(result: Result) -> list[str]:
    """The rules that a result is evidence on: a failure says nothing of rules it did not break."""
    if result.verdict == "pass":
        return result.rules
    if not is_failure(result):
        return []
    broken = [result.rule.name] if result.rule else []
    return list(dict.fromkeys(broken + (result.rules if result.diagnosis else [])))


def by_section(run: TargetRun) -> dict[str, Tally]:
    return _tallies((section(result.name), result) for result in run.results)


def by_rule(run: TargetRun) -> dict[str, Tally]:
    """A rule that is absent was not exercised. One that is `undecided` is in doubt: no result
    is known to have broken it, but some may have, so its passes may be accidents."""
    tallies = _tallies((rule, result) for result in run.results for rule in rules_judged(result))
    # An unexpected pass is a fault in the known failures, and keeps the rule like any other pass.
    tallies = {rule: replace(t, passed=t.passes, unexpected=0) for rule, t in tallies.items()}
    for rule, number in Counter(rule for each in run.results for rule in each.suspects).items():
        if rule not in tallies or tallies[rule].worst == "passed":
            tallies[rule] = Tally(undecided=number)
    return tallies


def rules_that_are(tallies: Mapping[str, Tally], *standings: Standing) -> list[str]:
    return sorted(rule for rule, tally in tallies.items() if tally.worst in standings)


def _tallies(pairs: Iterable[tuple[str, Result]]) -> dict[str, Tally]:
    groups = defaultdict(list)
    for key, result in pairs:
        groups[key].append(result)
    return {key: Tally.of(results) for key, results in groups.items()}


def warnings(run: TargetRun) -> list[str]:
    """What is wrong with the run as a whole."""
    found = list(run.problems)
    if run.interrupted:
        found.append("The run was interrupted, so these results are incomplete.")
    if failures := run.unlisted.get("failed"):
        found.append(f"{count(failures, 'more program')} failed, beyond those listed.")
    if undecided := run.unlisted.get("undecided"):
        found.append(f"{count(undecided, 'more program')} had no verdict, beyond those listed.")
    if not Tally.of_runs(run).judged:
        found.append("Nothing was judged.")
    return found
