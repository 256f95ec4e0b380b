"""A rejection names the rule that the wrong line breaks, and says how."""

from pathlib import Path

import pytest
import tomli

from spec_model import Program, check
from spec_model.oracle.wording import quote, sentence

TABLES = {"html": Path(__file__).parent, "node": Path(__file__).parent.with_name("node")}
CASES = {
    f"{host}/{name}": case | {"host": host}
    for host, folder in TABLES.items()
    for name, case in tomli.loads((folder / "blame.toml").read_text(encoding="utf-8")).items()
}


@pytest.mark.parametrize("name", CASES)
def test_the_rule_and_the_reason(name):
    case = CASES[name]
    script, module = f"const L = console.log; {case['script']}", case.get("module", False)
    program = Program(script, host=case["host"], module=module, network="fixed")
    judgement = check(program, case["wrong"].split())
    assert (judgement.verdict, judgement.rule.name) == ("fail", case["rule"])
    assert f". {case['why']} " in judgement.reason
    assert "None" not in judgement.reason


@pytest.mark.parametrize(
    ("line", "shown"),
    [("a" * 80, "a" * 80), ("a" * 81, "a" * 79 + "…"), ("é\\\t\x1b[1m", r"é\\t\x1b[1m")],
)
def test_a_quoted_line_is_short_and_cannot_drive_a_terminal(line, shown):
    assert quote(line) == f'"{shown}"'


def test_a_sentence_has_one_full_stop():
    assert sentence(ValueError("No")) == sentence(ValueError("No.")) == "No."
