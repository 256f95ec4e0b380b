"""Checks that no shipped scenario's trace shows anything false. Arguments narrow it by name."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from trace_truths import faults

from conformance.scenario import load_all


def main(words):
    scenarios = [each for each in load_all() if not words or any(w in each.name for w in words)]
    faulty = 0
    for scenario in scenarios:
        found = faults(scenario.program)
        faulty += bool(found)
        for fault in found[:3]:
            print(f"{scenario.name}: {fault}")
    print(f"{faulty} of {len(scenarios)} scenarios have a false trace.")
    return int(faulty > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
