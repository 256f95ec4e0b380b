"""The platform's objects behave for a script as a real browser's do."""

import tomllib
from pathlib import Path

import pytest

from spec_model import Program, check

CASES = tomllib.loads(Path(__file__).with_name("bindings.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_what_a_browser_printed_passes(name):
    case = CASES[name]
    program = Program(f"const L = console.log;\n{case['script']}", html=case.get("html", ""))
    judgement = check(program, case["log"])
    assert judgement.verdict == "pass", judgement.reason


def test_an_init_dictionary_is_converted():
    script = """const event = new ErrorEvent("error", { message: 5, lineno: "3" });
        console.log(typeof event.message, typeof event.lineno);"""
    assert check(script, ["string number"]).verdict == "pass"


@pytest.mark.parametrize(
    ("script", "printed", "verdict"),
    [
        ("console.log(document.body.constructor.name)", "HTMLBodyElement", "undecided"),
        ("console.log(`${document}`)", "[object HTMLDocument]", "undecided"),
        (
            "let n = 0; for (const k in new AbortController()) n++; console.log(n)",
            "2",
            "unsupported",
        ),
    ],
)
def test_what_the_bindings_cannot_match_is_no_failure(script, printed, verdict):
    assert check(script, [printed]).verdict == verdict
