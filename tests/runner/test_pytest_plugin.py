"""The plugin, in a pytest process of its own."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from command_line import ROOT, write, write_scenarios

# The hasty loop leaves the second microtask for after the timer.
WRONG = """setTimeout(() => console.log("t"));
queueMicrotask(() => queueMicrotask(() => console.log("m")));"""


@pytest.fixture(autouse=True)
def project(in_an_empty_folder):
    for name in ("minimal.py", "hasty.py"):
        write(f"tests/{name}", (ROOT / "examples" / "loops" / name).read_bytes())
    write_scenarios(
        wrong=WRONG,
        listed=WRONG,
        right="console.log(1)",
        fixed="console.log(2)",
        frame="requestAnimationFrame(() => {})",
    )


def outcomes(call, *arguments):
    """Each test's outcome and message."""
    header = "from conformance.pytest_plugin import conformance_tests\nimport hasty, minimal\n"
    write("tests/test_it.py", f"{header}TestIt = conformance_tests({call}, scenarios='../suite')")
    command = [sys.executable, "-m", "pytest", "tests", "--junitxml=junit.xml", *arguments]
    subprocess.run([*command, "--hypothesis-seed=1"], capture_output=True, check=False)
    found = {}
    for case in ElementTree.parse("junit.xml").iter("testcase"):
        name = case.get("name").removeprefix("test_scenario[").removesuffix("]")
        kinds = [each.get("type", each.tag).removeprefix("pytest.") for each in case]
        found[name] = (*kinds, "passed")[0], "".join(case.itertext())
    return {name: kind for name, (kind, _) in found.items()}, found


def test_known_failures_are_strict_xfails_under_xdist():
    write("tests/known.toml", "[failures]\nlisted = ''\nfixed = ''\ngone = ''")
    kinds, found = outcomes("hasty.Loop, known_failures='known.toml', programs=0", "-n2")
    assert kinds == {
        "right": "passed",
        "frame": "skip",
        "listed": "xfail",
        "wrong": "failure",
        "fixed": "failure",
        "test_known_failures_name_scenarios": "failure",
    }
    assert "loopspec test tests/hasty.py:Loop -k wrong" in found["wrong"][1]


def test_generated_programs_pass_on_a_conforming_loop():
    kinds, _ = outcomes("'minimal.py:Loop', programs=15", "-k", "generated")
    assert kinds == {"test_generated_programs": "passed"}


def test_generated_programs_find_a_fault():
    write(
        "tests/lifo.py", (ROOT / "examples/loops/minimal.py").read_text().replace("popleft", "pop")
    )
    kinds, found = outcomes("'lifo.py:Loop'", "-k", "generated")
    assert kinds == {"test_generated_programs": "failure"}
    assert "nearest permitted" in found["test_generated_programs"][1]


def test_a_target_that_does_not_start_is_never_an_xfail():
    write("tests/known.toml", "[failures]\nlisted = ''")
    kinds, _ = outcomes("'gone.py:Loop', known_failures='known.toml'", "-k", "listed")
    assert kinds == {"listed": "failure"}
