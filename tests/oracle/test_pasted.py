from pathlib import Path

import pytest
import tomli

from spec_model import Limits, Program, check

CASES = tomli.loads(Path(__file__).with_name("pasted.toml").read_text(encoding="utf-8"))
PATIENT = Limits(seconds=60)


@pytest.mark.parametrize("name", CASES)
def test_real_logs_are_never_rejected_and_wrong_ones_always(name):
    case = CASES[name]
    program = Program(case["script"], host=case.get("host", "html"), html=case.get("html", ""))
    allowed = ["pass", *["undecided"] * case.get("real_may_be_undecided", False)]
    for log in case["real"]:
        answer = check(program, log, prefix=case.get("prefix", False), limits=PATIENT)
        assert answer.verdict in allowed, answer.reason
    for log in case["wrong"]:
        answer = check(program, log, limits=PATIENT)
        assert answer.verdict in ("fail", "late"), answer.reason
