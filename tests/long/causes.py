"""Check that `test` and `fuzz` tell the author of a loop with one fault its true cause.

    python tests/long/causes.py [test] [fuzz] [--seed N] [--loops FILE] [-k TEXT]

Each run must fail, list at most two causes, name no false departure, and name the true one where
there is one. The processor time of each is shown. Exits 1 on any miss.
"""

import argparse
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path


def check(command, loops, name, departure, seed):
    words = ["--programs", "500", "--seed", str(seed)] if command == "fuzz" else []
    with tempfile.TemporaryDirectory() as out:
        before = sum(os.times()[2:4])
        ended = subprocess.run(
            [sys.executable, "-m", "conformance", command, f"{loops}:{name}", *words, "--out", out],
            capture_output=True,
            text=True,
            timeout=300,
        )
        seconds = sum(os.times()[2:4]) - before
        if not Path(out, "results.json").exists():
            sys.exit(ended.stderr)
        [run] = json.loads(Path(out, "results.json").read_text(encoding="utf-8"))["runs"]
    causes = run["causes"]
    named = {each for cause in causes for each in cause["departures"]}
    right = ended.returncode == 1 and len(causes) <= 2 and named == {departure} - {None}
    titles = [" + ".join(each["departures"]) or f"unnamed: {each['rule']}" for each in causes]
    told = [f"{title} {len(each['results'])}" for title, each in zip(titles, causes, strict=True)]
    lines = ended.stdout.count("\n")
    facts = f"{command} {name:22} {seconds:4.1f} s {lines:3} lines  {', '.join(told)}"
    print("ok   " if right else "WRONG", facts, flush=True)
    return right


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("commands", nargs="*", default=["test", "fuzz"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--loops", default=Path(__file__).with_name("one_fault_loops.py"))
    parser.add_argument("-k", action="append", help="only loops with this in the name")
    arguments = parser.parse_args()
    outcomes = [
        check(command, arguments.loops, name, loop.departure, arguments.seed)
        for name, loop in runpy.run_path(arguments.loops).items()
        if hasattr(loop, "departure") and any(text in name for text in arguments.k or [""])
        for command in arguments.commands
    ]
    print(f"{sum(outcomes)} of {len(outcomes)}")
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
