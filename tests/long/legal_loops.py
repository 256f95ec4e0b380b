"""Loops with odd but legal policies are never failed: by the suite, or by generated programs.

Usage: python tests/long/legal_loops.py [PROGRAMS]
"""

import sys
from collections import Counter
from pathlib import Path

from conformance import scenario
from conformance.generate import sample
from conformance.suite import runner
from conformance.suite.judge import features_of, judge
from conformance.targets import registry

LOOPS = Path(__file__).parents[1] / "targets" / "loops.py"
NAMES = ["Minimal", "NewestSourceFirst", "RandomSource", "MinimalAndRandom", "Clamps"]


def main(count: int = 500) -> int:
    suite = [each for each in scenario.load_all() if each.host == "html"]
    wrong = 0
    for seed, name in enumerate(NAMES):
        verdicts: Counter[str] = Counter()
        with runner.started(registry.resolve(f"{LOOPS}:{name}")) as target:
            for subject in [*suite, *sample(count, seed, features=features_of(target))]:
                result = judge(target, subject)
                verdicts[result.verdict] += 1
                if result.verdict not in ("pass", "unsupported", "undecided"):
                    wrong += 1
                    print(f"{name}: {result.name}: {result.reason}\n{result.script}")
        print(f"{name}: {dict(verdicts)}")
        wrong += verdicts["pass"] < verdicts.total() / 2
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
