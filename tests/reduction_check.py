"""Holds the reduced search against the plain one, which tries every schedule."""

import math
import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from racing_pages import racing_page
from racing_programs import racing_program

from conformance.departures import CATALOGUE
from spec_model import Limits
from spec_model.errors import LimitReached, Unsupported, Untrackable
from spec_model.oracle.logs.given import GivenLog
from spec_model.oracle.questions import ask, new_search
from spec_model.oracle.run import Run
from spec_model.user_agent import LATE_FILES

MOST_SCHEDULES, MOST_IN_A_HURRY, FEW_SCHEDULES = 150, 80, 12
TURNS_OF_A_LOOP = 9
ARRIVALS = {LATE_FILES, "the order of a graph's arrivals"}
"""For a program that is known to observe these, each file arrives at any time."""
tally = Counter()
"""How often a further comparison was made."""


def case(seed):
    """A program, a slack and overrides. Some have a loop that polls, and some a departure."""
    choices = random.Random(seed)
    host = choices.choice(["html", "html", "node"])
    program = racing_program(seed, host, with_a_loop=seed % 8 == 7)
    departures = [each for each in CATALOGUE.values() if host in each.hosts]
    overrides = choices.choice(departures).overrides if seed % 8 == 3 else ()
    return program, choices.choice([0, 0, 2, math.inf, math.inf]), overrides


def page_case(seed):
    choices = random.Random(seed)
    departures = [each for each in CATALOGUE.values() if each.browsers]
    overrides = choices.choice(departures).overrides if seed % 8 == 3 else ()
    return racing_page(seed), choices.choice([0, 0, math.inf]), overrides


def compare(
    program, slack, overrides=(), has_a_loop=False, with_logs=True, observes=(), hurries=False
):
    """What came of it: `agrees`, or why not compared. Fails if the two searches differ."""

    sizes = []

    def search_with(work, log=None, observes=observes):
        most = MOST_IN_A_HURRY if hurries else MOST_SCHEDULES
        limits = Limits(schedules=most, work=3_000_000 if program.page else 800_000, seconds=60)
        search = new_search(program, None, limits, overrides)
        search.wants_tracking = True
        search.used.update(observes)
        search.given = GivenLog(log, typed=False, captured=True) if log is not None else None
        return ask(search, lambda: work(search))

    def plain(search):
        if has_a_loop:
            search.run_limits = replace(Limits(), tasks=TURNS_OF_A_LOOP)
        runs = list(search.plain_runs(slack))
        sizes.append(len(runs))
        return (
            None if any(run.steering for run in runs) else {tuple(r.log) for r in runs if not r.cut}
        )

    def reduced(search):
        logs = {}
        for run in search.reduced_runs(slack):
            logs.setdefault(tuple(run.log), run.path)
        for log, path in logs.items():
            replayed = search.execute(Run(search, slack, path), is_counted=False).log
            assert tuple(replayed) == log, f"with footprints {log}, without {replayed}"
        return set(logs)

    def furthest(runs):
        """How many lines some schedule gets right, or None for all."""
        reached = 0
        for run in runs:
            if not run.mismatch:
                return None
            reached = max(reached, run.mismatch.index)
        return reached

    try:
        expected, found = search_with(plain), search_with(reduced)
    except LimitReached:
        return "too many schedules"
    except Unsupported:
        if not program.page:
            raise
        return "unsupported"
    except Untrackable as error:
        return f"left to the plain search: {error}"
    if program.page and not (hurries and sizes[0] > FEW_SCHEDULES):
        # A pause before each node is costly, so it is there only where it may matter.
        has_a_tree = re.search("<body|<details|Observer|document.", program.script)
        with suppress(LimitReached):
            whole = search_with(
                plain, observes=ARRIVALS | ({"half-built trees"} if has_a_tree else set())
            )
            assert expected >= whole, f"lost with its tasks {whole - expected}"
            assert expected == whole, f"made up with its tasks {expected - whole}"
            tally["with no task spared"] += 1
    assert expected is not None, "an open value steers in a schedule that was left out"
    assert found >= expected, f"lost {expected - found}"
    assert has_a_loop or found == expected, f"made up {found - expected}"
    if not with_logs:
        return "agrees"
    logs = sorted(found)
    choices = random.Random(program.script)
    one, other = choices.choice(logs), choices.choice(logs)
    for log in (one, (*one[:-1], *other[-1:]), tuple(choices.sample(one, len(one)))):
        try:
            if has_a_loop:
                right = None if log in found else max(_shared(log, each) for each in logs)
            else:
                right = search_with(lambda search: furthest(search.plain_runs(slack)), log)
            assert search_with(lambda search: furthest(search.reduced_runs(slack)), log) == right, (
                log
            )
        except (Untrackable, LimitReached):
            continue
    return "agrees"


def _shared(one, other):
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def check_seed(seed):
    return compare(*case(seed), has_a_loop=seed % 8 == 7)


def check_page(seed):
    observes = ARRIVALS if seed % 5 == 0 else ()
    return compare(*page_case(seed), with_logs=seed % 4 == 0, observes=observes, hurries=True)
