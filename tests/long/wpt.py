"""Runs web-platform-tests in the model, unchanged and through `loopspec check` alone.

A test passes if some permitted schedule prints PASS. If another prints FAIL, it assumes more than
the standards promise.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from click.testing import CliRunner

from conformance.cli.main import loopspec
from conformance.suite.book import WEB_PLATFORM_TESTS as FINDINGS
from spec_model import Limits

LIST = Path(__file__).with_suffix(".txt")
ANY_SCHEDULE = ["--slack", "inf", "--max-tasks", "1000"]
"""Some pages go on for ever. Otherwise the search has the command's usual limits."""
PARSING = ("parse the page", "parser goes on", "more markup")
HARNESS = "".join(
    f'<script src="/resources/{name}.js"></script>\n'
    for name in ("testharness", "testharnessreport")
)


def make_root(checkout, names, root):
    """The checkout stays as it is. The copy gets our report script, and a page for each script."""
    for folder in {"resources", "common", *(name.partition("/")[0] for name in names)}:
        shutil.copytree(checkout / folder, root / folder)
    shutil.copy(Path(__file__).with_name("testharnessreport.js"), root / "resources")


def page_for(root, name):
    """As the project's own server makes it."""
    file = root / name
    if file.suffix != ".js":
        return file
    if name.endswith(".worker.js"):
        body = f"<script>fetch_tests_from_worker(new Worker({json.dumps(file.name)}))</script>"
    else:
        text = file.read_text(encoding="utf-8")
        meta = re.findall(r"^// *META: *(\w+)=(.*)$", text, re.MULTILINE)
        scripts = [*(value for key, value in meta if key == "script"), file.name]
        scopes = ",".join(value for key, value in meta if key == "global") or "window"
        if "window" in scopes:
            tags = "".join(f'<script src="{script}"></script>\n' for script in scripts)
            body = f"<script>{_global('Window')}</script>\n<div id=log></div>\n{tags}"
        elif "dedicatedworker-module" in scopes and not {"worker", "dedicatedworker"} & {
            *scopes.split(",")
        }:
            paths = (
                "/resources/testharness.js",
                *(re.sub("^(?!/)", "./", each) for each in scripts),
            )
            imports = "".join(f"import {json.dumps(path)};\n" for path in paths)
            worker = file.with_suffix(".worker-module.js")
            worker.write_text(f"{_global('Worker')}\n{imports}done();\n")
            start = f"new Worker({json.dumps(worker.name)}, {{ type: 'module' }})"
            body = f"<script>fetch_tests_from_worker({start})</script>"
        else:
            imports = json.dumps(["/resources/testharness.js", *scripts])[1:-1]
            worker = file.with_suffix(".worker.js")
            worker.write_text(f"{_global('Worker')}\nimportScripts({imports});\ndone();\n")
            body = (
                f"<script>fetch_tests_from_worker(new Worker({json.dumps(worker.name)}))</script>"
            )
    page = file.with_suffix(".html")
    page.write_text(f"<!doctype html>\n<meta charset=utf-8>\n{HARNESS}{body}", encoding="utf-8")
    return page


def _global(kind):
    kinds = ("Window", "Worker", "ShadowRealm")
    tests = ", ".join(f"is{each}: () => {json.dumps(each == kind)}" for each in kinds)
    return f"self.GLOBAL = {{ {tests} }};"


def check(root, page, line, *options):
    """What `loopspec check --json` says of a log of one line."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as log:
        log.write(f"{line}\n")
        log.flush()
        arguments = ["check", str(page), log.name, "--root", str(root), "--json", *options]
        result = CliRunner().invoke(loopspec, arguments)
    if not result.stdout.startswith("{"):
        return {"verdict": "error", "reason": result.stderr or repr(result.exception)}
    answer = json.loads(result.stdout)
    return {"verdict": "error", "reason": answer["error"]} if "error" in answer else answer


def assertion_in(root, page, *options):
    """The one that fails. Only a run that goes on to its end lists its errors."""
    errors = check(root, page, "FAIL", *options).get("errors", [])
    return next((error["message"] for error in errors if error["name"] == "Assertion"), "")


def judge(root, is_quick, name):
    """The verdict on PASS, and what is known of a schedule on which the test fails."""
    page = page_for(root, name)
    passing = check(root, page, "PASS", "--prefix")
    if passing["verdict"] in ("fail", "late", "undecided"):
        passing["reason"] += f" {assertion_in(root, page, '--max-schedules', '5')}"
    if passing["verdict"] != "pass" or is_quick:
        return passing, None
    failing = check(root, page, "FAIL", "--prefix", *ANY_SCHEDULE)
    if failing["verdict"] != "pass":
        return passing, None
    return passing, {
        "path": name,
        "assertion": assertion_in(root, page, *ANY_SCHEDULE),
        "passes": tasks_of(passing["schedule"]),
        "fails": tasks_of(failing["schedule"]),
        "trickles": "trickle" in (root / name).read_text(encoding="utf-8"),
    }


def tasks_of(schedule):
    """A file goes by its own name. The parser is left out, since it mostly pauses to no effect."""
    return [re.sub(r"\S*/", "", label) for label in schedule if label not in PARSING]


def names_in(argument):
    if not argument.endswith(".txt"):
        return [argument]
    lines = Path(argument).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("tests", nargs="*", help="a test's path in it, or a .txt file of such")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--quick", action="store_true", help="look for no schedule that fails")
    parser.add_argument("--out", type=Path, help="for those failures; for wpt.txt, the book's file")
    arguments = parser.parse_args()
    names = [name for each in arguments.tests or [str(LIST)] for name in names_in(each)]
    if missing := [name for name in names if not (arguments.checkout / name).is_file()]:
        parser.error(
            f"{arguments.checkout} lacks {len(missing)} of the tests, such as {missing[0]}"
        )
    verdicts, fragile = Counter(), []
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(arguments.jobs) as pool:
        make_root(arguments.checkout, names, root := Path(folder))
        answers = pool.map(partial(judge, root, arguments.quick), names)
        for name, (found, failure) in zip(names, answers, strict=True):
            verdicts[found["verdict"]] += 1
            if found["verdict"] != "pass":
                print(f"{found['verdict']} {name}: {' '.join(found['reason'].split())}", flush=True)
            elif failure:
                fragile.append(failure)
                print(f"may-fail {name}: {' '.join(failure['assertion'].split())}", flush=True)
    print(dict(verdicts))
    if not arguments.quick:
        print(f"{len(fragile)} of those that pass may also fail")
    if not arguments.quick and (out := arguments.out or (not arguments.tests and FINDINGS)):
        document = {
            "files": len(names),
            "passing": verdicts["pass"],
            "work": Limits().work,
            "fragile": fragile,
        }
        out.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    is_wrong = verdicts["error"] or verdicts["pass"] < 0.95 * len(names)
    return int(bool(is_wrong))


if __name__ == "__main__":
    sys.exit(main())
