"""What the model lacks is named, and every run starts from the same clock and random numbers."""

import time

import pytest
from bare_host import run

from spec_model.errors import Unsupported


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("localStorage.x", "localStorage"),
        ("new Worker('a')", "Worker"),
        ("try { Intl.DateTimeFormat } catch {}", "Intl"),
        ("new Promise(() => Temporal.Now)", "Temporal"),
        ("globalThis.indexedDB.open", "indexedDB"),
        ("globalThis['local' + 'Storage'].x", "localStorage"),
        ("const { crypto: c } = globalThis; c.subtle", "crypto"),
        ("\\u0066etch()", "fetch"),
        ("eval('fet' + 'ch()')", "fetch"),
        ("console.log(screen)", "screen"),
        ("onresize = () => {}", "onresize"),
        ("var onresize = () => {}", "onresize"),
        ("Object.keys(globalThis)", "list of the global"),
        ("for (const key in globalThis);", "list of the global"),
        ("console.createTask()", "console.createTask"),
        ("performance.mark('a')", "performance.mark"),
        ("/(a)/.test('a'); RegExp.$1", r"RegExp.\$1"),
        ("Array['from' + 'Async']([1])", "job queue"),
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
    assert (outcome.log, outcome.steering) == ([line], [])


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
