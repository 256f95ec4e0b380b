"""What the model lacks is named, and what no standard fixes is reported."""

import time

import pytest
from bare_host import run

from spec_model.ecma262.lowering import lower
from spec_model.errors import Unsupported
from spec_model.limits import Budget, Limits


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("localStorage.x", "localStorage"),
        ("typeof Worker", "Worker"),
        ("try { Intl } catch {}", "Intl"),
        ("new Promise(() => Temporal)", "Temporal"),
        ("globalThis.indexedDB", "indexedDB"),
        ("'fetch' in globalThis", "fetch"),
        ("this.hasOwnProperty('fetch')", "fetch"),
        ("Reflect.has(globalThis, 'fetch')", "fetch"),
        ("globalThis['local' + 'Storage']", "localStorage"),
        ("const { crypto: c } = globalThis", "crypto"),
        ("\\u0066etch", "fetch"),
        ("eval('typeof ' + 'fet' + 'ch')", "fetch"),
        ("onresize = () => {}", "onresize"),
        ("var onresize = () => {}", "onresize"),
        ("var fetch = globalThis.fetch", "fetch"),
        ("process.nextTick", "process"),
        ("Object.keys(globalThis)", "list of the global"),
        ("for (const key in globalThis);", "list of the global"),
        ("console.table([])", "console.table"),
        ("performance.mark('a')", "performance.mark"),
        ("/(a)/.test('a'); RegExp.$1", r"RegExp.\$1"),
        ("Array.fromAsync([])", "Array.fromAsync"),
        ("Array['from' + 'Async']([1])", "job queue"),
        ("import('x').catch(() => {})", r"import\(\)"),
        ("async () => { await using x = null }", "await using"),
        ("new AsyncDisposableStack()", "AsyncDisposableStack"),
    ],
)
def test_touching_what_the_model_lacks_is_unsupported(source, name):
    with pytest.raises(Unsupported, match=name):
        run(source)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (
            "try { nothing } catch (e) { console.log(e.name, typeof nothing) }",
            "ReferenceError undefined",
        ),
        ("console.log(typeof InternalError, 'nothing' in globalThis)", "undefined false"),
        ("var name = 'a', status = 'b', event = 1; console.log(name, status, event)", "a b 1"),
        ("let parent = 1; const process = 2; console.log(parent + process)", "3"),
        (
            "function close() { return 1 } class Event {} console.log(close(), Event.name)",
            "1 Event",
        ),
        ("((fetch) => console.log(fetch, { alert: 2 }.alert, 'document'))(1)", "1 2 document"),
        ("console.log(typeof globalThis['Pro' + 'mise'].resolve().then)", "function"),
    ],
)
def test_a_scripts_own_names_work(source, line):
    outcome = run(source)
    assert (outcome.log, outcome.unfixed) == ([line], [])


def test_a_host_says_which_globals_are_truly_absent():
    missing = {"window": "", "Buffer": "No buffers here"}.get
    assert run("console.log(typeof window)", missing=missing).log == ["undefined"]
    with pytest.raises(Unsupported, match=r"^No buffers here$"):
        run("Buffer", missing=missing)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Math.random()", "random"),
        ("try { null.x } catch (e) { e.message }", "message"),
        ("Error.stackTraceLimit = 0; try { null.x } catch (e) { e.message }", "message"),
        ("try { JSON.parse('{') } catch (e) { `${e}` }", "message"),
        ("Promise.any([]).catch((e) => e.message)", "message"),
        ("new Error().stack", "stack"),
        ("const o = {}; Error.captureStackTrace(o); o.stack", "stack"),
        ("`${() => {}}`", "source text"),
        ("new Date().getHours()", "time zone"),
        ("new Date(2020, 1)", "time zone"),
        ("(1000).toLocaleString()", "locale"),
        ("new WeakRef({}).deref()", "garbage"),
        ("new FinalizationRegistry(() => {}).register({}, 1)", "garbage"),
        ("console.log(new Proxy({}, { ownKeys: () => (console.log(1), []) }))", "console"),
        ("Math.sin(1)", "digits"),
        ("[2, 1].sort((a, b) => a > b)", "sort"),
        ("[2, 1].sort((a, b) => (console.log(a), a - b))", "sort"),
        ("var status = 200", "var status"),
        ("Promise.allKeyed", "not standard"),
    ],
)
def test_reading_what_no_standard_fixes_is_reported(source, cause):
    (reported,) = run(source).unfixed
    assert cause in reported


