"""A verdict against merely running the program, and the start-up of a command."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import spec_model
from benchmarks.figure import Figure
from conformance.generate import sample
from conformance.suite import runner
from conformance.targets import registry
from conformance.targets.base import Job
from spec_model.features import CORE

ROUNDS, PROGRAMS = 3, 300
PUZZLE = """\
console.log("start");
setTimeout(() => console.log("timer"), 0);
async function load() {
  console.log("loading");
  await null;
  console.log("loaded");
}
load();
Promise.resolve().then(() => console.log("then"));
console.log("end");
"""


def milliseconds(work: Callable[[], object], count: int = 1) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000 / count


def _jobs() -> list[Job]:
    """Distinct programs with no long delay, so that Chromium's time is not spent waiting."""
    jobs = []
    for program in sample(2 * ROUNDS * PROGRAMS, seed=7, clock="real"):
        profile = spec_model.profile(program)
        if profile.horizon == 0 and profile.features <= CORE:
            jobs.append(Job(program, profile.features, 0, len(profile.usual)))
    return jobs


def _round(jobs: list[Job]) -> tuple[float, float, float]:
    logs: list[list[str]] = []
    with runner.started(registry.resolve("chromium")) as target:
        browser = milliseconds(lambda: logs.extend(target.run(job).log for job in jobs), len(jobs))
    # The semicolon makes each source new to the oracle, so that no cache can answer.
    sources = [job.program.script + ";" for job in jobs]
    oracle = milliseconds(lambda: list(map(spec_model.check, sources, logs)), len(jobs))
    node = subprocess.run(
        ["node", Path(__file__).with_name("fresh_context.cjs")],
        input=json.dumps(sources),
        capture_output=True,
        text=True,
        check=True,
    )
    return oracle, float(node.stdout), browser


def figures() -> Iterator[Figure]:
    jobs = _jobs()
    rounds = [_round(jobs[i::ROUNDS][:PROGRAMS]) for i in range(ROUNDS)]
    oracle, node, browser = (median(column) for column in zip(*rounds, strict=True))
    yield Figure(
        "A verdict, against a run in a fresh Node `vm` context",
        f"{oracle:.2f} ms against {node:.2f} ms: {oracle / node:.1f} times",
    )
    yield Figure(
        "A run in a fresh Chromium iframe, against a verdict",
        f"{browser:.1f} ms: {browser / oracle:.1f} times",
    )

    def start_up(*command: str | Path) -> float:
        def run() -> None:
            subprocess.run(command, capture_output=True, check=True)

        return median(milliseconds(run) for _ in range(15))

    with tempfile.TemporaryDirectory() as folder:
        (puzzle := Path(folder, "puzzle.js")).write_text(PUZZLE, encoding="utf-8")
        command = start_up(Path(sys.executable).with_name("loopspec"), "orders", puzzle)
    python = start_up(sys.executable, "-c", "pass")
    yield Figure(
        "`loopspec orders` on a ten-line puzzle",
        f"{command:.0f} ms (`python -c pass`: {python:.0f} ms)",
    )
