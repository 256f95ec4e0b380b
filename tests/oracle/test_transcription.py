"""The transcription accounts for every step, and a trace follows it."""

import re
import subprocess
import sys

import pytest

import spec_model
from spec_model.transcription import algorithms


@pytest.mark.parametrize("algorithm", algorithms(), ids=lambda algorithm: algorithm.name)
def test_every_step_is_present_or_omitted_with_a_reason(algorithm):
    numbers = set()
    for step in algorithm.steps:
        assert step.text.removeprefix("Omitted").strip(": ."), step.id
        assert step.omitted or step.code, step.id
        ends = [int(number.partition(".")[0]) for number in re.split(r"-|, ", step.number)]
        numbers.update(range(ends[0], ends[-1] + 1) if "-" in step.number else ends)
    assert numbers == set(range(1, max(numbers) + 1))
    assert len({step.id for step in algorithm.steps}) == len(algorithm.steps)


def test_the_event_loop_imports_no_engine():
    code = "import sys, spec_model.html.event_loop; sys.exit('_quickjs' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


SCRIPT = """setTimeout(function tick() {
  console.log('timer');
});
$loop.queueTask('other', () => console.log('other'));
queueMicrotask(() => console.log('microtask'));"""


def test_a_trace_shows_the_state_in_which_each_line_is_printed():
    usual, other = spec_model.trace(SCRIPT)["orders"]
    assert other["log"] == ["microtask", "other", "timer"]
    microtask, timer, _ = (step for step in usual["steps"] if step["kind"] == "log")
    assert (microtask["line"], microtask["flag"], microtask["printed"]) == (5, True, 1)
    assert microtask["queues"]["other"] == ["queued callback (other), from line 4"]
    assert microtask["parallel"] == [
        {"kind": "timer", "label": "0 ms timer, from line 1", "due": 0}
    ]
    assert (timer["line"], timer["stack"], timer["flag"]) == (2, ["tick"], False)
    assert other["choices"][0]["others"] == ["0 ms timer, from line 1"]


def test_a_trace_follows_a_given_log():
    (order,) = spec_model.trace(SCRIPT, ["microtask", "other", "timer"])["orders"]
    assert order["log"] == ["microtask", "other", "timer"]
