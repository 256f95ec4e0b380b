"""A printed value matches in any console's spelling, and another value does not."""

import math
import shutil
import subprocess
from pathlib import Path

import pytest
import tomli
from needs import require

from spec_model import Program, agreement, check, orders
from spec_model.oracle.logs.given import GivenLog, LogMatch
from spec_model.printed import Printed

# Each has Chromium's and Firefox's spellings as typed from their consoles, and then other values.
VALUES = {
    "[1, 2]": (["(2) [1, 2]", "Array [ 1, 2 ]", "[1,2]", "1,2"], ["[2, 1]", "[1]", "['1', '2']"]),
    "['a', [1], {}]": (
        ["(3) ['a', Array(1), {…}]", 'Array(3) [ "a", (1) […], {} ]', "a,1,[object Object]"],
        ["(3) ['b', Array(1), {…}]", "(3) ['a', Array(2), {…}]", "[ 'a', [ 2 ], {} ]"],
    ),
    "({ a: 1, b: 'x' })": (
        ["{a: 1, b: 'x'}", 'Object { a: 1, b: "x" }', '{"a":1,"b":"x"}', "[object Object]"],
        ["{a: 2, b: 'x'}", "{a: 1}", "{b: 'x', a: 1}", "{…}"],
    ),
    "({ f() {}, a: undefined })": (["{a: undefined, f: ƒ}", "{}"], ["{a: null, f: ƒ}"]),
    "({ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 })": (
        ["{a: 1, b: 2, c: 3, d: 4, e: 5, …}"],
        ["{a: 1, b: 2, c: 3, d: 4, e: 0, …}"],
    ),
    "Array.from({ length: 120 }, (_, i) => i)": (
        ["Array(120) [ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, … ]"],
        ["Array(12) [ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, … ]"],
    ),
    "new (class Point { x = 1 })()": (["Point {x: 1}", "Object { x: 1 }"], ["Point {x: 2}"]),
    "new Map([['a', 1]])": (["Map(1) {'a' => 1}", "Map { a → 1 }"], ["Map(1) {'a' => 2}"]),
    "new Set([1, 2])": (["Set(2) {1, 2}", "Set [ 1, 2 ]"], ["Set(2) {2, 1}"]),
    "Promise.resolve(1)": (
        ["Promise {<fulfilled>: 1}", 'Promise { <state>: "fulfilled", <value>: 1 }'],
        ["Promise {<pending>}", "Promise { 2 }", "Promise {<rejected>: 1}"],
    ),
    "new Promise(() => {})": (
        ["Promise {<pending>}", 'Promise { <state>: "pending" }'],
        ["Promise { undefined }"],
    ),
    "new RangeError('far')": (
        ["RangeError: far\n    at <anonymous>:1:13", "RangeError: far"],
        ["RangeError: near", "TypeError: far"],
    ),
    "[{ status: 'rejected', reason: new Error('no') }]": (["[{…}]"], ["[]"]),
    "({ deep: { a: { b: { c: [1] } } }, text: 'a\\nb', '': null })": ([], []),
    "new Date(0)": (["Thu Jan 01 1970 01:00:00 GMT+0100 (Central European Time)"], []),
    "1, 'a'": (["1 'a'"], ["1 'b'"]),
    "-0, 1n, Symbol('s')": (["0 1 Symbol(s)", '-0 1n Symbol("s")'], ["0 2 Symbol(s)"]),
}


def verdict(script, *lines, **options):
    return check(f"{script}; console.log('end')", [*lines, "end"], **options).verdict


def in_node(script, **streams):
    require(shutil.which("node"), "install Node.js")
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL} | streams
    done = subprocess.run(["node"], input=script, text=True, check=False, **streams)
    return done.stdout.splitlines()


@pytest.mark.parametrize("value", VALUES)
def test_a_value_matches_in_each_spelling_and_no_other_value_does(value):
    script, (same, other) = f"console.log({value})", VALUES[value]
    same = [*same, "\n".join(in_node(script))]
    assert [line for line in same if verdict(script, line) != "pass"] == []
    assert [line for line in same if verdict(script, line, typed=True) != "pass"] == []
    assert [line for line in [*other, "hi"] if verdict(script, line) != "fail"] == []


