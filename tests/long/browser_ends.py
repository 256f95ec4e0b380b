"""Checks that the browser harness cuts no log short, even with no help from the oracle.

Usage: python tests/long/browser_ends.py [RUNS [CHAIN...]]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from loading_chains import CHAINS
from silent_chains import ROUTES, chain

from conformance.targets.base import Job
from conformance.targets.browsers import BUILT_IN
from spec_model.program import Program


def cases(browser, run):
    """Each chain's name, program and log."""
    for route, (feature, _) in ROUTES.items():
        if feature in browser.features:
            yield route, Program(chain(route, 1 + run % 3)), ["end"]
    for name, (program, log) in CHAINS.items():
        yield name, program, log


def count_cut_logs(browser, runs, chosen):
    cut = total = 0
    for run in range(runs):
        for name, program, log in cases(browser, run):
            if chosen and name not in chosen:
                continue
            # A program that can see rejections is watched in a weaker way.
            features = frozenset({"rejection-events"} if run % 2 else ())
            outcome = browser.run(Job(program, features, horizon=0, lines=0))
            total += 1
            if (outcome.status, outcome.log) != ("ok", log):
                cut += 1
                print(f"{browser.name}, {name}, run {run}: {outcome}")
    print(f"{browser.name} {browser.version}: {cut} of {total:,} logs cut short")
    return cut


def main(runs=30, *chosen):
    cut = 0
    for make in BUILT_IN.values():
        browser = make()
        browser.start()
        try:
            cut += count_cut_logs(browser, int(runs), chosen)
        finally:
            browser.stop()
    return 1 if cut else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
