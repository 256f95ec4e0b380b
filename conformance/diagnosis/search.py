"""Which departures explain a log, and which a program would expose."""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

import spec_model
from conformance.departures.catalogue import BROWSERS, CATALOGUE, Departure, combined_overrides
from spec_model import Limits, Program, Verdict

# A departure can make a program endless, and a diagnosis is not worth a long wait. These count
# work, not time, so that a busy machine gives the same answer.
_FOR_A_DIAGNOSIS = Limits(schedules=300, tasks=20_000, microtasks=200_000)
_FOR_A_LOOK = Limits(schedules=4, tasks=20_000, microtasks=200_000)
_AT_LENGTH = Limits(schedules=3000, tasks=20_000, microtasks=200_000)
_FOR_A_GUESS = Limits(schedules=25)
_GUESSES = 400
"""Questions in a hurried search, for a short program."""
_MOST_AT_ONCE = 4
# Node's loop shares only the promise and async algorithms with a window's.
_IN_NODE = ("ecma262/", "node/")


def diagnose(
    program: Program,
    log: Sequence[str],
    slack: float | None,
    *,
    among: Iterable[Departure] | None = None,
    hurried: bool = False,
) -> list[Departure]:
    """Departures under which the log passes, none of them needless. Empty if none are found.

    A search of the whole catalogue that finds nothing is slow, so it can be `hurried`.
    """
    limits, most = _FOR_A_DIAGNOSIS, math.inf
    if hurried:
        size = weight(program)
        limits, most = _sized(_FOR_A_GUESS, 4 * size), _GUESSES // math.ceil(size / 4)
    candidates = _candidates(program, CATALOGUE.values() if among is None else among)
    known: dict[frozenset[Departure], float] = {}

    def agreement(departures: Sequence[Departure]) -> float:
        if (key := frozenset(departures)) not in known:
            overrides = combined_overrides(departures)
            known[key] = (
                -1
                if overrides is None or len(known) >= most
                else spec_model.agreement(program, log, slack, limits=limits, overrides=overrides)
            )
        return known[key]

    def needed(departures: list[Departure]) -> list[Departure]:
        for departure in departures[::-1]:
            if agreement(rest := [d for d in departures if d is not departure]) == math.inf:
                departures = rest
        return departures

    def build_up(pool: list[Departure]) -> list[Departure]:
        """Keep adding the departure that explains the most lines."""
        chosen: list[Departure] = []
        while len(chosen) < _MOST_AT_ONCE:
            best = chosen
            for departure in pool:
                if agreement(more := [*chosen, departure]) == math.inf:
                    return needed(more)
                if agreement(more) > agreement(best):
                    best = more
            if best is chosen:
                break
            chosen = best
        if chosen and not hurried:
            # These explain more of the log than the standard does, so they deserve a long search.
            overrides = combined_overrides(chosen) or ()
            if (
                spec_model.agreement(program, log, slack, limits=_AT_LENGTH, overrides=overrides)
                == math.inf
            ):
                return chosen
        return []

    # What browsers do comes first, so that a log which they would print is always known as such.
    for departure in (d for d in candidates if d.browsers):
        # The right departure mostly needs a few runs, and ruling out a wrong one needs many.
        lines = spec_model.agreement(
            program, log, slack, limits=_FOR_A_LOOK, overrides=departure.overrides
        )
        if lines == math.inf:
            return needed([departure])
    if found := build_up([d for d in candidates if d.browsers]):
        return found
    for group in _by_browser(candidates):
        if len(group) > 1 and agreement(group) == math.inf:
            return needed(group)
    if found := build_up(candidates):
        return found
    return needed(candidates) if among is not None and agreement(candidates) == math.inf else []


def doubt_beyond(
    program: Program, log: Sequence[str], slack: float | None, line: int, among: Iterable[Departure]
) -> str:
    """Why the log is `undecided` under departures that explain it through `line`, if it is."""
    candidates = _candidates(program, among)
    for group in [*([each] for each in candidates), *_by_browser(candidates)]:
        if not (overrides := combined_overrides(group)):
            continue
        if (
            spec_model.agreement(program, log, slack, limits=_FOR_A_DIAGNOSIS, overrides=overrides)
            >= line
        ):
            judgement = spec_model.check(
                program, log, slack, limits=_AT_LENGTH, overrides=overrides
            )
            # A search that gives out is no reason to doubt a rejection.
            if judgement.verdict == Verdict.UNDECIDED and "--max-" not in judgement.reason:
                names = ", ".join(each.name for each in group)
                return f"Line {line} is wrong, but known ({names}). {judgement.reason}"
    return ""


def _by_browser(departures: Sequence[Departure]) -> list[list[Departure]]:
    return [[d for d in departures if browser in d.browsers] for browser in BROWSERS]


def weight(program: Program) -> int:
    """Roughly how many times as much a run of this program costs as that of a short one."""
    for size in (1, 4, 16, 64, 256):
        if not spec_model.profile(program, limits=_sized(Limits(), size)).verdict:
            return size
    return 1024


def _sized(limits: Limits, size: int) -> Limits:
    return replace(limits, tasks=100 * size, microtasks=100 * size, fuel=200_000 * size)


def catches(program: Program, departure: Departure, limits: Limits = _FOR_A_DIAGNOSIS) -> bool:
    """Whether an implementation with this departure can print a log that the oracle rejects."""
    logs = spec_model.orders(program, limits=limits, overrides=departure.overrides).orders
    return _any_rejected(program, logs, {}, 1)


def rules_exercised(
    program: Program, *, skip: Container[str] = frozenset(), from_line: int = 1
) -> set[str]:
    """The rules that this program tests: breaking one of them soon gives a rejected log, whose
    first wrong line is `from_line` or a later one."""
    rules: set[str] = set()
    wrong_lines: dict[tuple[str, ...], int] = {}
    for departure in _candidates(program, CATALOGUE.values()):
        if departure.rule not in skip and departure.rule not in rules:
            logs = spec_model.orders(
                program, limits=_FOR_A_LOOK, overrides=departure.overrides
            ).orders
            if _any_rejected(program, logs, wrong_lines, from_line):
                rules.add(departure.rule)
    return rules


def rules_within_reach(program: Program) -> frozenset[str]:
    """The rules that a program with these features could test. It takes no search."""
    return frozenset(each.rule for each in _candidates(program, CATALOGUE.values()))


def _any_rejected(
    program: Program, logs: list[list[str]], wrong_lines: dict[tuple[str, ...], int], from_line: int
) -> bool:
    for log in map(tuple, logs):
        if log not in wrong_lines:
            judgement = spec_model.check(program, log, 0)
            rejected = judgement.verdict in (Verdict.FAIL, Verdict.LATE)
            wrong_lines[log] = (judgement.line or 1) if rejected else 0
        if wrong_lines[log] >= from_line:
            return True
    return False


def _candidates(program: Program, departures: Iterable[Departure]) -> list[Departure]:
    features = spec_model.profile(program).features
    fitting = [
        departure
        for departure in departures
        if departure.features <= features
        and (
            program.host == "html" or all(e.file.startswith(_IN_NODE) for e in departure.overrides)
        )
    ]
    return sorted(
        fitting,
        key=lambda d: (-len(d.browsers), d.broad, -len(d.features), len(d.overrides), d.name),
    )
