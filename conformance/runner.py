"""A suite of scenarios on several targets, and the result file that comes of it."""

import platform
import shlex
import time
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import spec_model
from conformance import pool
from conformance.departures import CATALOGUE
from conformance.inputs import bad_file
from conformance.judge import Settings, credit, judge, slack_of
from conformance.known import FAILING, KnownFailures
from conformance.scenario import Scenario
from conformance.targets import registry
from conformance.targets.base import Target, TargetError
from reports.results import Result, Results, Rule, Run

_HANGS_BEFORE_HASTE = 2
"""After this many timeouts in a row, each further one halves the wait, down to a second."""


@dataclass(frozen=True)
class Plan:
    """What to run on one target."""

    text: str
    """The TARGET as the user wrote it."""
    target: Target
    """Never started: each piece of work makes its own."""
    scenarios: Sequence[Scenario]
    settings: Settings
    flags: Sequence[str] = ()
    """What a rerun command needs beside the target and the scenario."""


@contextmanager
def started(target: Target) -> Iterator[Target]:
    """The target, running. It is stopped however the block ends."""
    try:
        target.start()
        yield target
    finally:
        with pool.undisturbed():
            target.stop()


def new_run(target: Target) -> Run:
    """A run that begins now and has no results yet."""
    return Run(
        target=target.name,
        version=target.version,
        results=[],
        rules=[Rule(**asdict(rule)) for rule in spec_model.RULES.values()],
        started=time.time(),
        ended=time.time(),
        os=platform.system().lower(),
        loopspec=version("loopspec"),
    )


def save(runs: Iterable[Run], directory: Path) -> list[Path]:
    """Write results.json and then every report. Returns the files, results.json first."""
    from reports import write_all

    results = Results(runs=list(runs))
    path = directory / "results.json"
    with pool.undisturbed():
        try:
            directory.mkdir(parents=True, exist_ok=True)
            path.write_text(results.model_dump_json(), encoding="utf-8")
            return [path, *write_all(results, directory)]
        except OSError as error:
            raise bad_file(directory, f"cannot be written: {error.strerror}") from None


def rerun_command(text: str, scenario: Scenario, flags: Sequence[str] = ()) -> str:
    if scenario.shipped or scenario.path is None:
        return shlex.join(["loopspec", "test", text, "-k", scenario.name, *flags])
    folder = scenario.path.parents[scenario.name.count("/")]
    choice = ["--scenarios", str(folder), "-k", scenario.name]
    return shlex.join(["loopspec", "test", text, *choice, *flags])


class Session:
    """Runs plans. `runs` holds the results so far, however `run` ends."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self.plans = plans
        self.runs = [new_run(plan.target) for plan in plans]
        self.errors: dict[int, str] = {}
        """Why a plan's target did not start, by the plan's index."""

    def run(self, jobs: int, on_result: Callable[[int], None]) -> None:
        """`on_result` gets the index of the plan that has one more result."""
        try:
            with closing(pool.gather(self._pieces(jobs), jobs)) as events:
                for index, event in events:
                    self._note(index, event)
                    if isinstance(event, Result):
                        on_result(index)
        finally:
            for index, (plan, run) in enumerate(zip(self.plans, self.runs, strict=True)):
                run.results.sort(key=lambda result: result.name)
                run.interrupted = len(run.results) < len(plan.scenarios)
                if index in self.errors:
                    run.problems.append(self.errors[index])

    def _pieces(self, jobs: int) -> Iterator[pool.Work[tuple[int, Result | Run | TargetError]]]:
        for index, plan in enumerate(self.plans):
            count = min(jobs, len(plan.scenarios)) if plan.target.clock == "virtual" else 1
            for piece in range(count):
                scenarios = plan.scenarios[piece::count]
                yield partial(_work, index, plan.text, scenarios, plan.settings, plan.flags)

    def _note(self, index: int, event: Result | Run | TargetError) -> None:
        run = self.runs[index]
        if isinstance(event, Result):
            run.results.append(event)
        elif isinstance(event, TargetError):
            self.errors[index] = str(event)
        elif not run.results:
            run.version, run.started = event.version, event.started
        run.ended = time.time()


def _work(
    index: int, text: str, scenarios: Sequence[Scenario], settings: Settings, flags: Sequence[str]
) -> Generator[tuple[int, Result | Run | TargetError], None, None]:
    credited: set[str] = set()
    hangs = 0
    try:
        with started(registry.resolve(text)) as target:
            yield index, new_run(target)
            for scenario in scenarios:
                haste = 2 ** min(16, max(0, hangs - _HANGS_BEFORE_HASTE + 1))
                timeout = max(settings.timeout / haste, min(1, settings.timeout))
                own = replace(settings, known=known_for(scenario, settings.known), timeout=timeout)
                result = judge(target, scenario, own, rerun_command(text, scenario, flags))
                credit(target, scenario, result, credited)
                if result.verdict != "unsupported":
                    hangs = hangs + 1 if result.verdict == "timeout" else 0
                yield index, result
    except TargetError as error:
        yield index, error


def known_for(scenario: Scenario, known: KnownFailures) -> KnownFailures:
    """A shipped file is about the shipped scenarios, whatever a user's own are called."""
    return known.without_scenarios() if known.shipped and not scenario.shipped else known


def stale_departures(plan: Plan, results: Collection[Result]) -> list[str]:
    """Listed departures that explain no failure of a whole run, and that a pass contradicts."""
    failures = [result for result in results if result.verdict in FAILING]
    seen = {departure.name for result in failures for departure in result.diagnosis}
    programs = {scenario.name: scenario.program for scenario in plan.scenarios}

    def contradicts(result: Result, name: str) -> bool:
        judgement = spec_model.check(
            programs[result.name], result.log, slack_of(plan.target), edits=CATALOGUE[name].edits
        )
        return judgement.verdict == "fail"

    return [
        name
        for name in plan.settings.known.departures
        if name not in seen
        and any(result.verdict == "pass" and contradicts(result, name) for result in results)
    ]
