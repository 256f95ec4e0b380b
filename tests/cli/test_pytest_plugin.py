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
        "test_something_is_judged": "passed",
        "test_known_failures_name_scenarios": "failure",
    }
    assert "loopspec test tests/hasty.py:Loop -k wrong" in found["wrong"][1]


def test_undecided_logs_and_lost_passes_fail_unless_they_are_listed():
    steered = "if (Math.random() < 0.999) console.log('a'); else console.log('b');"
    write_scenarios(**{f"steered{number}": steered for number in (1, 2, 3)})
    write("tests/hi.toml", """command = ['echo', '##[error]hi']\nclock = 'virtual'""")
    write(
        "tests/known.toml",
        "passes = ['frame']\n[failures]\nsteered2 = ''\n[intermittent]\nsteered3 = ''",
    )
    call = "'hi.toml', known_failures='known.toml', programs=0"
    kinds, found = outcomes(call, "-k", "steered or frame")
    assert kinds == {
        "steered1": "failure",
        "steered2": "xfail",
        "steered3": "skip",
        "frame": "failure",
    }
    assert r"\x23#[error]hi" in found["steered1"][1]


@pytest.mark.parametrize(("every", "kind"), [(10, "failure"), (110, "passed")])
def test_generated_programs_may_be_undecided_only_rarely(every, kind):
    write(
        "tests/conftest.py",
        "import itertools\n"
        "from conformance.suite import judge\n"
        "from spec_model.answers import Judgement, Verdict\n"
        f"verdicts = itertools.cycle([Verdict.UNDECIDED] + [Verdict.PASS] * {every})\n"
        "judge.check_log = lambda *question: Judgement(next(verdicts), '')\n",
    )
    write("tests/hi.toml", "command = ['echo', 'hi']\nclock = 'virtual'")
    kinds, _ = outcomes(f"'hi.toml', programs={every}", "-k", "generated")
    assert kinds == {"test_generated_programs": kind}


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


def test_a_run_that_judges_nothing_fails():
    write("tests/hi.toml", "command = ['sh', '-c', 'exit 77']\nclock = 'virtual'")
    kinds, _ = outcomes("'hi.toml', programs=0")
    assert kinds.pop("test_something_is_judged") == "failure"
    assert set(kinds.values()) == {"skip"}
