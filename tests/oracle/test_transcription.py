"""The transcription accounts for every step."""

import re
import subprocess
import sys

import pytest

from spec_model.transcription import algorithms


@pytest.mark.parametrize("algorithm", algorithms(), ids=lambda algorithm: algorithm.name)
def test_every_step_is_present_or_omitted_with_a_reason(algorithm):
    numbers = set()
    # A function that is the substeps of one step keeps their full numbers.
    parents = [re.split(r"-|, ", step.number)[0].split(".")[:-1] for step in algorithm.steps]
    parent = min(parents, key=len)
    depth = len(parent)
    assert all(each[:depth] == parent for each in parents)
    for step in algorithm.steps:
        assert step.text.removeprefix("Omitted").strip(": ."), step.id
        assert step.omitted or step.code, step.id
        ends = [int(number.split(".")[depth]) for number in re.split(r"-|, ", step.number)]
        numbers.update(range(ends[0], ends[-1] + 1) if "-" in step.number else ends)
    assert numbers == set(range(1, max(numbers) + 1))
    assert len({step.id for step in algorithm.steps}) == len(algorithm.steps)


def test_the_event_loop_imports_no_engine():
    code = "import sys, spec_model.html.event_loop; sys.exit('_quickjs' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
