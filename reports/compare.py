"""What broke and what was fixed since an older run."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from reports.merge import merge
from reports.outcome import ended, subject
from reports.results import Result, Results, Standing, TargetRun
from reports.tally import is_failure, is_judged, labels, rules_judged, standing
from reports.text import count

Kind = Literal["broke", "lost", "new failure", "newly undecided", "fixed", "no longer judged"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_NOTHING = "Nothing was compared: no result was judged in both this run and the old one."
_LEFT_OUT = "It was not run: the target lacks its host or its syntax."


@dataclass(frozen=True)
class Change:
    kind: Kind
    target: str
    old: Result | None
    new: Result

    @property
    def name(self) -> str:
        return self.new.name

    @property
    def before(self) -> str:
        return self.old.verdict if self.old else "absent"

    @property
    def after(self) -> str:
        return self.new.verdict

    @property
    def regression(self) -> bool:
        return self.kind not in ("fixed", "no longer judged")

    @property
    def rules(self) -> list[str]:
        """The rules that it bears on: those of the failure, or of the verdict that has gone."""
        side = self.old if self.old and is_judged(self.old) and not is_failure(self.new) else None
        return rules_judged(side or self.new) + (side or self.new).suspects


@dataclass(frozen=True)
class Comparison:
    old_run: str
    """Its file, its targets and its time, as far as they are known."""
    changes: list[Change]
    """Regressions first."""
    compared: int
    """How many results are in both runs."""
    missing: list[tuple[str, Result]]
    """The old results that the new run does not have, each with its target."""
    gaps: list[tuple[str, str]]
    """Each target in which a regression could not have shown, and why. With no run, no name."""
    not_run: list[str]
    """The targets that only the old run has."""

    @property
    def regressions(self) -> int:
        return sum(change.regression for change in self.changes)

    @property
    def unchecked(self) -> list[tuple[str, Result]]:
        """The old passes that were not run again."""
        return [(target, result) for target, result in self.missing if result.verdict == "pass"]

    @property
    def tone(self) -> Standing:
        """`passed` only if all that the old run judged was judged again, and is no worse."""
        if self.regressions or self.gaps:
            return "failed"
        has_shrunk = any(is_judged(result) for _, result in self.missing)
        has_shrunk |= any(change.kind == "no longer judged" for change in self.changes)
        return "undecided" if has_shrunk else "passed"

    @property
    def headline(self) -> str:
        kinds = Counter(change.kind for change in self.changes)
        line = f"{self.regressions:,} regressed, {kinds['fixed']:,} fixed, "
        if hidden := kinds["no longer judged"]:
            line += f"{count(hidden, 'failure')} no longer judged, "
        line += f"{self.compared:,} compared"
        line += f", {len(self.missing):,} only in the old run" if self.missing else ""
        line += f", {len(self.unchecked):,} of which passed" if self.unchecked else ""
        return line + (f" (not run now: {', '.join(self.not_run)})" if self.not_run else "")

    def charged(self, results: Results) -> Results:
        """The new results, in which each regression or gap is a problem of its run."""
        runs = [
            run.model_copy(update={"problems": run.problems + self._problems(label)})
            for label, run in zip(labels(results.runs), results.runs, strict=True)
        ]
        return Results(runs=runs)

    def _problems(self, target: str) -> list[str]:
        found = [why for name, why in self.gaps if name == target]
        own = (each for each in self.changes if each.target == target and each.regression)
        if kinds := Counter(each.kind for each in own):
            how = ", ".join(f"{kind}: {number:,}" for kind, number in kinds.items())
            found.append(f"{count(kinds.total(), 'result')} regressed since the old run ({how}).")
        return found


def compare(old: Results, new: Results, old_file: str = "") -> Comparison:
    old, new = merge([old]), merge([new])
    changes, gaps = [], []
    matched = set()
    blind, seeing = [], False
    for label, run in zip(labels(new.runs), new.runs, strict=True):
        baseline = _baseline(run, old)
        left_out = [
            Result(name=name, verdict="unsupported", reason=_LEFT_OUT) for name in run.left_out
        ]
        now = {each.name: each for each in [*left_out, *run.results]}
        earlier = {
            each.name: each
            for each in baseline.results
            if each.name in now and _is_same_test(each, now[each.name])
        }
        for name, result in now.items():
            if kind := _kind(earlier.get(name), result):
                changes.append(Change(kind, label, earlier.get(name), result))
        matched |= {(baseline.target, baseline.version, name) for name in earlier}
        if any(is_judged(before) and is_judged(now[name]) for name, before in earlier.items()):
            seeing = True
        else:
            blind.append((label, any(map(is_judged, baseline.results))))
        if run.interrupted:
            gaps.append((label, "A regression may be among the results that are missing."))
    # A target that is new has nothing to be compared with. That is no gap beside one that has.
    gaps += [(label, _NOTHING) for label, has_a_past in blind if has_a_past or not seeing]
    changes.sort(key=lambda change: KINDS.index(change.kind))
    missing = [
        (label, result)
        for label, run in zip(labels(old.runs), old.runs, strict=True)
        for result in run.results
        if (run.target, run.version, result.name) not in matched
    ]
    not_run = sorted({run.target for run in old.runs} - {run.target for run in new.runs})
    gaps = gaps if new.runs else [("", _NOTHING)]
    about = ", ".join(filter(None, [subject(old.runs), ended(old.runs)]))
    old_run = f"{old_file} ({about})" if old_file else about
    return Comparison(old_run, changes, len(matched), missing, gaps, not_run)


def _is_same_test(old: Result, new: Result) -> bool:
    """Of two results with one name. A scenario stays itself when it is edited. A generated
    program's name is only a number, which another release or other features give to another."""
    return old.program == new.program or not (old.origin or new.origin)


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
