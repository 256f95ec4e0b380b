"""Running `loopspec` inside the test's own process, in the current folder."""

import json
from pathlib import Path

from click.testing import CliRunner

from conformance.cli.main import loopspec as group

ROOT = Path(__file__).parent.parent
LOOPS = ROOT / "tests" / "targets" / "loops.py"


def loopspec(*arguments):
    return CliRunner().invoke(group, list(map(str, arguments)), catch_exceptions=False)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def write_scenarios(**scripts):
    for name, script in scripts.items():
        write(f"suite/{name}.toml", f"script = '''\n{script}\n'''\n")


def runs(folder="loopspec-out"):
    return json.loads(Path(folder, "results.json").read_text(encoding="utf-8"))["runs"]


def results(folder="loopspec-out"):
    return {result["name"]: result for result in runs(folder)[0]["results"]}


def verdicts():
    return {name: result["verdict"] for name, result in results().items()}
