"""The suite as pytest tests, for an implementation's own repository:

    from conformance.pytest_plugin import conformance_tests

    TestConformance = conformance_tests("my_loop.py:Loop", known_failures="known-failures.toml")

It registers no hook, so it costs nothing in a project that does not import it.
"""

import inspect
import os
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import hypothesis
import pytest

from conformance.cli.text import printable
from conformance.generate import programs as program_strategy
from conformance.generate.fuzz.campaign import are_rare
from conformance.scenario import Scenario, shipped_names
from conformance.suite import known, runner, selection
from conformance.suite.inquiry import Case, Inquiry
from conformance.suite.judge import Settings, features_of, judge
from conformance.targets import registry
from conformance.targets.base import Target, TargetError
from conformance.targets.names import names_a_class
from reports.results import Result, Standing
from reports.tally import is_judged, standing
from reports.wording import details, headline
from spec_model.program import HostName, Program


class ConformanceFailure(AssertionError):
    """The target got a program wrong. Nothing else, such as a failed start, can be an xfail."""


class _Shared:
    """One started target for each pytest process, made when the first test needs it."""

    def __init__(self, text: str, settings: Settings) -> None:
        self.text, self.settings = text, settings
        self.cases: list[Case] = []
        """All that has been judged on it. A diagnosis must fit these too."""
        self._inquiry: Inquiry | None = None
        self._target: Target | None = None
        self._error = ""

    def get(self, config: pytest.Config) -> Target:
        if not self._target and not self._error:
            target = registry.resolve(self.text)
            config.add_cleanup(target.stop)
            try:
                target.start()
                self._target = target
            except TargetError as error:
                self._error = _shown(str(error))
        if not self._target:
            pytest.fail(self._error, pytrace=False)
        return self._target

    def diagnosed(self, case: Case) -> Result:
        assert self._target
        self._inquiry = self._inquiry or Inquiry.on(self._target, self.settings)
        named = self._inquiry.with_names_so_far(case[0].program, case[1])
        return named if named.diagnosis else self._inquiry.diagnosed([*self.cases, case])[-1]


def conformance_tests(
    target: str | type,
    *,
    known_failures: str | Path | None = None,
    scenarios: str | Path | Sequence[str | Path] = (),
    programs: int = 100,
    host: HostName = "html",
    strict: bool = False,
    timeout: float = 10,
) -> type:
    """A class of tests: one for each scenario, and one that tries generated programs.

    `target` is a loop class, or what `loopspec test` takes. Paths are relative to the file that
    calls this. `scenarios` replaces the shipped suite. With `programs=0` none are generated.
    """
    caller = sys._getframe(1).f_globals
    folder = Path(caller.get("__file__", "")).resolve().parent
    text = _text_of(target, folder)
    given = None if known_failures is None else folder / known_failures
    described = registry.resolve(text)
    excused = known.for_target(text, described, given)
    paths = [
        folder / each for each in ([scenarios] if isinstance(scenarios, str | Path) else scenarios)
    ]
    loaded = selection.gather(paths)
    chosen = [
        each
        for each in selection.choose(loaded, (), host)
        # A recorded pass stays, so that losing it fails.
        if not (each.shipped and described.cannot_read(each.program)) or each.name in excused.passes
    ]
    settings = Settings(excused, strict, timeout=timeout)
    shared = _Shared(text, settings)
    flags = [word for path in paths for word in ("--scenarios", _short(path))]
    flags += ["--known-failures", _short(given)] if given else []
    flags += ["--strict"] * strict

    class TestConformance:
        @pytest.mark.parametrize("scenario", [_case(each, excused) for each in chosen])
        def test_scenario(self, scenario: Scenario, pytestconfig: pytest.Config) -> None:
            __tracebackhide__ = True
            rerun = runner.rerun_command(text, scenario, flags)
            started = shared.get(pytestconfig)
            result = judge(started, scenario, settings, rerun)
            listed = excused.covers(scenario) and scenario.name in excused.failures
            if listed and result.verdict == "unsupported":
                pytest.fail(_shown(f"A known failure is stale. {headline(result)}"), pytrace=False)
            for loss in excused.lost([result], started.clock) if excused.covers(scenario) else ():
                pytest.fail(_shown(loss), pytrace=False)
            shared.cases.append(case := (scenario, result))
            _conclude(shared.diagnosed(case) if standing(result) == "failed" else result, listed)

        def test_something_is_judged(self, pytestconfig: pytest.Config) -> None:
            started = shared.get(pytestconfig)
            if not any(is_judged(judge(started, each, settings)) for each in chosen):
                pytest.fail("No scenario can be judged on this target.", pytrace=False)

        if excused.path:

            def test_known_failures_name_scenarios(self) -> None:
                for note in excused.notes:
                    warnings.warn(note, stacklevel=1)
                if problems := excused.stale([], {each.name for each in loaded} | shipped_names()):
                    pytest.fail(_shown("\n".join(problems)), pytrace=False)

        if programs:

            def test_generated_programs(self, pytestconfig: pytest.Config) -> None:
                __tracebackhide__ = True
                _try_generated(shared.get(pytestconfig), shared, programs, host)

    TestConformance.__module__ = caller["__name__"]
    return TestConformance


