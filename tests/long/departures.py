"""Measure the suite and the fuzzer against faults that are known exactly.

    python tests/long/departures.py [scenarios] [fuzz] [loops] [--seeds N] [--no-pages] [-k TEXT]

scenarios  Some scenario catches each departure of the catalogue.
fuzz       For each seed, 500 scripts or 200 pages catch each departure. The first seed's scripts
           are shrunk. --no-pages leaves out the departures that need pages, which take longest.
loops      Through the Python loop interface, the scenarios and 500 programs each catch every
           faulty loop, and never fail an odd but legal one.

Exits 1 on any miss.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from departed_model import DepartedModel

from conformance import scenario
from conformance.departures import CATALOGUE
from conformance.generate.fuzz.fuzzer import Fuzzer, FuzzPlan
from conformance.generate.fuzz.investigation import Investigation
from conformance.generate.fuzz.programs import RandomPrograms
from conformance.generate.grammar import OF_PAGES
from conformance.suite import runner
from conformance.suite.inquiry import Traits
from conformance.suite.judge import Settings, judge
from conformance.suite.known import FAILING
from conformance.targets import registry

PROGRAMS, PAGES = 500, 200
MOST_LINES = 15
ABOUT_PAGES = {"script-elements", "modules", "workers"}
"""Folders of scenarios."""
SETTINGS = Settings(strict=True)
SCHEDULES = (1, 40)
"""A departure that only adds to the loop's choices cannot show in the usual order."""

LOOPS = Path(__file__).resolve().parents[1] / "targets" / "loops.py"
LEGAL = ["Minimal", "NewestSourceFirst", "RandomSource", "MinimalAndRandom", "Clamps"]
FAULTY = [
    *("NoCheckpointAfterTasks", "OneMicrotaskPerTask", "NoFlag", "EmptyCheckpoint"),
    *("NewestMicrotaskFirst", "NewestTaskFirst", "IgnoresRunnable", "BlocksOnTheHead"),
    *("NewestTimerWinsTies", "IgnoresDelays", "ClaimsToClamp", "ClampsEarly", "CancelsNothing"),
    *("FramesBackwards", "MicrotasksAtOnce", "TasksAtOnce", "TimersTwice", "TasksInCheckpoint"),
]

SUITE = scenario.load_all()


def failing_scenario(target):
    suited = (each for each in SUITE if each.host in target.hosts)
    failing = (each for each in suited if judge(target, each, SETTINGS).verdict in FAILING)
    return next((each.name for each in failing), None)


def first_finding(target, seed, shrunk=False):
    """The first program that fails, with its number."""
    pages = "pages" in target.features
    source = RandomPrograms(seed, PAGES if pages else PROGRAMS, only_pages=pages)
    fuzzer, programs = Fuzzer(target, FuzzPlan(source, SETTINGS)), []
    for judged in fuzzer.run():
        programs.append(judged)
        if judged.result.verdict in FAILING:
            break
    else:
        return None
    if pages or not shrunk:
        return judged
    investigation = Investigation(fuzzer.plan, fuzzer.context, Traits.of(target), lambda: target)
    investigation.carry_out(programs)
    smallest = min(investigation.findings(programs), key=lambda each: len(each.result.script))
    return judged._replace(result=smallest.result)


def is_about_pages(name):
    seen_in = {each.scenario.partition("/")[0] for each in CATALOGUE[name].seen}
    return bool(CATALOGUE[name].features & OF_PAGES or seen_in & ABOUT_PAGES)


def in_some_schedule(name, look):
    """What `look` finds in the model with this departure: in its usual order, if possible."""
    pages = is_about_pages(name)
    found = (look(DepartedModel(name, schedules=each, pages=pages)) for each in SCHEDULES)
    return next(filter(None, found), None)


def positions(findings):
    return " ".join(f"{each.number + 1:4}" if each else "MISS" for each in findings)


def check_scenarios(names, seeds):
    for name in names:
        caught_by = in_some_schedule(name, failing_scenario)
        yield bool(caught_by), f"{name:40} {caught_by or 'MISS'}"


def check_fuzz(names, seeds):
    for name in names:
        findings = [
            in_some_schedule(name, lambda target, seed=seed: first_finding(target, seed, not seed))
            for seed in seeds
        ]
        line = f"{name:40} caught by program {positions(findings)}"
        if not all(findings) or is_about_pages(name):
            yield all(findings), line
            continue
        result = findings[0].result
        lines = result.script.count("\n")
        cause = " + ".join(each.name for each in result.diagnosis) or "nothing"
        named = "" if cause == name else f", diagnosed as {cause}"
        yield lines <= MOST_LINES, f"{line}; shrunk to {lines} lines{named}"


def check_loops(names, seeds):
    for name in names:
        with runner.started(registry.resolve(f"{LOOPS}:{name}")) as target:
            caught_by = failing_scenario(target)
            findings = [first_finding(target, seed) for seed in seeds]
        if name in FAULTY:
            line = f"{name:24} caught by program {positions(findings)}; {caught_by or 'MISS'}"
            yield bool(caught_by and all(findings)), line
        else:
            wrong = [caught_by, *(each and each.result.script for each in findings)]
            yield not any(wrong), f"{name:24} failed by {[*filter(None, wrong)] or 'nothing'}"


CHECKS = {
    "scenarios": (check_scenarios, list(CATALOGUE)),
    "fuzz": (check_fuzz, list(CATALOGUE)),
    "loops": (check_loops, FAULTY + LEGAL),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checks", nargs="*", metavar="|".join(CHECKS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-pages", action="store_true")
    parser.add_argument("-k", default="", help="only departures and loops with this in the name")
    arguments = parser.parse_args()
    wrong = 0
    for title in arguments.checks or CHECKS:
        check, names = CHECKS[title]
        if title == "fuzz" and arguments.no_pages:
            names = [name for name in names if not is_about_pages(name)]
        outcomes = []
        for right, line in check([n for n in names if arguments.k in n], range(arguments.seeds)):
            print("ok   " if right else "WRONG", line, flush=True)
            outcomes.append(right)
        print(f"{title}: {sum(outcomes)} of {len(outcomes)}\n")
        wrong += outcomes.count(False)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
