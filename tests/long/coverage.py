"""List the steps of the transcription that no shipped scenario reaches. Exits 1 if there is one."""

import sys

import spec_model
from conformance.scenario import load_all
from spec_model.transcription import algorithms


def main() -> int:
    scenarios = load_all()
    reached: set[str] = set()
    for scenario in scenarios:
        reached |= spec_model.steps_reached(scenario.program)

    steps = [
        (algorithm, step)
        for algorithm in algorithms()
        for step in algorithm.steps
        if not step.omitted
    ]
    missed = [(algorithm, step) for algorithm, step in steps if step.id not in reached]
    for algorithm, step in missed:
        print(f"not reached: {algorithm.file} {step.id} {step.text}")
    print(f"{len(scenarios)} scenarios reach {len(steps) - len(missed)} of {len(steps)} steps")
    return 1 if missed or not steps else 0


if __name__ == "__main__":
    sys.exit(main())
