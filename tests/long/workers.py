"""The search against brute force, on generated programs with workers: `workers.py [COUNT]`."""

import math
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from worker_programs import draw, logs, program

import spec_model


def main(count="900"):
    wrong = 0
    for seed in range(int(count)):
        timed = seed % 3 == 0
        blocks = draw(seed, timed)
        found = spec_model.orders(program(blocks), 0 if timed else math.inf)
        if not found.complete or set(map(tuple, found.orders)) != logs(blocks, timed):
            wrong += 1
            print(f"seed {seed} differs. {found.reason}\n{program(blocks)}")
    print(f"{wrong} of {count} programs differ")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
