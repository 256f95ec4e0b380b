"""JUnit XML: a suite for each target."""

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from reports import wording
from reports.results import Result, Results, TargetRun
from reports.tally import labels, standing, warnings
from reports.text import one_line

DETAIL_BUDGET = 4_000_000
"""Characters of failure text. Later failures get one line: GitLab ignores a file over 30 MB."""


def render(results: Results) -> str:
    document = JUnitXml("loopspec")
    budget = DETAIL_BUDGET
    for label, run in zip(labels(results.runs), results.runs, strict=True):
        name = one_line(label)
        cases = _warning_cases(run, name)
        for result in run.results:
            case = TestCase(one_line(result.name, 1000), name, round(result.seconds, 3))
            if outcome := _outcome(result):
                detailed = budget > 0 and standing(result) != "unjudged"
                outcome.text = text = (wording.details if detailed else wording.headline)(result)
                budget -= len(text)
                case.result = [outcome]
            cases.append(case)
        suite = TestSuite(name)
        suite.add_property("version", one_line(run.version))
        for kind, number in run.unlisted.items():
            suite.add_property(f"{kind}, not listed", str(number))
        suite.add_testcases(cases)
        document.append(suite)
    document.update_statistics()
    xml: str = document.tostring().decode()
    return '<?xml version="1.0" encoding="utf-8"?>\n' + xml + "\n"


def _outcome(result: Result) -> Failure | Error | Skipped | None:
    message = wording.headline(result)
    match standing(result):
        case "passed":
            return None
        case "unjudged":
            return Skipped(message, result.verdict)
        case "undecided":
            return Error(message, result.verdict)
        case "known":
            return Skipped(f"{wording.excuse(result)} {message}", "known failure")
        case "unexpected":
            return Failure(message, "unexpected pass")
        case "failed":
            kind = Error if result.verdict in ("timeout", "crash") else Failure
            return kind(message, result.verdict)


def _warning_cases(run: TargetRun, classname: str) -> list[TestCase]:
    """What fails a run without being a result must not leave the suite green."""
    cases = []
    for number, warning in enumerate(warnings(run), 1):
        error = Error(one_line(warning), "run")
        error.text = one_line(warning, 2000)
        case = TestCase(f"the run itself ({number})", classname, 0)
        case.result = [error]
        cases.append(case)
    return cases
