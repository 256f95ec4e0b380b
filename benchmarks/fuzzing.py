"""`loopspec fuzz` on a Python loop, and memory over a long run."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from typing import Any
from unittest.mock import patch

import psutil

import spec_model
from benchmarks.figure import Figure
from benchmarks.speed import milliseconds
from conformance.cli.fuzz import command
from conformance.generate import sample
from spec_model.oracle import questions

PROGRAMS = 5000


def _share_of_the_oracle(arguments: list[str]) -> float:
    """Every question passes through `ask`, so the time spent there is the oracle's."""
    ask, spent = questions.ask, 0.0

    def timed(*args: Any) -> object:
        nonlocal spent
        started = time.perf_counter()
        try:
            return ask(*args)
        finally:
            spent += time.perf_counter() - started

    def fuzz() -> None:
        try:
            command.main([*arguments, "--jobs", "1"])
        except SystemExit as exit:
            assert not exit.code

    with patch.object(questions, "ask", timed), redirect_stdout(StringIO()):
        total = milliseconds(fuzz) / 1000
    assert spent
    return spent / total


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as out:
        arguments = ["example", "--programs", str(PROGRAMS), "--seed", "1", "--out", out]
        share = _share_of_the_oracle(arguments)
        fuzz = [sys.executable, "-m", "conformance", "fuzz", *arguments, "--jobs"]
        one, two = (
            milliseconds(partial(subprocess.run, [*fuzz, jobs], capture_output=True, check=True))
            for jobs in "12"
        )
    yield Figure("The oracle's share of `fuzz example`", f"{share:.0%}")
    yield Figure(
        f"`fuzz example --jobs 2` against one job, on {PROGRAMS:,} programs",
        f"{PROGRAMS * 1000 / two:.0f} a second: {one / two:.2f} times",
    )

    sizes = []
    for seed in range(100):
        for program in sample(1000, seed):
            spec_model.check(program, spec_model.profile(program).usual)
        sizes.append(psutil.Process().memory_info().rss / 2**20)
    yield Figure(
        "Memory after 10,000 programs, and after 100,000",
        f"{sizes[9]:.0f} MB, {sizes[-1]:.0f} MB",
    )
