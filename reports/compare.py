"""What broke and what was fixed since an older run."""

from dataclasses import dataclass
from typing import Literal, get_args

from reports.merge import merge
from reports.results import GENERATED, Result, Results, TargetRun
from reports.tally import is_failure, is_judged, labels, standing
from reports.text import count

Kind = Literal["broke", "lost", "new failure", "newly undecided", "fixed", "no longer judged"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_NOTHING = "Nothing was compared: no result was judged in both this run and the old one."


@dataclass(frozen=True)
class Change:
    kind: Kind
    target: str
    name: str
    before: str
    after: str

    @property
    def regression(self) -> bool:
        return self.kind not in ("fixed", "no longer judged")


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    """Regressions first."""
    compared: int
    """How many results are in both runs."""
    missing: int
    """How many old results the new run does not have."""
    gaps: list[tuple[str, str]]
    """Each target in which a regression could not have shown, and why. With no run, no name."""
    not_run: list[str]
    """The targets that only the old run has."""

    @property
    def regressions(self) -> int:
        return sum(change.regression for change in self.changes)

    @property
    def headline(self) -> str:
        fixed = sum(change.kind == "fixed" for change in self.changes)
        line = f"{self.regressions:,} regressed, {fixed:,} fixed, {self.compared:,} compared"
        line += f", {self.missing:,} only in the old run" if self.missing else ""
        return line + (f" (not run now: {', '.join(self.not_run)})" if self.not_run else "")

    def problems(self, target: str) -> list[str]:
        """Why the reports of this target must not be green."""
        found = [why for name, why in self.gaps if name == target]
        if number := sum(each.regression for each in self.changes if each.target == target):
            found.append(f"{count(number, 'result')} regressed since the old run.")
        return found


def compare(old: Results, new: Results) -> Comparison:
    old, new = merge([old]), merge([new])
    changes, gaps = [], []
    matched = set()
    blind, seeing = [], False
    for label, run in zip(labels(new.runs), new.runs, strict=True):
        baseline = _baseline(run, old)
        earlier = {result.name: result for result in baseline.results}
        left_out = [Result(name=name, verdict="unsupported") for name in run.left_out]
        now = {each.name: each for each in [*left_out, *run.results]}
        for name in earlier.keys() & now.keys():
            # A seed gives other programs in another release, or for other features.
            if name.startswith(GENERATED) and earlier[name].script != now[name].script:
                del earlier[name]
        for name, result in now.items():
            before = earlier.get(name)
            if kind := _kind(before, result):
                was = before.verdict if before else "absent"
                changes.append(Change(kind, label, name, was, result.verdict))
        shared = earlier.keys() & now.keys()
        matched |= {(baseline.target, baseline.version, name) for name in shared}
        if any(is_judged(earlier[name]) and is_judged(now[name]) for name in shared):
            seeing = True
        else:
            blind.append((label, any(map(is_judged, baseline.results))))
        if run.interrupted:
            gaps.append((label, "A regression may be among the results that are missing."))
    # A target that is new has nothing to be compared with. That is no gap beside one that has.
    gaps += [(label, _NOTHING) for label, has_a_past in blind if has_a_past or not seeing]
    changes.sort(key=lambda change: KINDS.index(change.kind))
    missing = sum(len(run.results) for run in old.runs) - len(matched)
    not_run = sorted({run.target for run in old.runs} - {run.target for run in new.runs})
    gaps = gaps if new.runs else [("", _NOTHING)]
    return Comparison(changes, len(matched), missing, gaps, not_run)


def _baseline(run: TargetRun, old: Results) -> TargetRun:
    """The old run of the same version or, after an upgrade, the target's last one."""
    runs = [other for other in old.runs if other.target == run.target]
    runs.sort(key=lambda other: other.version == run.version)
    return runs[-1] if runs else TargetRun(target=run.target, results=[])


def _kind(before: Result | None, after: Result) -> Kind | None:
    passed = before is not None and before.verdict == "pass"
    failed = before is not None and is_failure(before)
    if is_failure(after):
        return "broke" if passed else None if failed or after.known else "new failure"
    if after.verdict == "pass":
        return "fixed" if failed else None
    if passed:
        return "lost"
    if failed:
        return "no longer judged"
    # Where the clock ran out, a faster machine may have found a new failure.
    as_before = before and before.verdict == "undecided" and after.unsettled != "clock"
    return "newly undecided" if standing(after) == "undecided" and not as_before else None
