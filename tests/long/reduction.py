"""The reduced search against the plain one, until COUNT programs have been compared.

Usage: python tests/long/reduction.py [--pages] [COUNT [FIRST_SEED]]
"""

import sys
from collections import Counter
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from reduction_check import case, check_page, check_seed, page_case, tally


def main(wanted=5000, first=0, *, pages=False):
    outcomes = Counter()
    for seed in count(first):
        program, slack, overrides = (page_case if pages else case)(seed)
        try:
            outcome = (check_page if pages else check_seed)(seed)
        except AssertionError as error:
            outcome = "DIFFERS"
            print(f"seed {seed}, slack {slack}, {overrides}: {error}")
            print(program.script, program.files, sep="\n", flush=True)
        outcomes[outcome, program.host] += 1
        if sum(n for (name, _), n in outcomes.items() if name in ("agrees", "DIFFERS")) >= wanted:
            break
    for (outcome, host), times in sorted(outcomes.items()):
        print(f"{times:6} {host}: {outcome}")
    for further, times in tally.items():
        print(f"{times:6} of them also {further}")
    return any(outcome == "DIFFERS" for outcome, _ in outcomes)


if __name__ == "__main__":
    numbers = [int(each) for each in sys.argv[1:] if each != "--pages"]
    sys.exit(main(*numbers, pages="--pages" in sys.argv))
