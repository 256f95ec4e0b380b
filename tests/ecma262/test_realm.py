import gc
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import _quickjs
import pytest
from bare_host import run

from spec_model.ecma262.engine import thread
from spec_model.ecma262.engine.realm import Realm
from spec_model.ecma262.lowering.lower import lower
from spec_model.ecma262.values import Thrown
from spec_model.errors import Undecided
from spec_model.limits import Budget, Limits
from spec_model.overrides import Override


@pytest.fixture
def bridge(tmp_path):
    """Globals that let a script call the host."""
    module = tmp_path / "bridge.js"
    module.write_text(
        """(function (realm) {
          realm.define("host", realm.host);
          realm.define("steps", realm.steps);
          return { same: (box, source) => box.value === (0, eval)(source), text: (x) => `${x}` };
        });"""
    )
    return {"host": module, "steps": module}


def new_threads_end(before):
    started = set(threading.enumerate()) - before
    for each in started:
        each.join(30)
    return not any(each.is_alive() for each in started)


def in_realm(work, globals):
    budget = Budget(Limits())

    def inside():
        realm = Realm(lambda name: lambda *args: None, budget, globals=globals)
        try:
            return work(realm, lambda source: realm.evaluate(lower(source, budget)))
        finally:
            realm.close()

    return thread.run(inside, budget)


@pytest.mark.parametrize(
    "source",
    [
        "for (;;);",
        "for (;;) try { while (true) {} } catch {}",
        "(function f(n) { if (n) try { f(n - 1) } finally { f(n - 1) } })(99)",
        "(async () => { for (;;) await 0 })()",
        "new Promise(() => { do; while (1) })",
        "try { eval('for (;;);') } catch {}",
        "(() => {}).constructor('for (;;);')()",
        "[globalThis['ev' + 'al']][0]('for (;;);')",
    ],
)
def test_an_endless_script_runs_out_of_fuel(source):
    with pytest.raises(Undecided, match="--max-fuel"):
        run(source, limits=Limits(fuel=5_000))


@pytest.mark.parametrize(
    "wrap",
    [
        "try { %s } catch {}",
        "(() => { try { %s } finally { return } })()",
        "new Promise(() => { %s })",
        "(async () => { await 0; %s })()",
        "%s",
    ],
)
@pytest.mark.parametrize("item", ["{}", "new Array(1e5).fill(0)"])
def test_running_out_of_memory_cannot_be_caught(wrap, item):
    with pytest.raises(Undecided, match="--max-memory"):
        run(wrap % f"let a; for (;;) a = [a, {item}]", limits=Limits(memory=8))


def test_a_thrown_null_is_not_a_lack_of_memory():
    source = """try { throw null } catch (e) { console.log(e) }
    (async () => { try { await Promise.reject(null) } catch (e) { console.log(e) } })()"""
    assert run(source).log == ["null", "null"]


@pytest.mark.parametrize(
    "match", ["/(a+)+$/.test(s)", "s.replace(new RegExp('(a|a)*$'), '')", "s.match('(a+)+$')"]
)
def test_a_runaway_regular_expression_is_stopped(match):
    source = f"const s = 'a'.repeat(60) + '!'; try {{ {match} }} catch {{}}"
    before = set(threading.enumerate())
    with ThreadPoolExecutor(1) as pool, pytest.raises(Undecided, match="--max-seconds"):
        pool.submit(run, source, limits=Limits(seconds=0.4)).result()
    assert new_threads_end(before)


def test_a_risky_regular_expression_that_ends_still_matches():
    assert run("console.log('ab-ab-abab-ab-ababab'.match(/(ab)+/g).length)").log == ["5"]


def test_honest_recursion_goes_ten_thousand_deep():
    outcome = run("const f = (n) => (n ? f(n - 1) + 1 : 0); console.log(f(10000))")
    assert (outcome.log, outcome.steering) == (["10000"], [])
    source = (
        "async function f(n) { return n ? (await f(n - 1)) + 1 : 0 } f(10000).then(console.log)"
    )
    assert run(source).log == ["10000"]


@pytest.mark.parametrize(
    ("functions", "fixed"),
    [
        ("function f() { f() }", True),
        ("const f = (n) => g(n + 1); function g(n) { return 1 + f(n) }", True),
        ("let depth = 0; function f() { depth++; f() }", False),
        ("function f() { const a = []; a[0] = { toString: f }; `${a}` }", False),
    ],
)
def test_endless_recursion_is_a_range_error_whose_depth_is_unfixed(functions, fixed):
    outcome = run(functions + "; try { f(0) } catch (e) { console.log(e instanceof RangeError) }")
    assert outcome.log == ["true"]
    assert (not outcome.steering) == fixed


def test_recursion_too_deep_for_some_browsers_is_unfixed():
    outcome = run("const f = (n) => (n ? f(n - 1) + 1 : 0); console.log(f(20000))")
    assert (outcome.log, outcome.steering) == (["20000"], ["how deep the call stack can grow"])


