"""Runs test262's tests of promises, async code and modules through the oracle.

    python tests/long/test262.py PATH_OF_A_TEST262_CHECKOUT [async | modules]

Fails unless, in each part, none is wrong and 99% pass, apart from those of proposals.
"""

import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import spec_model
from spec_model import Program
from spec_model.errors import BadProgram

ASYNC_FOLDERS = [
    "built-ins/Promise",
    "built-ins/Array/fromAsync",
    "built-ins/AsyncFromSyncIteratorPrototype",
    "built-ins/AsyncFunction",
    "built-ins/AsyncGeneratorFunction",
    "built-ins/AsyncGeneratorPrototype",
    "language/expressions/async-arrow-function",
    "language/expressions/async-function",
    "language/expressions/async-generator",
    "language/expressions/await",
    "language/statements/async-function",
    "language/statements/async-generator",
    "language/statements/for-await-of",
]
MODULE_FOLDERS = [
    "language/export",
    "language/expressions/dynamic-import",
    "language/expressions/import.meta",
    "language/import",
    "language/module-code",
]
PROPOSALS = {"import-bytes", "import-defer", "import-text", "source-phase-imports"}
PASSED = ["Test262:AsyncTestComplete"]
PRINT = "function print(line) { console.log(line); }"
PAGE = """<script src="/harness.js"></script>
<script type="{type}" src="{name}" onload="console.log('ran')"></script>"""
LISTENER = """addEventListener("error", (event) => console.log(event.error.constructor.name));"""


@cache
def read(path):
    return path.read_text(encoding="utf-8")


def listed(key, source):
    match = re.search(rf"^{key}: \[(.*)\]", source, re.MULTILINE)
    return re.findall(r"[^,\s]+", match[1]) if match else []


def harness(checkout, source):
    names = ["assert.js", "sta.js", *listed("includes", source)]
    names += ["doneprintHandle.js"] * ("async" in listed("flags", source))
    return "\n".join([PRINT, *(read(checkout / "harness" / name) for name in names)])


def prefixes(source):
    """One for each mode that the test asks for."""
    flags = set(listed("flags", source))
    sloppy, strict = "onlyStrict" not in flags, not flags & {"noStrict", "module", "raw"}
    return [""] * sloppy + ['"use strict";\n'] * strict


def judge(programs, is_right):
    for program in programs:
        try:
            answer = spec_model.orders(program)
        except BadProgram as error:
            return "wrong", str(error)
        if answer.verdict:
            return "unsupported" if answer.verdict == "unsupported" else "wrong", answer.reason
        if not is_right(answer.orders):
            return "wrong", f"{answer.orders} {answer.errors}"
    return "pass", ""


def judge_a_script(checkout, path):
    source = read(path)
    programs = [f"{prefix}{harness(checkout, source)}\n{source}" for prefix in prefixes(source)]
    # Two editions of Promise.try are permitted, and a test may ask for either.
    may_differ = path.parent.name == "try"
    return judge(programs, lambda orders: PASSED in orders if may_differ else orders == [PASSED])


@cache
def folder_of(checkout, folder):
    """Its files, which its tests import, by their names in a page."""
    files = (each for each in folder.iterdir() if each.is_file())
    return {
        each.relative_to(checkout).as_posix(): each.read_text(encoding="utf-8", errors="replace")
        for each in files
    }


def judge_in_a_page(checkout, path):
    """As test262 asks, the harness is a script of its own, and the test is a file."""
    source, name = read(path), path.relative_to(checkout).as_posix()
    flags = listed("flags", source)
    page = PAGE.format(type="module" if "module" in flags else "", name=name)
    files = {**folder_of(checkout, path.parent), "harness.js": harness(checkout, source) + LISTENER}
    programs = [
        Program(page, page=True, files={**files, name: prefix + source})
        for prefix in prefixes(source)
    ]
    negative = re.search(r"^negative:\n(?: .*\n)*? +type: (\w+)", source, re.MULTILINE)
    lines = sorted(["ran", *([negative[1]] if negative else PASSED * ("async" in flags))])
    return judge(programs, lambda orders: orders and all(sorted(log) == lines for log in orders))


def tests_in(checkout, folders):
    for folder in folders:
        paths = sorted((checkout / "test" / folder).rglob("*.js"))
        yield from (path for path in paths if "_FIXTURE" not in path.name)


def run_async_tests(checkout):
    for path in tests_in(checkout, ASYNC_FOLDERS):
        flags = listed("flags", read(path))
        if "async" in flags and "module" not in flags:
            yield "promises and async code", path, *judge_a_script(checkout, path)


def run_module_tests(checkout):
    for path in tests_in(checkout, MODULE_FOLDERS):
        is_async = "async" in listed("flags", read(path))
        part = "async modules and import()" if is_async else "other modules and import()"
        yield part, path, *judge_in_a_page(checkout, path)


def main(checkout, *chosen):
    runners = {"async": run_async_tests, "modules": run_module_tests}
    counts, proposals = {}, {}
    for name in chosen or runners:
        for part, path, verdict, detail in runners[name](checkout):
            is_proposal = PROPOSALS.intersection(listed("features", read(path)))
            (proposals if is_proposal else counts).setdefault(part, Counter())[verdict] += 1
            if verdict == "wrong" or (verdict != "pass" and not is_proposal):
                print(f"{verdict}: {path.relative_to(checkout)}: {detail}")
    if not counts:
        sys.exit(f"{checkout} is not a checkout of test262: it has none of the tests")
    failed = False
    for part, count in counts.items():
        whole = count + proposals.get(part, Counter())
        print(f"{part}: {summary(count)}")
        if part in proposals:
            print(f"  with proposals: {summary(whole)}")
        failed |= whole["wrong"] > 0 or count["pass"] < 0.99 * count.total()
    return int(failed)


def summary(count):
    return (
        f"{count['pass']:,} of {count.total():,} pass ({count['pass'] / count.total():.2%}), "
        f"{count['unsupported']} unsupported, {count['wrong']} wrong"
    )


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= {"async", "modules"}:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), *sys.argv[2:]))
