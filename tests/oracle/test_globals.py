"""Which globals exist, and what is left uncaught. The logs are those of the three browsers."""

import pytest

from spec_model import Program, Uncaught, check, orders, profile

log = "const log = console.log;\n"


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (
            "log(typeof setImmediate, typeof process, typeof global)",
            "undefined undefined undefined",
        ),
        ("log(typeof module, window.Buffer, 'require' in window)", "undefined undefined false"),
        ("try { require('fs') } catch (e) { log(e.name) }", "ReferenceError"),
        ("log(typeof Worker, typeof localStorage, typeof innerWidth)", "function object number"),
        ("log(typeof window.URL, 'indexedDB' in self, !!window.crypto)", "function true true"),
        ("log(typeof onresize, {} instanceof Blob)", "object false"),
        ("var status = false; log(typeof status, !status)", "string false"),
        ("var name = 1, closed = true, length; log(typeof name, closed, length)", "string false 0"),
        ("var history = [], origin = 1; log(Array.isArray(history), origin)", "false 1"),
        ("log(Object.prototype.toString.call(window))", "[object Window]"),
        ("var ongamepadconnected = 1; log(ongamepadconnected)", "null"),
    ],
)
def test_a_global_is_as_in_a_browser(script, line):
    answer = orders(log + script)
    assert (answer.orders, answer.complete) == ([[line]], True)
    assert profile(log + script).features & {"platform-globals"}


def test_a_program_that_only_has_such_a_word_needs_no_browser():
    script = log + "function process() { log('module') } process(); var status = 'ok'; log(status)"
    assert profile(script).features == set()


@pytest.mark.parametrize(
    ("script", "host", "other"),
    [
        ("process.nextTick(() => {})", "html", "node"),
        ("(async () => require('fs'))()", "html", "node"),
        ("setTimeout(() => document.title)", "node", "html"),
    ],
)
def test_unguarded_use_of_the_other_hosts_global_gets_a_hint(script, host, other):
    program = Program("console.log('a');" + script, host=host)
    for answer in (orders(program), check(program, ["a"]), check(program, ["b"])):
        assert answer.verdict == "unsupported"
        assert f"--host {other}" in answer.reason


def test_node_has_no_window():
    program = Program(log + "log(typeof window, typeof alert, typeof Buffer)", host="node")
    assert orders(program).orders == [["undefined undefined function"]]


@pytest.mark.parametrize(
    ("browser", "line"), [("chromium", "function object"), ("webkit", "undefined undefined")]
)
def test_one_browsers_globals(browser, line):
    answer = orders(
        Program(log + "log(typeof requestIdleCallback, typeof chrome)", browser=browser)
    )
    assert (answer.orders, answer.complete) == ([[line]], True)


def test_a_script_with_a_top_level_await_keeps_its_variables_global():
    script = (
        log + "var n = 1; function f() { log(n) } await (n++); setTimeout('f()'); log(window.n)"
    )
    assert orders(script).orders == [["2", "2"]]
    assert orders(log + "var await = 3; log(await)").orders == [["3"]]


@pytest.mark.parametrize("host", ["html", "node"])
@pytest.mark.parametrize(
    ("script", "error"),
    [
        ("\nthrow new RangeError('far')", ("RangeError", "far", 2)),
        ("setTimeout(() => {\nnothing() })", ("ReferenceError", "nothing is not defined", 2)),
        ("const e = new Error('made');\nqueueMicrotask(() => { throw e })", ("Error", "made", 2)),
        ("\nPromise.reject('text')\n.then(() => {})", ("", "text", 2)),
        ("new Promise((_, no) => setTimeout(() =>\nno({ a: 1 })))\n.then()", ("", "{ a: 1 }", 2)),
        ("(async () => { await 0;\nthrow 5 })()", ("", "5", 2)),
    ],
)
def test_what_is_not_caught_is_named(script, error, host):
    error = Uncaught(*error)
    assert orders(script, host=host).errors == [error]
    assert check(script, ["a"], host=host).errors == [error]


def test_what_is_caught_in_the_end_is_not():
    script = "const p = Promise.reject(1); setTimeout(() => p.catch(() => {})); try { a } catch {}"
    assert orders(script).errors == []


def test_a_missing_element_points_at_the_markup():
    (error,) = orders("document.getElementById('go').onclick = () => {}").errors
    assert "#go" in error.hint
    assert "--html-body" in error.hint