def test_steps_call_scripts_without_entering_the_engine_again(bridge):
    unfinished = []

    def twice(closure):
        unfinished.append(closure)
        first = yield closure, 1
        result = first if isinstance(first, Thrown) else (yield closure, first)
        assert unfinished.pop() is closure
        return result

    source = """console.log(steps("twice", (n) => n + 1));
    const thrown = {};
    try { steps("twice", () => { throw thrown }) } catch (e) { console.log(e === thrown) }
    try { (function f() { steps("twice", f) })() } catch (e) { console.log(e.name) }
    console.log(steps("twice", (n) => n * 2))"""
    outcome = run(source, globals=bridge, functions={"twice": twice})
    assert outcome.log == ["3", "true", "RangeError", "4"]
    assert unfinished == []


def test_a_host_exception_is_sticky_whatever_its_class(bridge):
    class Prune(BaseException):
        pass

    def prune():
        raise Prune

    printed = []
    functions = {"prune": prune, "print": lambda *line: printed.append(line)}
    with pytest.raises(Prune):
        run(
            "try { host('prune') } catch {} finally { console.log(1) }",
            globals=bridge,
            functions=functions,
        )
    assert printed == []


def test_a_lone_surrogate_is_printed_as_a_replacement_character():
    assert run(r"console.log('a\ud800')").log == ["a\ufffd"]


def test_big_integers_and_long_strings_cross(bridge):
    source = "console.log(host('big'), host('size', 'a'.repeat(9999) + 'b'.repeat(9999)))"
    outcome = run(source, globals=bridge, functions={"big": lambda: 2**40, "size": len})
    assert outcome.log == [f"{2**40} 19998"]


@pytest.mark.parametrize(
    "source",
    [
        "var v = {}; throw v",
        "var v = new Error(); throw v",
        "var v = 1n; let a = (() => { throw v })()",
        "var v = { toString() { console.log(1) } }; throw v",
        "var v = 1; try { throw v } finally { try { throw 2 } catch {} }",
        "var v; try { null.x } catch (e) { v = e; throw e }",
    ],
)
def test_evaluate_gives_the_very_value_that_was_thrown(bridge, source):
    def work(realm, evaluate):
        return realm.call(realm.exports(bridge["host"], "same"), evaluate(source).box, "v")

    assert in_realm(work, bridge) is True


def test_scripts_share_their_global_declarations(bridge):
    def work(realm, evaluate):
        return [evaluate(s) is None for s in ("let a = 1", "a++; if (a != 2) throw 0", "let a")]

    assert in_realm(work, bridge) == [True, True, False]


def test_the_engine_refuses_to_be_entered_from_a_host_function(bridge):
    budget = Budget(Limits())

    def work():
        realm = Realm(lambda name: lambda closure: realm.call(closure), budget, globals=bridge)
        realm.evaluate(lower("host('call', () => {})", budget))

    with pytest.raises(RuntimeError, match="on the stack"):
        thread.run(work, budget)


def test_an_override_changes_one_realm_only():
    override = Override("ecma262/js/promise.js", "ResolvePromise", "15", "job();\n")
    source = "Promise.resolve({ then() { console.log(1) } }); console.log(2)"
    assert run(source, overrides=(override,)).log == ["1", "2"]
    assert run(source).log == ["2", "1"]


def stacks_at(host_function, source):
    stacks, latest = [], []

    def at(event, frames):
        latest.append([tuple(frame) for frame in json.loads(frames)])

    functions = {"at": at, host_function: lambda *_: stacks.append(latest[-1])}
    run(source, tracing=True, functions=functions)
    return stacks


def test_tracing_gives_the_scripts_own_frames():
    source = """function inner() {
      console.log(1) }
    class A { async method() {
      inner(); await 0
      console.log(2) } }
    const outer = async () =>
      new A().method()
    outer()"""
    assert stacks_at("print", source) == [
        [("(script)", 8), ("outer", 7), ("method", 4), ("inner", 2)],
        [("method", 5)],
    ]


def test_tracing_puts_the_job_of_an_await_on_its_line():
    source = "async function f() {\n  await null\n}\nf()\nPromise.resolve().then()"
    stacks = stacks_at("enqueue_promise_job", source)
    assert stacks == [[("(script)", 4), ("f", 2)], [("(script)", 5)]]


def test_a_closed_realm_is_freed_without_the_collector():
    def contexts():
        return sum(type(each) is _quickjs.Context for each in gc.get_objects())

    run("1")
    gc.collect()
    before = contexts()
    gc.disable()
    try:
        for _ in range(20):
            run("(async () => console.log(await 1))()")
        assert contexts() <= before + 1
    finally:
        gc.enable()


def test_threads_each_get_an_engine_thread_that_ends_with_them():
    before = set(threading.enumerate())
    with ThreadPoolExecutor(4) as pool:
        logs = list(
            pool.map(lambda n: run(f"Promise.resolve({n}).then(console.log)").log, range(40))
        )
    assert logs == [[str(n)] for n in range(40)]
    assert new_threads_end(before)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_starts_its_own_engine_thread():
    run("1")
    if not (child := os.fork()):
        try:
            os._exit(int(run("console.log(7)").log[0]))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_work_that_cannot_be_interrupted_is_abandoned():
    release = threading.Event()
    with pytest.raises(Undecided, match="--max-seconds"):
        thread.run(release.wait, Budget(Limits(seconds=0)))
    release.set()
    assert run("console.log(1)").log == ["1"]
