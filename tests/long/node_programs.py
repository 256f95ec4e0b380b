"""Run generated programs in the `node` on PATH, and judge each log against the Node host.

    python tests/long/node_programs.py [N] [--seed SEED] [--jobs JOBS]

Exits 1 unless all pass. As in `loopspec test`, a late log is tried again before it counts.
"""

import argparse
import sys
import time
from collections import Counter
from contextlib import closing
from functools import partial

from conformance.generate import sample
from conformance.suite import pool, runner
from conformance.suite.judge import judge
from conformance.targets.registry import resolve
from spec_model.features import CORE

FEATURES = CORE | {
    *("node", "node-modules", "async-generators", "Promise.allSettled", "Promise.any"),
    *("uncaught-errors", "unhandled-rejections", "clock", "clock-creep"),
}


def judge_all(programs):
    target = resolve("node")
    with runner.started(target):
        for program in programs:
            yield target.version, program, judge(target, program)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("programs", type=int, nargs="?", default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    programs = sample(arguments.programs, arguments.seed, FEATURES, "real", "node")

    started, verdicts, version = time.monotonic(), Counter(), ""
    shares = [partial(judge_all, programs[i :: arguments.jobs]) for i in range(arguments.jobs)]
    with closing(pool.gather(shares, arguments.jobs)) as results:
        for version, program, result in results:  # noqa: B007
            verdicts[result.verdict] += 1
            if result.verdict != "pass":
                kind = "ES module" if program.module else "CommonJS"
                print(f"{result.verdict} as {kind}: {result.reason}\n{program.script}", flush=True)
                print(f"printed {result.log}\n", flush=True)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    print(f"node {version}: {counts}; {time.monotonic() - started:.0f} s")
    return 0 if verdicts["pass"] == len(programs) > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
