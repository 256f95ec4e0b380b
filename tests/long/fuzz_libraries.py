"""Check that `loopspec fuzz`, with no help, finds and shrinks a real fault in real libraries.

    npm ci --prefix tests/libraries
    python tests/long/fuzz_libraries.py [--seed N] [TARGET...]

For each target the default run must exit 1 within a minute, and save a scenario of at most 15
lines that fails again under `loopspec test` and that the reference loop passes.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reports.results import Results

LIBRARIES = Path(__file__).resolve().parents[1] / "libraries"
TARGETS = ["fake-timers-async", "happy-dom", "bun", "zone.js", "asyncio"]
MOST_LINES = 15
MOST_SECONDS = 60


def loopspec(*words, out):
    command = [sys.executable, "-m", "conformance", *words, "--out", out]
    ended = subprocess.run(command, cwd=LIBRARIES, capture_output=True, text=True)
    if ended.returncode not in (0, 1):
        sys.exit(ended.stdout + ended.stderr)
    [run] = Results.model_validate_json((out / "results.json").read_bytes()).runs
    return ended.returncode, run


def check(target, seed, folder):
    started = time.monotonic()
    status, run = loopspec("fuzz", target, "--seed", str(seed), out=folder / "fuzz")
    seconds = time.monotonic() - started
    found = [result for result in run.results if result.name.startswith("found/")]
    print(f"{target} {run.version}: {len(run.results) - len(found)} programs, {seconds:.0f} s")
    if not found:
        return False

    def verdicts(target):
        _, run = loopspec("test", target, "--scenarios", folder / "fuzz/found", out=folder / "test")
        return {f"found/{result.name}": result.verdict for result in run.results}

    again, reference = verdicts(target), verdicts("example")
    shown = []
    for result in found:
        name, lines = result.name, result.script.count("\n")
        print(f"  {name}: {lines} lines; again {again[name]}; example {reference[name]}")
        shown.append(lines <= MOST_LINES and (again[name], reference[name]) == ("fail", "pass"))
    return status == 1 and seconds <= MOST_SECONDS and any(shown)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("targets", nargs="*", default=TARGETS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not (LIBRARIES / "node_modules").is_dir():
        parser.error(f"run npm ci in {LIBRARIES} first")
    missed = []
    for target in arguments.targets:
        with tempfile.TemporaryDirectory() as folder:
            missed += [] if check(target, arguments.seed, Path(folder)) else [target]
    print(f"Missed: {', '.join(missed) or 'none'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
