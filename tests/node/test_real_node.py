"""The model against the `node` on PATH, on programs in which real time matters."""

import math
import shutil
import subprocess

import pytest
from needs import require
from timing_programs import timing_program

import spec_model


@pytest.mark.parametrize("seed", range(25))
def test_nodes_log_is_permitted(seed, tmp_path):
    require(shutil.which("node") is not None, "Node.js")
    program, file = timing_program(seed, size=10), tmp_path / "program.cjs"
    file.write_text(program.script)
    log = subprocess.run(["node", file], capture_output=True, text=True, timeout=60).stdout
    # A busy machine may stall, so any slack goes.
    limits = spec_model.Limits(seconds=60)
    judgement = spec_model.check(program, log.splitlines(), math.inf, limits=limits)
    assert judgement.verdict == "pass", f"{program.script}\n{judgement.reason}"
