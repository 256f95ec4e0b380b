"""The wptreport format of web-platform-tests: one file for each target."""

import json
from hashlib import sha256

from reports import wording
from reports.results import Result, TargetRun
from reports.tally import standing
from reports.text import one_line

STATUS = {
    "pass": "PASS",
    "late": "FAIL",
    "fail": "FAIL",
    "unsupported": "PRECONDITION_FAILED",
    "undecided": "SKIP",
    "timeout": "TIMEOUT",
    "crash": "CRASH",
}
EXPECTED = {"failed": "PASS", "undecided": "PASS", "unexpected": "FAIL"}
"""Stated only where it differs from the status."""


def render(run: TargetRun) -> str:
    report = {
        "run_info": {
            "generator": "loopspec",
            "product": one_line(run.target),
            "browser_version": one_line(run.version) or "unknown",
            "os": one_line(run.os) or "unknown",
            "revision": _revision(run),
            "loopspec_version": one_line(run.loopspec) or "unknown",
        },
        "time_start": round(run.started * 1000),
        "time_end": round(run.ended * 1000),
        "results": [_test(result) for result in run.results],
    }
    return json.dumps(report) + "\n"


def _revision(run: TargetRun) -> str:
    """wpt.fyi takes only what looks like a commit. Runs of one suite must have the same one."""
    return sha256(f"loopspec {one_line(run.loopspec)}".encode()).hexdigest()[:40]


def _test(result: Result) -> dict[str, object]:
    test: dict[str, object] = {
        "test": "/" + one_line(result.name, 1000),
        "status": STATUS[result.verdict],
        "message": None if standing(result) == "passed" else wording.headline(result),
        "duration": round(result.seconds * 1000),
        "subtests": [],
    }
    if expected := EXPECTED.get(standing(result)):
        test["expected"] = expected
    return test
