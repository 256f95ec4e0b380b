"""Gathers the book's documents from the scenarios, the oracle and the catalogue of departures."""

import json
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from difflib import unified_diff
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import spec_model
from conformance.departures import CATALOGUE, Departure
from conformance.departures.catalogue import Evidence
from conformance.scenario import SHIPPED, ResponseTable, Scenario, load
from conformance.suite import known, pool
from conformance.suite.judge import describe, describe_rule
from reports import viewer
from reports.book.documents import (
    AlgorithmListing,
    Book,
    Case,
    Deviation,
    Example,
    Exhibit,
    FragileTest,
    Listing,
    Rejected,
    Sighting,
    StepListing,
    WebPlatformTests,
)
from reports.results import Results
from spec_model import (
    BadProgram,
    Limits,
    Orders,
    Program,
    Undecided,
    Unsupported,
    Verdict,
    transcription,
)
from spec_model.overrides import ROOT, Override, source

ORDERS_LISTED = 120
_FOR_A_PREDICTION = Limits(work=300_000)
"""Twice what finds every prediction for the shipped scenarios. No page says that there is none."""
WEB_PLATFORM_TESTS = Path(__file__).with_name("web_platform_tests.json")
"""`nox -s wpt` writes it."""


def gather(cases: Iterable[Case], results: Results) -> Book:
    return Book(
        cases=list(cases),
        algorithms=[_algorithm(algorithm) for algorithm in transcription.algorithms()],
        deviations=[_deviation(departure) for departure in _browser_departures()],
        web_platform_tests=_web_platform_tests(),
        vocabulary=_transcribed_text(),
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
    more_if_late = None
    if not answer.verdict:
        try:
            whole = spec_model.trace(program)
            if whole["complete"]:
                more_if_late = whole["more_if_held_back"] or whole["orders"][-1]["late"]
            trace = viewer.compact(whole)
            steps = spec_model.steps_reached(program).union(viewer.places(trace))
        except (Unsupported, Undecided) as error:
            remark = f"There is no trace. {error}"
    return Case(
        name=scenario.name,
        title=scenario.title,
        why=scenario.why,
        claim=scenario.claim,
        spec=scenario.spec,
        program=_listing(scenario),
        permitted=answer.orders,
        complete=answer.complete,
        more_if_late=_more_if_late(program, answer) if more_if_late is None else more_if_late,
        rejected=list(_rejected(program, scenario.forbidden + scenario.late)),
        trace=trace,
        remark=remark,
        steps=frozenset(steps),
        departures={} if answer.verdict else _departures_shown(program, answer.orders, steps),
    )


def _more_if_late(program: Program, on_time: Orders) -> bool:
    if not on_time.complete:
        return False
    count = len(on_time.orders)
    return len(spec_model.orders(program, math.inf, limit=count + 1).orders) > count


def _listing(scenario: Scenario) -> Listing:
    return Listing(
        host=scenario.host,
        module=scenario.module,
        source=scenario.source,
        page=bool(scenario.page),
        html=scenario.html,
        files=scenario.files,
        clicks=scenario.clicks,
        responses={path: _answer(response) for path, response in scenario.responses.items()},
    )


def _answer(response: ResponseTable) -> str:
    if response.network_error:
        return "a network error"
    return f"status {response.status}" + (f" and the body “{response.body}”" * bool(response.body))


def _rejected(
    program: Program, logs: Iterable[list[str]], slack: float | None = 0
) -> Iterator[Rejected]:
    for log in logs:
        judgement = spec_model.check(program, log, slack)
        if judgement.verdict in (Verdict.FAIL, Verdict.LATE):
            rule = describe_rule(judgement.rule) if judgement.rule else None
            is_late = judgement.verdict == Verdict.LATE
            yield Rejected(log, is_late, judgement.line, judgement.reason, rule)


def _browser_departures() -> list[Departure]:
    """Those that the most browsers share come first."""
    real = (departure for departure in CATALOGUE.values() if departure.browsers)
    return sorted(real, key=lambda departure: -len(departure.browsers))


def _departures_shown(
    program: Program, permitted: list[list[str]], steps: set[str]
) -> dict[str, Rejected]:
    """For each that adds an order: the first that is forbidden, or else the first that is late."""
    features = spec_model.profile(program).features
    shown: dict[str, Rejected] = {}
    for departure in _browser_departures() if program.host == "html" else ():
        if departure.features <= features and _may_be_reached(departure, steps):
            logs = spec_model.orders(
                program, limit=12, limits=_FOR_A_PREDICTION, overrides=departure.overrides
            ).orders
            for order in _rejected(program, (log for log in logs if log not in permitted)):
                if not order.late:
                    shown[departure.name] = order
                    break
                shown.setdefault(departure.name, order)
    return shown


def _may_be_reached(departure: Departure, steps: set[str]) -> bool:
    """A program that gets to none of the code that a departure changes runs as without it."""
    return not steps or any(
        not (signs := _steps_of(override)) or signs & steps for override in departure.overrides
    )


@cache
def _steps_of(override: Override) -> set[str]:
    """Those of which a run takes one if it gets to the override. Empty if no trace can tell."""
    steps = {
        step.id: step.number
        for algorithm in transcription.algorithms()
        if algorithm.file == override.file
        for step in algorithm.steps
        if step.id.partition(":")[0] == override.algorithm and not step.omitted
    }
    return {id_ for id_, number in steps.items() if number == override.step} or set(steps)


def _algorithm(algorithm: transcription.Algorithm) -> AlgorithmListing:
    steps = [StepListing(s.id, s.number, s.text, s.omitted, s.code) for s in algorithm.steps]
    return AlgorithmListing(algorithm.name, algorithm.url, algorithm.file, algorithm.source, steps)


def _web_platform_tests() -> WebPlatformTests:
    document = json.loads(WEB_PLATFORM_TESTS.read_text(encoding="utf-8"))
    fragile = [FragileTest(**each) for each in document.pop("fragile")]
    return WebPlatformTests(**document, fragile=fragile)


def _transcribed_text() -> str:
    folders = (ROOT / name for name in ("html", "dom", "node", "ecma262/js"))
    files = sorted(file for folder in folders for file in folder.rglob("*.[pj][ys]"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


@cache
def _deviation(departure: Departure) -> Deviation:
    diffs = {}
    for file in dict.fromkeys(each.file for each in departure.overrides):
        changed = source(file, (each._replace(imports="") for each in departure.overrides))
        diffs[file] = _hunks(source(file).splitlines(), changed.splitlines())
    names = dict.fromkeys(evidence.scenario for evidence in departure.seen)
    return Deviation(describe(departure.name), [_exhibit(departure, name) for name in names], diffs)


def _exhibit(departure: Departure, name: str) -> Exhibit:
    scenario = load(SHIPPED / f"{name}.toml")
    program = scenario.program
    answer = spec_model.orders(program, limit=ORDERS_LISTED)
    example = Example(
        name=name,
        title=scenario.title,
        why=scenario.why,
        program=_listing(scenario),
        permitted=answer.orders,
        complete=answer.complete,
        more_if_late=_more_if_late(program, answer),
    )
    seen = (evidence for evidence in departure.seen if evidence.scenario == name)
    return Exhibit(example, [_sighting(departure, evidence, program) for evidence in seen])


def _sighting(departure: Departure, evidence: Evidence, program: Program) -> Sighting:
    failures = known.load(known.SHIPPED / f"{evidence.browser}.toml")
    [order] = _rejected(program, [list(evidence.log)], slack=None)
    return Sighting(
        evidence.browser,
        failures.version,
        order,
        evidence.times,
        intermittent=evidence.times < 100 or departure.name in failures.intermittent,
        condition=failures.intermittent.get(departure.name, ""),
    )


def _hunks(old: list[str], new: list[str]) -> str:
    """A unified diff without its headers, and without the indentation that all lines share."""
    lines = [line for line in unified_diff(old, new, n=2, lineterm="") if line.strip()][3:]
    code = [line[1:] for line in lines if line[0] != "@" and line[1:].strip()]
    margin = min((len(line) - len(line.lstrip()) for line in code), default=0)
    return "\n".join(
        "  …" if line[0] == "@" else f"{line[0]} {line[1 + margin :]}" for line in lines
    )
