"""Known failures: the results that are wrong and do not fail the run, for as long as they last."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

import tomli_w
from pydantic import Field

import spec_model
from conformance.departures import CATALOGUE, RETIRED
from conformance.files import toml_files
from conformance.files.inputs import did_you_mean, write_text
from conformance.scenario import Scenario
from conformance.targets.base import Clock, Target
from conformance.targets.names import names_a_class, names_a_file
from reports.results import Result, TargetRun
from reports.tally import is_unsettled
from reports.text import file_names

SHIPPED = Path(__file__).resolve().parents[1] / "known_failures"

FAILING = frozenset({"fail", "late", "timeout", "crash"})
"""The verdicts that count against a target."""


class _File(toml_files.Table):
    format: Literal[1] = 1
    version: str = ""
    departures: list[str] = Field(default=[])
    passes: list[str] = Field(default=[])
    failures: dict[str, str] = Field(default={})
    intermittent: dict[str, str] = Field(default={})


@dataclass(frozen=True)
class KnownFailures:
    """The contents of a known-failures file. The default knows none."""

    departures: tuple[str, ...] = ()
    """Any failure that these explain is known."""
    failures: Mapping[str, str] = field(default_factory=dict)
    """Scenarios that must fail or be undecided, each with a note."""
    intermittent: Mapping[str, str] = field(default_factory=dict)
    """Scenarios, or departures, that may or may not fail."""
    version: str = ""
    """The target's version when the file was written."""
    path: Path | None = None
    passes: frozenset[str] = frozenset()
    """Scenarios that passed when the file was written. They must go on passing."""
    retired: tuple[str, ...] = ()
    """Names in the file that are no longer departures."""

    @property
    def notes(self) -> list[str]:
        return [
            f"{self.path} names the departure {name!r}, which is retired and excuses nothing: "
            + RETIRED[name]
            for name in self.retired
        ]

    @property
    def tolerated(self) -> frozenset[str]:
        """The departures that the file names."""
        return frozenset(self.departures).union(self.intermittent.keys() & CATALOGUE.keys())

    def excused_departures(self, strict: bool) -> frozenset[str]:
        """Those that fail no run: the file's own and, unless `strict`, those of every browser."""
        shared = (name for name, each in CATALOGUE.items() if each.everywhere and not strict)
        return self.tolerated.union(shared)

    def suspected(self, name: str) -> frozenset[str] | None:
        """The departures that the note on a listed failure names. None if there is no note."""
        note = self.failures.get(name)
        return _words(note).intersection(CATALOGUE) if note else None

    def covers(self, scenario: Scenario) -> bool:
        """A shipped file is about the shipped scenarios, whatever a user's own are called."""
        return scenario.shipped or not (self.path and self.path.resolve().parent == SHIPPED)

    def about(self, scenario: Scenario, target: Target) -> Self:
        """What applies to a program. Beyond the shipped suite, a shipped file excuses only a
        browser's own departures: people who bring programs want to see the target's faults."""
        if self.covers(scenario):
            return self
        own = [name for name in self.tolerated if target.name in CATALOGUE[name].browsers]
        return replace(
            self, departures=tuple(own), failures={}, intermittent={}, passes=frozenset()
        )

    def without_scenarios(self) -> Self:
        """The departures alone, for programs other than the scenarios that the file is about."""
        intermittent = {name: note for name, note in self.intermittent.items() if name in CATALOGUE}
        return replace(self, failures={}, intermittent=intermittent, passes=frozenset())

    def excuse(self, result: Result, strict: bool) -> Literal["listed", "browsers"] | None:
        """The value of `result.known`."""
        if result.unsettled == "clock":  # Only what would excuse either verdict will do.
            return "listed" if result.name in self.intermittent else self._by_cause(result, strict)
        if result.verdict not in FAILING and not is_unsettled(result):
            return "listed" if result.verdict == "pass" and result.name in self.failures else None
        if result.name in self.failures or result.name in self.intermittent:
            return "listed"
        return self._by_cause(result, strict)

    def _by_cause(self, result: Result, strict: bool) -> Literal["listed", "browsers"] | None:
        causes = set(result.known_departures)
        if not causes or causes - self.excused_departures(strict):
            return None
        return "listed" if causes & self.tolerated else "browsers"

    def stale(self, results: Iterable[Result], names: Collection[str]) -> list[str]:
        """A sentence for each entry about a scenario that is not among `names`, or is not run."""
        unrun = {result.name for result in results if result.verdict == "unsupported"}
        problems = [
            f"{self.path} lists {name!r}, and there is no such scenario{did_you_mean(name, names)}."
            for name in [*self.failures, *(self.intermittent.keys() - CATALOGUE.keys())]
            if name not in names
        ]
        return problems + [
            f"{self.path} lists {name!r} as a failure, and it is unsupported on this target."
            for name in self.failures
            if name in unrun
        ]

    def lost(
        self, results: Iterable[Result], clock: Clock, left_out: Iterable[str] = ()
    ) -> list[str]:
        """A sentence for each recorded pass that is lost, and would not fail the run by itself."""
        reasons = dict.fromkeys(left_out, "is no longer judged. Its host or syntax is missing.")
        for result in results:
            causes = result.known_departures
            if result.verdict in ("unsupported", "undecided") and not is_unsettled(result):
                reasons[result.name] = f"is no longer judged. {result.reason}"
            # On a real clock, whether a departure shows can be a matter of timing.
            elif result.known and clock == "virtual" and not self.intermittent.keys() & causes:
                reasons[result.name] = f"now fails by {', '.join(causes)}."
        expected = self.passes.difference(self.failures, self.intermittent)
        return [
            f"{self.path} records {name!r} as a pass, and it {reason}"
            for name, reason in reasons.items()
            if name in expected
        ]

    def stale_departures(
        self, results: Collection[Result], scenarios: Mapping[str, Scenario], slack: float | None
    ) -> list[str]:
        """A sentence for each departure that explains no failure, and that a pass rules out."""
        seen = {name for result in results for name in result.known_departures}
        seen |= {departure.name for result in results for departure in result.diagnosis}
        problems = []
        for name in sorted(set(self.departures) - seen):
            for result in (each for each in results if each.verdict == "pass"):
                program, overrides = scenarios[result.name].program, CATALOGUE[name].overrides
                judgement = spec_model.check(program, result.log, slack, overrides=overrides)
                if judgement.limit == "seconds":
                    problems.append(
                        f"{self.path} lists the departure {name!r}, and time ran out before it "
                        f"was known whether {result.name} rules that out."
                    )
                    break
                if judgement.verdict == "fail":
                    problems.append(
                        f"{self.path} lists the departure {name!r}, which explains no failure "
                        f"and would have failed {result.name}."
                    )
                    break
        return problems

    def updated(self, run: TargetRun, names: Collection[str], strict: bool) -> Self:
        """The file under which the run passes. Notes, and entries that were not run, are kept.

        Running out of time is a fact about the machine, and is not recorded.
        """
        results = [result for result in run.results if result.unsettled != "clock"]
        settled = {each.name for each in results if each.verdict != "undecided" or each.unsettled}
        others = replace(self, failures={})
        failures = {
            name: note
            for name, note in self.failures.items()
            if name in names and name not in settled
        }
        intermittent = {
            name: note
            for name, note in self.intermittent.items()
            if name in names or name in CATALOGUE
        }
        for result in results:
            if (result.verdict in FAILING or result.unsettled) and not others.excuse(
                result, strict
            ):
                note = self.failures.get(result.name) or _note(result)
                (intermittent if _is_unsteady(result) else failures)[result.name] = note
        passes = self.passes.intersection(names).difference(run.left_out, (r.name for r in results))
        passes |= {result.name for result in results if result.verdict == "pass"}
        return replace(
            self, failures=failures, intermittent=intermittent, passes=passes, version=run.version
        )


