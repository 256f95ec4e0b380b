"""Gathers the book's documents from the scenarios, the oracle and the catalogue of departures."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from difflib import unified_diff
from functools import partial
from importlib.metadata import version

import spec_model
from conformance.departures import CATALOGUE, Departure
from conformance.scenario import ResponseTable, Scenario
from conformance.suite import pool
from conformance.suite.judge import describe, describe_rule
from reports import viewer
from reports.book.documents import AlgorithmListing, Book, Case, Deviation, Rejected, StepListing
from reports.results import Results
from spec_model import BadProgram, Program, Undecided, Unsupported, Verdict, transcription
from spec_model.overrides import source

ORDERS_LISTED = 120


def gather(cases: Iterable[Case], results: Results) -> Book:
    return Book(
        cases=list(cases),
        algorithms=[_algorithm(algorithm) for algorithm in transcription.algorithms()],
        deviations=[_deviation(departure) for departure in _browser_departures()],
        results=results,
        version=version("loopspec"),
    )


def cases(scenarios: Sequence[Scenario], jobs: int = 1) -> Generator[Case, None, None]:
    """Each scenario's case, as soon as it is ready. Raises `BadInput` for a faulty program."""
    shares = [partial(_cases, scenarios[start::jobs]) for start in range(jobs)]
    with closing(pool.gather(shares, jobs)) as ready:
        yield from ready


def _cases(scenarios: Sequence[Scenario]) -> Generator[Case, None, None]:
    for scenario in scenarios:
        try:
            yield _case(scenario)
        except BadProgram as error:
            raise scenario.blame(error) from None


def _case(scenario: Scenario) -> Case:
    """Every order on the page is the oracle's answer, whatever the scenario's author expected."""
    program = scenario.program
    answer = spec_model.orders(program, limit=ORDERS_LISTED)
    trace, steps, remark = None, set(), answer.reason if answer.verdict else ""
    if not answer.verdict:
        try:
            trace = viewer.compact(spec_model.trace(program))
            steps = spec_model.steps_reached(program)
        except (Unsupported, Undecided) as error:
            remark = f"There is no trace. {error}"
    return Case(
        name=scenario.name,
        title=scenario.title,
        why=scenario.why,
        claim=scenario.claim,
        spec=scenario.spec,
        host=scenario.host,
        module=scenario.module,
        script=scenario.source,
        html=scenario.html,
        clicks=scenario.clicks,
        responses={path: _answer(response) for path, response in scenario.responses.items()},
        permitted=answer.orders,
        complete=answer.complete,
        rejected=_rejected(program, scenario.forbidden + scenario.late),
        trace=trace,
        remark=remark,
        steps=frozenset(steps),
        departures={} if answer.verdict else _departures_shown(program, answer.orders),
    )


def _answer(response: ResponseTable) -> str:
    if response.network_error:
        return "a network error"
    return f"status {response.status}" + (f" and the body “{response.body}”" * bool(response.body))


def _rejected(program: Program, logs: list[list[str]]) -> list[Rejected]:
    judged = ((log, spec_model.check(program, log, 0)) for log in logs)
    return [
        Rejected(
            log,
            judgement.verdict == Verdict.LATE,
            judgement.line,
            judgement.reason,
            describe_rule(judgement.rule) if judgement.rule else None,
        )
        for log, judgement in judged
        if judgement.verdict in (Verdict.FAIL, Verdict.LATE)
    ]


def _browser_departures() -> list[Departure]:
    """Those that the most browsers share come first."""
    real = (departure for departure in CATALOGUE.values() if departure.browsers)
    return sorted(real, key=lambda departure: -len(departure.browsers))


def _departures_shown(program: Program, permitted: list[list[str]]) -> dict[str, Rejected]:
    features = spec_model.profile(program).features
    shown = {}
    for departure in _browser_departures() if program.host == "html" else ():
        if departure.features <= features:
            logs = spec_model.orders(program, limit=12, overrides=departure.overrides).orders
            if rejected := _rejected(program, [log for log in logs if log not in permitted]):
                shown[departure.name] = min(rejected, key=lambda order: order.late)
    return shown


def _algorithm(algorithm: transcription.Algorithm) -> AlgorithmListing:
    steps = [StepListing(s.id, s.number, s.text, s.omitted, s.code) for s in algorithm.steps]
    return AlgorithmListing(algorithm.name, algorithm.url, algorithm.file, algorithm.source, steps)


def _deviation(departure: Departure) -> Deviation:
    diffs = {}
    for file in dict.fromkeys(each.file for each in departure.overrides):
        changed = source(file, (each._replace(imports="") for each in departure.overrides))
        diffs[file] = _hunks(source(file).splitlines(), changed.splitlines())
    rule = spec_model.RULES[departure.rule]
    return Deviation(describe(departure.name), describe_rule(rule), diffs)


def _hunks(old: list[str], new: list[str]) -> str:
    """A unified diff without its headers, and without the indentation that all lines share."""
    lines = [line for line in unified_diff(old, new, n=2, lineterm="") if line.strip()][3:]
    code = [line[1:] for line in lines if line[0] != "@" and line[1:].strip()]
    margin = min((len(line) - len(line.lstrip()) for line in code), default=0)
    return "\n".join(
        "  …" if line[0] == "@" else f"{line[0]} {line[1 + margin :]}" for line in lines
    )