@pytest.mark.parametrize(
    "source",
    [
        "null.x",
        "try { null.x } catch (e) { console.log(e.name, e) }",
        "try { throw new TypeError('mine') } catch (e) { console.log(e.message) }",
        "class E extends RangeError {} `${new E('mine')}`",
        "function E() { Error.captureStackTrace(this) } throw new E()",
        "new Date().getSeconds(); new Date('2020-01-01T00:00Z').toISOString()",
        "Math.pow(2, 3); [2, 1].sort((a, b) => a - b)",
    ],
)
def test_nothing_else_is_reported(source):
    assert run(source).unfixed == []


def test_a_weak_reference_keeps_its_target():
    assert run("console.log(typeof new WeakRef({}).deref())").log == ["object"]


def test_random_numbers_repeat_in_every_run():
    source = "console.log(Math.random()); console.log(Math.random())"
    first, second = run(source).log
    assert 0 <= float(first) < 1
    assert first != second
    assert run(source).log == [first, second]


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="this system cannot change its zone")
def test_dates_follow_the_hosts_clock_in_any_zone(monkeypatch):
    source = """console.log(new Date().toISOString(), Date.now() % 1e4, performance.now());
    console.log(new Date().getHours(), +new Date(1970, 0), Date.parse('1970-01-01T00:00'))"""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "XXX-5:45")
        time.tzset()
        log = run(source, functions={"read_clock": lambda: 1500.5}).log
    time.tzset()
    assert log == ["2025-01-01T00:00:01.500Z 1500 1500.5", "0 0 0"]


@pytest.mark.parametrize(
    "source",
    [
        "const s = Date.now(); while (Date.now() - s < 50) {}",
        "const end = performance.now() + ms; while (performance.now() < end);",
        "function sleep(ms) { const start = Date.now(); while (Date.now() - start < ms); }"
        " console.log('start'); sleep(5)",
        "const a = () => { const t = Date.now(); while (Date.now() < t + 5); }; let t = 1; f(t)",
        "var s = new Date().getSeconds(); while (new Date().getSeconds() - s < 5) { /* this */ }",
        "const s = new Date(); while (new Date() - s < 5) {} console.log('s')",
        "const s = new Date().getTime(); let now = s; while (now < s + 5) now = Date.now()",
        "for (const end = Date.now() + 5; Date.now() < end; );",
        "let s = +new Date(); do {} while (+new Date() - s < 5)",
        "const s = Date.now(); while (true) { if (Date.now() - s > 5) break; }",
        "// wait with a Function\nconst s = Date.now(); while (Date.now() - s < 5) continue",
        "const s = window.performance.now(); while (window.performance.now() - s < 5);",
    ],
)
def test_a_pure_busy_wait_is_recognised(source):
    assert lower(source, Budget(Limits())).waits_only


@pytest.mark.parametrize(
    "source",
    [
        "console.log(Date.now())",
        "const s = Date.now(); while (Date.now() - s < 50); console.log(s)",
        "const s = Date.now(), t = s + 1; while (Date.now() < t); console.log({ t })",
        "const s = Date.now(); let n = 0; while (Date.now() - s < 50) n++",
        "const s = Date.now(); let n = 0; while (Date.now() - s < 50) n = n + 1; console.log(n)",
        "const s = Date.now(); for (var n = 0; Date.now() - s < 50; n++);",
        "const s = Date.now(); while (f() && Date.now() - s < 50);",
        "const s = Date.now(); while (Date.now() - s < 50) console.log(1)",
        "const s = Date.now(); if (Date.now() - s < 50) console.log(1)",
        "const s = Date.now(); while (true) { if (Date.now() - s > 5) { f(); break } }",
        "const s = Date.now(); if (s % 2) while (Date.now() < s);",
        "var s = Date.now(); while (Date.now() < s); console.log(window.s)",
        "var s = Date.now(); while (Date.now() < s); setTimeout('console.log(s)')",
        "while (Date.now() < 5); setTimeout('console.log(Date.now())')",
        "let s; function f() { s = Date.now() } function g() { console.log(s) }",
        "let s; console.log(s = Date.now())",
        "const { now } = Date; console.log(now())",
        "const o = { get ms() { console.log(1) } }; while (Date.now() < o.ms);",
        "const o = { valueOf() { console.log(1) } }; while (Date.now() < o);",
        "while (Date.now() < 5); onclick = (e) => console.log(e.timeStamp)",
        "while (Date.now() < 5); console.log(globalThis['Da' + 'te'].now())",
        "function f(s) { s = Date.now(); console.log(arguments[0]) }",
        "while (Date.now() < 5); function f(s = Date.now()) { console.log(s) }",
        "const s = Date.now(); while (Date.now() < s); ({ s: x } = { s }); console.log(x)",
        "const s = Date.now(); while (Date.now() % 2 && a.b.c);",
    ],
)
def test_any_other_use_of_the_clock_is_not(source):
    assert not lower(source, Budget(Limits())).waits_only
