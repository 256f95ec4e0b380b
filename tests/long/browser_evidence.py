"""Checks that each browser, freshly started, still shows every departure that names it.

    python tests/long/browser_evidence.py [BROWSER...] [-k TEXT]
    python tests/long/browser_evidence.py BROWSER... --measure SCENARIO...

With --measure it checks nothing, and prints a `seen` table for each log that the standard rejects.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict

import spec_model
from conformance import scenario
from conformance.departures import CATALOGUE
from conformance.departures.catalogue import BROWSERS
from conformance.suite import runner
from conformance.suite.judge import Settings, job_for
from conformance.targets import registry

TRIES = 300
"""Enough to miss only once in 10,000 checks an order that has become as rare as 3 in 100."""
STARTS, RUNS_PER_START = 5, 20


def logs(target, name, runs):
    program = scenario.load(scenario.SHIPPED / f"{name}.toml").program
    job = job_for(target, program, spec_model.profile(program), Settings())
    return (tuple(target.run(job).log) for _ in range(runs))


def check(browser, text):
    missed = 0
    with runner.started(registry.resolve(browser)) as target:
        for name, departure in CATALOGUE.items():
            for seen in departure.seen:
                if seen.browser == browser and text in name:
                    printed = enumerate(logs(target, seen.scenario, TRIES), 1)
                    run = next((run for run, log in printed if log == seen.log), None)
                    outcome = f"in run {run}" if run else f"not in {TRIES} runs of {seen.scenario}"
                    print("ok   " if run else "WRONG", f"{browser:9}{name:42}{outcome}", flush=True)
                    missed += not run
    return missed


def measure(browser, names):
    counts = defaultdict(Counter)
    for _ in range(STARTS):
        with runner.started(registry.resolve(browser)) as target:
            for name in names:
                counts[name].update(logs(target, name, RUNS_PER_START))
    for name, printed in counts.items():
        program = scenario.load(scenario.SHIPPED / f"{name}.toml").program
        for log, times in printed.most_common():
            if spec_model.check(program, log).verdict == "fail":
                keys = f"log = {json.dumps(log)}, times = {times}"
                print(f'[seen."{name}"]\n{browser} = {{ {keys} }}\n', flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("browsers", nargs="*", default=BROWSERS)
    parser.add_argument("-k", default="", help="only departures with this in the name")
    parser.add_argument("--measure", nargs="+", metavar="SCENARIO")
    arguments = parser.parse_args()
    if arguments.measure:
        for browser in arguments.browsers:
            measure(browser, arguments.measure)
        return 0
    return int(sum(check(browser, arguments.k) for browser in arguments.browsers) > 0)


if __name__ == "__main__":
    sys.exit(main())
