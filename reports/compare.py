"""What broke and what was fixed since an older run."""

from dataclasses import dataclass
from typing import Literal

from reports.merge import merge
from reports.results import Result, Results, Run
from reports.tally import is_failure, labels

Kind = Literal["broke", "new failure", "fixed", "no longer judged"]
KINDS: tuple[Kind, ...] = ("broke", "new failure", "fixed", "no longer judged")


@dataclass(frozen=True)
class Change:
    kind: Kind
    target: str
    name: str
    before: str
    after: str

    @property
    def regression(self) -> bool:
        return self.kind in ("broke", "new failure")


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    """Regressions first."""
    compared: int
    """How many results are in both runs."""
    missing: int
    """How many old results the new run does not have."""

    @property
    def regressions(self) -> int:
        return sum(change.regression for change in self.changes)

    @property
    def headline(self) -> str:
        fixed = sum(change.kind == "fixed" for change in self.changes)
        line = f"{self.regressions:,} regressed, {fixed:,} fixed, {self.compared:,} compared"
        return line + (f", {self.missing:,} only in the old run" if self.missing else "")


def compare(old: Results, new: Results) -> Comparison:
    old, new = merge([old]), merge([new])
    changes = []
    matched = set()
    for label, run in zip(labels(new.runs), new.runs, strict=True):
        baseline = _baseline(run, old)
        earlier = {result.name: result for result in baseline.results}
        for result in run.results:
            before = earlier.get(result.name)
            if before:
                matched.add((baseline.target, baseline.version, result.name))
            if kind := _kind(before, result):
                was = before.verdict if before else "absent"
                changes.append(Change(kind, label, result.name, was, result.verdict))
    changes.sort(key=lambda change: KINDS.index(change.kind))
    return Comparison(changes, len(matched), sum(len(r.results) for r in old.runs) - len(matched))


def _baseline(run: Run, old: Results) -> Run:
    """The old run of the same version or, after an upgrade, the target's last one."""
    runs = [other for other in old.runs if other.target == run.target]
    runs.sort(key=lambda other: other.version == run.version)
    return runs[-1] if runs else Run(target=run.target, results=[])


def _kind(before: Result | None, after: Result) -> Kind | None:
    passed = before is not None and before.verdict == "pass"
    failed = before is not None and is_failure(before)
    if is_failure(after):
        return "broke" if passed else None if failed or after.known else "new failure"
    if after.verdict == "pass":
        return "fixed" if failed else None
    return "no longer judged" if passed or failed else None
