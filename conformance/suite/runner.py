"""A suite of scenarios on several targets, and the result file that comes of it."""

import platform
import shlex
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import reports
import spec_model
from conformance.files.inputs import unwritable
from conformance.scenario import Scenario
from conformance.suite import pool
from conformance.suite.coverage import note_exercised_rules
from conformance.suite.inquiry import Inquiry, Traits
from conformance.suite.judge import Settings, describe_rule, judge
from conformance.suite.selection import is_left_out
from conformance.targets import registry
from conformance.targets.base import Target, TargetError
from conformance.targets.lines import LinesTarget
from conformance.targets.loops.target import LoopTarget
from reports.excerpts import excerpted
from reports.results import Result, Results, TargetRun

_HANGS_WAITED_FOR = 2
"""After this many timeouts in a row, each further one halves the wait, down to a second."""


@dataclass(frozen=True)
class SuitePlan:
    """What to run on one target."""

    text: str
    """The TARGET as the user wrote it."""
    scenarios: Sequence[Scenario]
    settings: Settings
    flags: Sequence[str] = ()
    """What a rerun command needs beside the target and the scenario's name."""


@dataclass
class Progress:
    """How far a plan has come."""

    plan: SuitePlan
    run: TargetRun
    total: int
    traits: Traits = field(default_factory=Traits)
    error: str = ""
    """Why the target did not start."""


class _TargetStarted(NamedTuple):
    run: TargetRun
    total: int


_Event = tuple[int, _TargetStarted | Traits | Result | TargetError]


@contextmanager
def started(target: Target) -> Iterator[Target]:
    """The target, running. It is stopped however the block ends."""
    try:
        target.start()
        yield target
    finally:
        with pool.undisturbed() as signals:
            target.stop()
    if signals:
        raise KeyboardInterrupt


@contextmanager
def on_demand(text: str) -> Iterator[Callable[[], Target]]:
    """A function that gives the target, and starts it when it is first called."""
    with ExitStack() as stack:
        yield cache(lambda: stack.enter_context(started(registry.resolve(text))))


def new_run(target: Target) -> TargetRun:
    """A run that begins now and has no results yet."""
    rules = [
        rule
        for rule in spec_model.RULES.values()
        if "node" in target.hosts or not rule.name.startswith("node-")
    ]
    return TargetRun(
        target=target.name,
        version=target.version,
        results=[],
        rules=[describe_rule(rule) for rule in rules],
        started=time.time(),
        ended=time.time(),
        os=platform.system().lower(),
        loopspec=version("loopspec"),
    )


def save(runs: Iterable[TargetRun], directory: Path) -> list[Path]:
    """Write results.json and every report. Returns the files, results.json first."""
    with pool.undisturbed():
        try:
            return reports.write_all(Results(runs=[excerpted(run) for run in runs]), directory)
        except OSError as error:
            raise unwritable(error, directory) from None


def rerun_command(text: str, scenario: Scenario, flags: Sequence[str] = ()) -> str:
    return shlex.join(["loopspec", "test", text, "-k", scenario.name, *flags, "--rerun"])


def prepare(plan: SuitePlan) -> Progress:
    return Progress(plan, new_run(registry.resolve(plan.text)), len(plan.scenarios))


def run_all(states: Sequence[Progress], jobs: int, on_change: Callable[[int], None]) -> None:
    """Carry out each plan. However this ends, `states` holds the results so far."""
    pieces = [
        partial(_work, index, state.plan, piece, count)
        for index, state in enumerate(states)
        for count in [max(1, min(processes_for(state.plan.text, jobs), state.total))]
        for piece in range(count)
    ]
    finished = False
    try:
        with closing(pool.gather(pieces, jobs)) as events:
            for index, event in events:
                _note(states[index], event)
                on_change(index)
        for state in states:
            _diagnose(state)
        finished = True
    finally:
        for state in states:
            state.run.interrupted = not finished
            state.run.notes = state.plan.settings.known.notes
            state.run.problems += [state.error] if state.error else []


def processes_for(text: str, jobs: int) -> int:
    """Over how many processes a target's programs may be spread."""
    if jobs == 1:
        return 1
    target = registry.resolve(text)
    if isinstance(target, LinesTarget | LoopTarget):  # These name their clock when they start.
        with suppress(TargetError), started(target):
            pass
    return jobs if target.clock == "virtual" else 1


def _diagnose(state: Progress) -> None:
    run, traits = state.run, state.traits
    run.results.sort(key=lambda result: result.name)
    scenarios = {scenario.name: scenario for scenario in state.plan.scenarios}
    with on_demand(state.plan.text) as target:
        inquiry = Inquiry(traits, state.plan.settings, target)
        run.results = inquiry.diagnosed([(scenarios[each.name], each) for each in run.results])
    inquiry.add_repros((scenarios[each.name], each) for each in run.results)
    note_exercised_rules(run, scenarios, traits.slack, traits.harness_rules)


def _note(state: Progress, event: _TargetStarted | Traits | Result | TargetError) -> None:
    if isinstance(event, Result):
        state.run.results.append(event)
    elif isinstance(event, TargetError):
        named = state.plan.text in str(event)
        state.error = str(event) if named else f"{state.plan.text}: {event}"
    elif isinstance(event, Traits):
        state.traits = event
    elif not state.run.results:
        state.run, state.total = event
    state.run.ended = time.time()


def _work(index: int, plan: SuitePlan, piece: int, count: int) -> Generator[_Event, None, None]:
    settings, hangs = plan.settings, 0
    try:
        with started(registry.resolve(plan.text)) as target:
            # Scenarios for another kind of target are left out, unless there are no others.
            suited = [each for each in plan.scenarios if not is_left_out(each, target)]
            scenarios = suited or plan.scenarios
            run = new_run(target)
            if suited:
                run.left_out = [e.name for e in plan.scenarios if is_left_out(e, target)]
            yield index, _TargetStarted(run, len(scenarios))
            for scenario in scenarios[piece::count]:
                halvings = min(16, max(0, hangs - _HANGS_WAITED_FOR + 1))
                timeout = max(settings.timeout / 2**halvings, min(1, settings.timeout))
                rerun = rerun_command(plan.text, scenario, plan.flags)
                result = judge(target, scenario, replace(settings, timeout=timeout), rerun)
                if result.verdict != "unsupported":
                    hangs = hangs + 1 if result.verdict == "timeout" else 0
                yield index, result
            yield index, Traits.of(target)  # Only now, since a clock may turn out to be real.
    except TargetError as error:
        yield index, error
