"""The adapters of the built-in runtimes and libraries. Expected logs are those of browsers, or of
the library when it is used with no adapter."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from needs import require

from conformance.targets.base import Job, TargetError
from conformance.targets.registry import resolve
from conformance.targets.runtimes import BUILT_IN, with_preload
from spec_model.program import Program

LIBRARIES = Path(__file__).parents[1] / "libraries"
EXAMPLES = Path(__file__).parents[2] / "examples" / "runs-javascript"
RUNTIMES = ["node", "deno", "bun"]


@contextmanager
def started(name, make=None):
    require(shutil.which("node"), "install Node.js")
    if name not in ("node", "node-mock-timers"):
        require((LIBRARIES / "node_modules").is_dir(), "run npm ci in tests/libraries")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(LIBRARIES)
        target = (make or BUILT_IN[name])()
    target.start()
    try:
        yield target
    finally:
        target.stop()


def run(target, script, *, timeout=30, **program):
    return target.run(Job(Program(script, **program), frozenset(), 0, 0, timeout=timeout))


def log(target, script, **program):
    outcome = run(target, script, **program)
    assert outcome.status == "ok", outcome
    return outcome.log


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_program_is_a_classic_script_in_a_fresh_global_and_runs_to_its_end(name):
    script = """
        console.log(typeof left, typeof [].left, this === globalThis, typeof require);
        var left = 1; let declared; Array.prototype.left = 1;
        const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        clearTimeout(setTimeout(() => console.log("cleared"), 3_600_000));
        (async () => {
          for (let n = 0; n < 3; n++) await sleep(15);
          queueMicrotask(() => console.error("end", globalThis.left));
        })();"""
    with started(name) as target:
        assert target.version[0].isdigit()
        for _ in range(2):
            assert log(target, script) == ["undefined undefined true undefined", "end 1"]
        assert log(target, "console.log(new RangeError(1), [-0])") == ["RangeError: 1 [ -0 ]"]
        [kind] = log(target, "console.log(typeof Promise.try)")
        assert (kind == "function") == ("Promise.try" in target.features)


CHECKPOINT = """
    setTimeout(() => { console.log("a"); Promise.resolve().then(() => console.log("m")); });
    setTimeout(() => console.log("b"));"""
INTERLEAVED = """
    Promise.resolve().then(() => console.log("a"));
    (async () => { await Promise.resolve(); console.log("b"); })();
    queueMicrotask(() => console.log("c"));
    Promise.resolve().then(() => console.log("d"));"""
OWN_THEN = """
    const p = Promise.resolve();
    p.then = () => console.log("then");
    (async () => { await p; console.log("resumed"); })();"""


@pytest.mark.parametrize(
    ("name", "script", "printed"),
    [
        ("fake-timers", CHECKPOINT, "a b m"),
        ("fake-timers-async", CHECKPOINT, "a m b"),
        ("fake-timers-async", INTERLEAVED, "a b d c"),
        ("node-mock-timers", CHECKPOINT, "a b m"),
        ("jest", CHECKPOINT, "a m b"),
        ("jest", INTERLEAVED, "a b d c"),
        ("vitest", CHECKPOINT, "a m b"),
        ("vitest", INTERLEAVED, "a b c d"),
        ("happy-dom", CHECKPOINT, "a b m"),
        ("jsdom", CHECKPOINT, "a m b"),
        ("zone.js", INTERLEAVED, "a c d b"),
        ("bluebird", INTERLEAVED, "a d c b"),
        ("core-js", INTERLEAVED, "a c d b"),
        ("babel", OWN_THEN, "then"),
        ("esbuild", OWN_THEN, "then"),
    ],
)
def test_the_library_is_what_runs(name, script, printed):
    with started(name) as target:
        assert log(target, script) == printed.split()


@pytest.mark.parametrize("name", ["jsdom", "happy-dom", "zone.js", "core-js", "bluebird"])
def test_a_library_s_report_of_an_error_is_not_in_the_log(name):
    script = """
        Promise.reject(new Error("rejected"));
        setTimeout(() => { throw new Error("timer"); });
        setTimeout(() => console.log("goes on"), 20);
        throw new Error("script");"""
    with started(name) as target:
        assert log(target, script) == ["goes on"]


@pytest.mark.parametrize("name", RUNTIMES)
def test_open_ports_end_with_their_program_and_not_before(name):
    script = """
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => port1.postMessage(data + 1);
        port2.onmessage = ({ data }) => (data < 200 ? port2.postMessage(data) : console.log(data));
        setTimeout(() => port2.postMessage(0), 30);"""
    broadcast = """
        new BroadcastChannel("a").onmessage = () => console.log("heard");
        new BroadcastChannel("a").postMessage(0);"""
    with started(name) as target:
        assert log(target, script) == ["200"]
        assert log(target, broadcast) == log(target, broadcast) == ["heard"]
        assert log(target, "AbortSignal.timeout(30).onabort = () => console.log(1)") == ["1"]


@pytest.mark.parametrize("name", ["jest", "vitest"])
def test_a_test_runner_has_a_fake_clock_and_outlives_what_would_fail_its_test(name):
    timed = "const at = Date.now(); setTimeout(() => console.log(Date.now() - at), 1e9);"
    with started(name) as target:
        assert log(target, "Promise.reject(1); setTimeout(() => { throw 2; }); throw 3;") == []
        assert log(target, timed) == ["1000000000"]
        assert run(target, "let x = @1").status == "unsupported"
        assert (
            len(log(target, "for (let n = 0; n < 9000; n++) console.log('x'.repeat(99))")) == 9000
        )


@pytest.mark.parametrize("name", [*RUNTIMES, "vitest"])
def test_the_runtime_s_errors_belong_to_the_program_s_realm(name):
    script = "try { queueMicrotask(1); } catch (error) { console.log(error instanceof TypeError); }"
    with started(name) as target:
        assert log(target, script) == ["true"]


def test_a_hang_an_uncaught_error_and_unknown_syntax_each_cost_one_result():
    with started("node") as target:
        assert run(target, "for (;;);", timeout=0.3).status == "timeout"
        assert log(target, "setTimeout(() => console.log(2)); console.log(1); throw 0") == ["1"]
        assert run(target, "let x = @1").status == "unsupported"
        assert log(target, "console.log('é', '\\ud800')") == ["é \ufffd"]


def test_a_process_that_has_grown_large_is_replaced():
    with started("node") as target:
        [before] = log(target, "console.log(performance.timeOrigin)")
        assert log(target, "console.log(performance.timeOrigin)") == [before]
        assert log(target, "performance.kept = new Uint8Array(2 ** 29).fill(1)") == []
        assert log(target, "console.log(performance.timeOrigin)") != [before]


def test_a_virtual_clock_that_never_stops_has_failed():
    with started("node-mock-timers") as target:
        outcome = run(target, "(function again() { setTimeout(again, 0); })()")
        assert outcome.status == "fail"
        assert log(target, "setTimeout(() => console.log(1), 1e9)") == ["1"]


@pytest.mark.parametrize(
    ("module", "printed"), [(False, ["tick", "promise"]), (True, ["promise", "tick"])]
)
def test_a_program_for_node_s_loop_is_a_real_entry(module, printed):
    script = """
        Promise.resolve().then(() => console.log("promise"));
        process.nextTick(() => console.warn("tick"));
        process.on("exit", (code) => console.log("exit", code));
        setImmediate(() => { throw new Error("ends the process"); });
        setImmediate(() => console.log("never"));"""
    with started("node") as target:
        assert log(target, script, host="node", module=module) == [*printed, "exit 1"]


@pytest.mark.parametrize("name", RUNTIMES)
def test_a_commonjs_entry_keeps_its_variables_its_mode_and_its_order(name):
    script = """#!/usr/bin/env node
        /* A comment. */ "use strict";
        console.log("strict", (function () { return !this; })());
        require("node:fs").readFile(__filename, (error) => console.error(error));
        Promise.resolve().then(() => console.log("promise"));
        process.nextTick(() => console.log("tick"));"""
    with started(name) as target:
        assert log(target, script, host="node") == ["strict true", "tick", "promise", "null"]


@pytest.mark.parametrize("name", ["node", "bun", "deno", "jsdom"])
def test_preloads_run_afresh_and_silently_before_each_program(name, tmp_path):
    (tmp_path / "counter.cjs").write_text("let n = 0; module.exports = () => ++n;")
    first, second = tmp_path / "first é.js", tmp_path / "second.js"
    first.write_text('\ufeffvar count = require("./counter.cjs"); console.log("Hi");', "utf-8")
    second.write_text("count();")
    with started(name, lambda: with_preload(name, [first, second])) as target:
        for host in [*target.hosts, *target.hosts]:
            assert log(target, "console.log(count())", host=host) == ["2"]


def test_a_broken_preload_does_not_start(tmp_path):
    file = tmp_path / "broken.js"
    file.write_text("missing();")
    with (
        pytest.raises(TargetError, match=r"broken\.js.*missing is not defined"),
        started("node", lambda: with_preload("node", [file])),
    ):
        pass


def test_a_missing_package_gets_its_install_command(tmp_path, monkeypatch):
    require(shutil.which("node"), "install Node.js")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TargetError, match="npm install --save-dev @sinonjs/fake-timers"):
        BUILT_IN["fake-timers"]().start()


def test_the_nearest_copy_of_a_package_is_the_one_tested(tmp_path, monkeypatch):
    require(shutil.which("node"), "install Node.js")
    for folder, version in [(tmp_path, "1.0.0"), (tmp_path / "app", "2.0.0")]:
        package = folder / "node_modules" / "esbuild"
        package.mkdir(parents=True)
        (package / "package.json").write_text(f'{{"name": "esbuild", "version": "{version}"}}')
        (package / "index.js").write_text(
            f"exports.transformSync = () => ({{code: 'console.log(`{version}`)'}});"
        )
    (tmp_path / "app" / "src").mkdir()
    monkeypatch.chdir(tmp_path / "app" / "src")
    target = BUILT_IN["esbuild"]()
    with started("node", lambda: target):
        assert [target.version] == log(target, "") == ["2.0.0"]


@pytest.mark.parametrize("file", ["command.toml", "lines.toml"])
def test_the_examples(file):
    with started("node", lambda: resolve(str(EXAMPLES / file))) as target:
        assert target.clock == "virtual"
        assert log(target, CHECKPOINT) == ["a", "m", "b"]