def _words(note: str) -> frozenset[str]:
    return frozenset(re.findall(r"[\w-]+", note))


def _is_unsteady(result: Result) -> bool:
    """Whether --repeat saw the scenario pass as well as fail."""
    return any(seen.verdict == "pass" for seen in result.seen)


def _note(result: Result) -> str:
    if result.diagnosis:
        return ", ".join(departure.name for departure in result.diagnosis)
    return f"{result.verdict}: {result.rule.name}" if result.rule else result.verdict


def load(path: Path) -> KnownFailures:
    """Read a known-failures file, or raise `BadInput`."""
    file = toml_files.read(path, _File)
    for name in file.departures:
        if name not in CATALOGUE and name not in RETIRED:
            cause = f"there is no departure {name!r}{did_you_mean(name, CATALOGUE)}"
            raise toml_files.bad_key(path, ["departures"], cause)
    for name in file.failures.keys() & file.intermittent.keys():
        cause = f"{name!r} is under both [failures] and [intermittent]"
        raise toml_files.bad_key(path, ["intermittent", name], cause)
    in_notes = [word for note in file.failures.values() for word in _words(note)]
    return KnownFailures(
        departures=tuple(name for name in file.departures if name not in RETIRED),
        failures=file.failures,
        intermittent={
            name: note for name, note in file.intermittent.items() if name not in RETIRED
        },
        version=file.version,
        path=path,
        passes=frozenset(file.passes),
        retired=tuple(sorted(RETIRED.keys() & {*file.departures, *file.intermittent, *in_notes})),
    )


def file_in(folder: Path, target: Target) -> Path:
    """A target's file in a folder of known-failures files."""
    return folder / f"{file_names([target.name])[0]}.toml"


def for_target(text: str, target: Target, given: Path | None = None) -> KnownFailures:
    """What applies to `target`, resolved from `text`: a `given` file or folder, or else its own."""
    if given and not given.is_dir():
        return load(given)
    if given and file_in(given, target).exists():
        return load(file_in(given, target))
    if target.known_failures:
        return load(target.known_failures)
    is_built_in = not (names_a_file(text) or names_a_class(text))
    if is_built_in and file_in(SHIPPED, target).exists():
        return load(file_in(SHIPPED, target))
    return KnownFailures()


def save(known: KnownFailures, path: Path) -> None:
    document = {
        "format": 1,
        "version": known.version,
        "departures": sorted(known.departures),
        "passes": sorted(known.passes),
        "failures": dict(sorted(known.failures.items())),
        "intermittent": dict(sorted(known.intermittent.items())),
    }
    write_text(path, tomli_w.dumps({key: value for key, value in document.items() if value}))
