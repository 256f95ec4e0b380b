"""Run the suite on every built-in runtime and library, at the versions that tests/libraries pins.

    npm ci --prefix tests/libraries
    python tests/long/libraries.py OUT [TARGET...]

OUT gets results.json and the reports. Exits 1 unless each target fails exactly as is known.
"""

import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path

from conformance.targets.runtimes import BUILT_IN
from reports.results import Results

LIBRARIES = Path(__file__).resolve().parents[1] / "libraries"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("targets", nargs="*", default=list(BUILT_IN))
    arguments = parser.parse_args()
    if not (LIBRARIES / "node_modules").is_dir():
        parser.error(f"run npm ci in {LIBRARIES} first")

    out = arguments.out.resolve()
    (out / "results.json").unlink(missing_ok=True)
    command = [sys.executable, "-m", "conformance", "test", *arguments.targets, "--out", out]
    status = subprocess.run(command, cwd=LIBRARIES).returncode
    if (out / "results.json").exists():
        for run in Results.model_validate_json((out / "results.json").read_bytes()).runs:
            verdicts = Counter(result.verdict for result in run.results)
            counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
            print(f"{run.target} {run.version}: {counts}; {run.ended - run.started:.1f} s")
    return status


if __name__ == "__main__":
    sys.exit(main())
