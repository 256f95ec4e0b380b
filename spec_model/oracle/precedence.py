"""Which of two lines comes first, and so what a program with many orders guarantees.

A line that is printed several times counts where it is first printed.
"""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from spec_model.answers import Guarantees, Precedence
from spec_model.errors import Undecided, Unsupported
from spec_model.oracle.choices import Option
from spec_model.oracle.endless import look
from spec_model.oracle.listing import list_orders
from spec_model.oracle.rules import IN_NODE, RULES
from spec_model.oracle.run import Run
from spec_model.oracle.search import Search
from spec_model.oracle.wording import quote

_MOST_LINES = 40
_RANDOM_RUNS = 40
_WORK_FOR_GUARANTEES = _WORK_FOR_A_REASON = 1_200_000

_Pair = tuple[str, str]


def which_is_first(search: Search, slack: float, first: str, second: str) -> Precedence:
    """Raises `Undecided` if it finds only one way, and cannot rule out the other."""
    ways, seen = _ways(search, slack, first, second)
    logs = [ways[way].log for way in (True, False) if way in ways]
    if len(ways) == 2:
        return Precedence("sometimes", logs, "The standard leaves their order open.")
    if not ways:
        printed = {line for log in seen for line in log}
        absent = next((line for line in (first, second) if line not in printed), None)
        what = "both lines" if absent is None else f"the line {quote(absent)}"
        return Precedence(None, [], f"No order prints {what}.")
    ((way, run),) = ways.items()
    early, late = (first, second) if way else (second, first)
    rule, why = _forced_by(search, slack, run, early, late)
    if search.program.host == "node":
        rule = IN_NODE.get(rule, rule)
    return Precedence("always" if way else "never", logs, why, RULES[rule])


def _ways(
    search: Search, slack: float, one: str, other: str
) -> tuple[dict[bool, Run], list[list[str]]]:
    """A run for each answer to whether `one` is first, and a log for each way that the two go."""
    search.observed = frozenset({one, other})
    ways: dict[bool, Run] = {}

    def has_both_ways(run: Run) -> bool:
        if one in run.log and other in run.log:
            ways.setdefault(run.log.index(one) < run.log.index(other), run)
        return len(ways) == 2

    found = list_orders(search, slack, is_enough=has_both_ways)
    if len(ways) < 2 and found.reason:
        raise Undecided(found.reason)
    return ways, [run.log for run in found.runs]


def _forced_by(search: Search, slack: float, run: Run, early: str, late: str) -> tuple[str, str]:
    if slack != math.inf and run.horizon:
        with suppress(Undecided, Unsupported), search.briefly(_WORK_FOR_A_REASON):
            if len(_ways(search, math.inf, early, late)[0]) == 2:
                why = f"Only a timer that fires well after it is due puts {quote(late)} first."
                return "timer-delay", why
    again = Run(search, run.fixed_slack, run.path)
    again.keeps_origins = True
    again.execute()
    origins = [again.origins[again.log.index(line)] for line in (early, late)]
    return again.host.why_before([early, late], origins)


def guarantees_of(
    search: Search, slack: float, known: Sequence[list[str]], whole: bool
) -> Guarantees:
    """`known` are some of the orders, the usual one first, or with `whole` all of them."""
    logs = list(known)
    limits = search.budget.limits
    search.budget.limits = replace(limits, work=min(limits.work, _WORK_FOR_GUARANTEES))
    if not whole:
        search.track_open_values()
        look(search)
        with suppress(Undecided, Unsupported):
            logs += (_random_run(search, slack, seed).log for seed in range(_RANDOM_RUNS))
    lines, unrefuted, links = _kept_in(logs)
    proven = set(unrefuted) if whole else set()
    with suppress(Undecided, Unsupported):
        while pair := next((each for each in links if each not in proven), None):
            ways, seen = _ways(search, slack, *pair)
            # A chain of pairs says nothing of its ends where a line between them is missing.
            if False in ways or not all(set(pair).issubset(log) for log in seen):
                logs += seen
                lines, unrefuted, links = _kept_in(logs)
            else:
                proven.add(pair)
    return Guarantees(
        [pair for pair in links if pair in proven],
        [pair for pair in combinations(lines, 2) if pair not in unrefuted],
        _differing_early(logs),
        proven.issuperset(links) and len(lines) == len({line for log in logs for line in log}),
    )


def _kept_in(logs: list[list[str]]) -> tuple[list[str], set[_Pair], list[_Pair]]:
    """The lines that all have, the pairs that keep their order, and those with none between."""
    everywhere = set(logs[0]).intersection(*logs)
    lines = [line for line in dict.fromkeys(logs[0]) if line in everywhere][:_MOST_LINES]
    kept = set(combinations(lines, 2))
    for log in logs:
        place = {line: log.index(line) for line in lines}
        kept = {(a, b) for a, b in kept if place[a] < place[b]}
    links = [
        (a, b)
        for a, b in combinations(lines, 2)
        if (a, b) in kept and not any((a, line) in kept and (line, b) in kept for line in lines)
    ]
    return lines, kept, links


def _random_run(search: Search, slack: float, seed: int) -> Run:
    """Each task gets a rank by chance, so that some are put off for long."""

    def policy(run: Run, usual: Option, options: Callable[[], Sequence[Option]]) -> Option:
        if run.is_starving(usual):
            return usual
        return min(options(), key=lambda each: random.Random(hash((seed, each.name))).random())

    return search.execute(Run(search, slack, (), policy))


def _differing_early(logs: list[list[str]]) -> list[list[str]]:
    """All of them, each as unlike those before it as can be."""
    ranked: list[tuple[int, int, list[str]]] = []
    beginnings: set[tuple[str, ...]] = set()
    for log in dict.fromkeys(map(tuple, logs)):
        own = [log[:length] for length in range(1, min(len(log), _MOST_LINES) + 1)]
        ranked.append((sum(each in beginnings for each in own), len(ranked), list(log)))
        beginnings.update(own)
    return [log for _, _, log in sorted(ranked)]
