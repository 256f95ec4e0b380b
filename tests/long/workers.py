"""The search against brute force, on generated programs with workers: `workers.py [COUNT]`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from worker_programs import differences, draw, program


def main(count="900"):
    wrong = 0
    for seed in range(int(count)):
        timed = seed % 3 == 0
        if found := list(differences(seed, timed)):
            wrong += 1
            print(f"seed {seed} differs.", *found, program(draw(seed, timed)), sep="\n")
    print(f"{wrong} of {count} programs differ")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
