"""Checks that the browser harness cuts no log short, even with no help from the oracle.

Usage: python tests/long/browser_ends.py [RUNS]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from silent_chains import ROUTES, chain

from conformance.targets.base import Job
from conformance.targets.browsers import BUILT_IN
from spec_model.program import Program


def count_cut_logs(browser, runs):
    cut = total = 0
    for route, (feature, _) in ROUTES.items():
        for run in range(runs if feature in browser.features else 0):
            # A program that can see rejections is watched in a weaker way.
            features = frozenset({"rejection-events"} if run % 2 else ())
            job = Job(Program(chain(route, 1 + run % 3)), features, horizon=0, lines=0)
            outcome = browser.run(job)
            total += 1
            if outcome.log != ["end"]:
                cut += 1
                print(f"{browser.name}, {route}, run {run}: {outcome}")
    print(f"{browser.name} {browser.version}: {cut} of {total:,} logs cut short")
    return cut


def main(runs=30):
    cut = 0
    for make in BUILT_IN.values():
        browser = make()
        browser.start()
        try:
            cut += count_cut_logs(browser, runs)
        finally:
            browser.stop()
    return 1 if cut else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
