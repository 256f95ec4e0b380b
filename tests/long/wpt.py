"""Runs web-platform-tests in the model, unchanged and through `loopspec check` alone."""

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
    arguments = ["check", str(page), "-", "--root", str(root), "--prefix", "--json", *options]
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as log:
        log.write(f"{line}\n")
        log.flush()
        arguments[2] = log.name
        result = CliRunner().invoke(loopspec, arguments)
    if not result.stdout.startswith("{"):
        return {"verdict": "error", "reason": result.stderr or repr(result.exception)}
    return json.loads(result.stdout)


def judge(root, name):
    return check(root, page_for(root, name), "PASS")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("tests", nargs="+", help="a test's path in it, or a .txt file of such")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    names = [
        name
        for each in arguments.tests
        for name in (Path(each).read_text().split() if each.endswith(".txt") else [each])
    ]
    verdicts = Counter()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(arguments.jobs) as pool:
        make_root(arguments.checkout, names, root := Path(folder))
        for name, found in zip(names, pool.map(partial(judge, root), names), strict=True):
            verdicts[found["verdict"]] += 1
            if found["verdict"] != "pass":
                detail = " | ".join(found.get("nearest") or []) or found["reason"]
                print(f"{found['verdict']} {name}: {detail[:400]}", flush=True)
    print(dict(verdicts))
    return verdicts["pass"] < 0.95 * len(names)


if __name__ == "__main__":
    sys.exit(main())