CASES = tomli.loads(Path(__file__).with_name("spellings.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_on_each_spelling(name):
    case = CASES[name]
    script = case.get("script") or f"console.log({case['value']})"
    wanted = {log: kind for kind in ("pass", "undecided", "fail") for log in case.get(kind, ())}
    wanted |= {case[way]: "pass" for way in ("string", "json") if way in case}
    assert {log: check(script, [log]).verdict for log in wanted} == wanted
    for log in case.get("typed", ()):
        assert check(script, [log], typed=True).verdict == "pass"


def test_doubt_about_one_line_stays_on_that_line():
    script = "console.log('a'); console.log(document.body); console.log('b')"
    reason = check(script, ["a", "<body></body>", "b"]).reason
    assert "at line 2, but the cause may be how a console prints that value" in reason
    assert verdict(script, "b", "<body></body>", "a") == "fail"
    assert verdict(script, "a", "<body></body>", "c") == "fail"


def test_an_errors_own_fields_and_stack():
    script = "const e = new Error('m'); e.code = 5; console.log(e)"
    assert verdict(script, *in_node(script)) == "pass"
    assert verdict(script, "[Error: m] { code: 6 }") == "undecided"
    script = "const e = new Error('m'); e.stack = 'custom'; console.log(e)"
    assert verdict(script, *in_node(script)) == "undecided"


def test_what_a_browser_makes_of_an_empty_line_or_a_slow_task():
    script = "console.log(''); console.log(); console.log('a')"
    violation = "[Violation] 'setTimeout' handler took 200ms"
    assert verdict(script, "<empty string>", "a", violation, typed=True) == "pass"
    assert verdict(script, "", "", "a") == "pass"
    assert verdict(script, "", "a") == "fail"


def test_a_log_has_all_of_standard_error_or_none():
    script = "console.warn('a'); console.log('b'); console.error('c')"
    assert verdict(script, "a", "b", "c") == verdict(script, "b") == "pass"
    assert verdict(script, "a", "b") == verdict(script, "b", "a", "c") == "fail"
    assert verdict(script, "b", captured=True) == "fail"


def test_only_a_typed_log_may_lack_the_alerts():
    script = "alert([1, 2]); alert(); console.log('a')"
    assert verdict(script, "1,2", "", "a") == verdict(script, "a", typed=True) == "pass"
    assert verdict(script, "a") == "fail"


METHODS = """
console.count(); console.count('a'); console.count(); console.countReset(); console.count();
console.group('outer'); console.info('in', { a: 1 }); console.group(); console.debug('a\\nb');
console.groupEnd(); console.groupEnd(); console.assert(1, 'no'); console.assert(0, 'yes %s', 1);
console.assert(); console.dir({ a: [1] }); console.table([{ a: 1, b: 'x' }, { a: 2 }]);
console.time('t'); console.timeLog('t', 1); console.timeEnd('t'); console.timeEnd('t');
console.trace('here'); console.clear(); setTimeout(() => console.log('end'), 5);
"""


@pytest.mark.parametrize("stderr", [subprocess.DEVNULL, subprocess.STDOUT])
def test_the_other_methods_print_what_node_does(stderr):
    program, lines = Program(METHODS, host="node"), in_node(METHODS, stderr=stderr)
    assert check(program, lines).verdict == "pass"
    assert check(program, [line.replace("default: 2", "default: 3") for line in lines]).line == 3


def test_the_other_methods_in_a_browsers_words():
    script = "console.time(); console.group('g'); console.assert(0); console.timeEnd()"
    assert orders(script).orders == [["g", "  Assertion failed", "  default: <time>"]]
    lines = ["g", "Assertion failed: console.assert", "default: 0.0219 ms"]
    assert verdict(script, *lines) == "pass"
    assert verdict(script, "g", "Assertion failed:", "default: 1ms - timer ended") == "pass"


def test_the_report_of_an_uncaught_error_is_passed_over():
    script = "setTimeout(() => console.log('b')); console.log('a'); throw new Error('x')"
    report = ["Uncaught Error: x", "    at <anonymous>:1:50"]
    assert check(script, ["a", *report, "b"]).verdict == "pass"
    assert check(script, ["b", *report, "a"]).verdict == "fail"
    assert check(script.replace("throw", ""), ["a", *report, "b"]).verdict == "fail"


@pytest.mark.parametrize("ending", ["throw new Error('x')", "throw 1", "Promise.reject(2)"])
def test_so_is_what_node_prints_as_it_dies(ending):
    script = f"console.log('a'); setTimeout(() => {{}}, 2 ** 31); setTimeout(() => {{ {ending} }})"
    lines = in_node(script, stderr=subprocess.STDOUT)
    assert check(Program(script, host="node"), lines).verdict == "pass"
    assert check(Program(script, host="node"), lines[1:]).verdict == "fail"
    assert check(Program(script, host="node"), [*lines, "more"]).verdict == "fail"


CRASH = ["x.js:1", "Error: x", *["    at f (x.js:1:1)"] * 2, "    at x.js:2:1 {", "  code: 5", "}"]


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (CRASH, "pass"),
        (CRASH[:5], "pass"),
        (CRASH[:6], "fail"),
        ([*CRASH, "more"], "fail"),
        (["Error: x"], "fail"),
    ],
)
def test_nodes_report_may_end_with_the_errors_fields(lines, wanted):
    program = Program("console.log('at x.js:1:1'); throw new Error('x')", host="node")
    assert check(program, ["at x.js:1:1", *lines]).verdict == wanted


def test_a_stream_that_is_missing_at_first_stays_missing():
    script = "console.warn('a'); console.log('b'); console.warn('c')"
    assert verdict(script, "b", "c") == "fail"


def test_only_a_typed_log_may_have_other_spacing():
    assert verdict("console.log('a b')", "a  b") == "fail"


def test_what_is_expected_is_the_first_line_that_every_console_has():
    assert check("console.clear(); console.log('a')", []).expected == ["a"]
    assert check("console.warn('a'); console.log('b')", ["c"]).expected == ["a"]


def test_an_agreement_may_lack_standard_error_but_not_the_end():
    script = "console.warn('a'); console.log('b'); console.log('c')"
    assert [agreement(script, log).lines for log in (["b", "c"], ["b"])] == [math.inf, 1]


@pytest.mark.parametrize(("stream", "allowed"), [("err", True), ("out", False)])
def test_a_line_that_the_log_may_lack_rules_no_task_out(stream, allowed):
    line = Printed(Printed.of("a").document | {"stream": stream})
    assert LogMatch(GivenLog(["b"], typed=False), in_node=False).allows(line) is allowed