def _text_of(target: str | type, folder: Path) -> str:
    """The TARGET as seen from the working directory."""
    if isinstance(target, str):
        place = target.rpartition(":")[0] if names_a_class(target) else target
        is_file = place.lower().endswith((".py", ".toml"))
        return _short(folder / place) + target.removeprefix(place) if is_file else target
    if "<locals>" in target.__qualname__:
        raise TypeError(f"{target.__name__} runs in a worker: define it at the top of a module")
    return f"{_short(Path(inspect.getfile(target)))}:{target.__qualname__}"


def _short(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def _case(scenario: Scenario, excused: known.KnownFailures) -> Any:
    marks = []
    if excused.covers(scenario) and scenario.name in excused.failures:
        reason = excused.failures[scenario.name]
        marks = [pytest.mark.xfail(reason=reason, raises=ConformanceFailure, strict=True)]
    return pytest.param(scenario, id=scenario.name, marks=marks)


def _conclude(result: Result, marked: bool) -> None:
    __tracebackhide__ = True
    if standing(result) == "undecided":
        pytest.fail(_shown(details(result)), pytrace=False)
    if standing(result) == "unjudged" and not (marked and result.known):
        pytest.skip(_shown(headline(result)))
    if standing(result) == "known" and not marked:
        pytest.xfail(_shown(headline(result)))
    if result.verdict != "pass":
        raise ConformanceFailure(_shown(details(result)))


def _shown(text: str) -> str:
    return printable(text, keep_lines=True)


def _try_generated(target: Target, shared: _Shared, count: int, host: HostName) -> None:
    __tracebackhide__ = True
    standings: Counter[Standing] = Counter()
    undecided: list[Result] = []
    failed: list[Case] = []
    strategy = program_strategy(features_of(target), target.clock, host, syntax=target.syntax)

    @hypothesis.settings(
        max_examples=count,
        deadline=None,
        phases=set(hypothesis.Phase) - {hypothesis.Phase.explain},
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
    )
    @hypothesis.given(strategy)
    def generated_program(program: Program) -> None:
        __tracebackhide__ = True
        result = judge(target, program, shared.settings)
        standings[standing(result)] += 1
        if standing(result) == "undecided":
            undecided.append(result)
        hypothesis.assume(standing(result) != "unjudged")
        if standing(result) == "failed":
            failed.append((Scenario.of(program), result))
            raise ConformanceFailure(_shown(details(result)))
        shared.cases.append((Scenario.of(program), result))

    try:
        generated_program()
    except ConformanceFailure as error:  # Hypothesis runs the smallest program last.
        result = shared.diagnosed(failed[-1])
        names = ", ".join(f'"{each.name}"' for each in result.diagnosis)
        hint = f"\n\nTo search past it, add to the known failures: departures = [{names}]"
        error.args = (_shown(details(result)) + (hint if names else ""),)
        raise
    if undecided and (not are_rare(standings) or any(e.unsettled == "clock" for e in undecided)):
        shortest = min(undecided, key=lambda each: len(each.script))
        summary = f"{len(undecided)} of the generated programs were undecided, such as this one."
        pytest.fail(_shown(f"{summary}\n\n{details(shortest)}"), pytrace=False)
