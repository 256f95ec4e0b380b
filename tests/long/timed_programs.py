"""Generated programs that print times or branch on them, in real browsers.

    python tests/long/timed_programs.py PROGRAMS BROWSER...

Each branch is made a close call, so that real runs go both ways and some logs are `undecided`.
Exits 1 if a log is rejected and no known departure of that browser explains it.
"""

import sys
from collections import Counter
from dataclasses import replace

from conformance.generate import sample
from conformance.suite import known, runner
from conformance.suite.judge import Settings, features_of, judge
from conformance.targets.registry import resolve

SAMPLED_FOR_ONE = 130


def timed(number, features):
    drawn = sample(SAMPLED_FOR_ONE * number, 0, features, "real")
    chosen = [each for each in drawn if "took" in each.script or "began" in each.script][:number]
    assert len(chosen) == number, f"only {len(chosen)} programs use the time"
    return [replace(each, script=each.script.replace("< 36e5", "< 3")) for each in chosen]


def main(number, *browsers):
    unexplained = 0
    for name in browsers:
        counts = Counter()
        with runner.started(resolve(name)) as target:
            settings = Settings(known.for_target(name, target, None))
            programs = timed(int(number), features_of(target))
            for program in programs:
                result = judge(target, program, settings)
                counts["explained" if result.known else result.verdict] += 1
                if result.verdict not in ("pass", "undecided", "unsupported") and not result.known:
                    unexplained += 1
                    print(f"{result.verdict}: {result.reason}\n{program.script}{result.log}\n")
        branching = sum('"soon"' in program.script for program in programs)
        print(f"{name}: {dict(counts)}; {branching} programs branch on a time", flush=True)
    return int(unexplained > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
