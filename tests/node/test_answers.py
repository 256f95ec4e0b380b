"""What the Node host answers beyond the scenarios. Expected logs are those of Node 20 and 24."""

import pytest
from trace_truths import labelled

import spec_model
from conformance.scenario import load_all
from spec_model import Program
from spec_model.transcription import algorithms

SCENARIOS = {scenario.name: scenario for scenario in load_all() if scenario.host == "node"}


def node(script, module=False):
    return Program(script, host="node", module=module)


@pytest.mark.parametrize(
    ("script", "log"),
    [
        ("process.nextTick(console.log, 1, 2); setImmediate(console.log, 3)", ["1 2", "3"]),
        ("const t = setTimeout(function (a) { console.log(this === t, a) }, 1, 7)", ["true 7"]),
        ("const i = setImmediate(() => console.log(i.hasRef()))", ["false"]),
        ("try { setTimeout('1') } catch (e) { console.log(e.code) }", ["ERR_INVALID_ARG_TYPE"]),
        ("clearTimeout(); clearTimeout(null); clearImmediate(); console.log(1)", ["1"]),
        ("clearTimeout(setImmediate(() => console.log(1)))", ["1"]),
        ("Promise.resolve().then(() => setTimeout(() => {})).then(() => console.log(1))", ["1"]),
        ("console.log(typeof window, typeof document)", ["undefined undefined"]),
        ("console.log(global === globalThis, this === module.exports)", ["true true"]),
        ("console.log(require.main === module, require('process') === process)", ["true true"]),
        ("console.log(require('node:timers').setImmediate === setImmediate)", ["true"]),
        ("process.on('exit', console.log); process.exitCode = 4", ["4"]),
        ("process.on('exit', () => process.exit(2)).on('exit', console.log)", []),
        ("process.on('uncaughtException', (e) => console.log(e.code)); Promise.reject(1)",
         ["ERR_UNHANDLED_REJECTION"]),
        ("process.on('uncaughtException', (e) => console.log(e)); throw undefined", ["undefined"]),
        ("const f = () => console.log(1); process.on('a', f).on('a', f).off('a', f).emit('a')",
         ["1"]),
        ("process.once('a', console.log); process.emit('a', 1); console.log(process.emit('a'))",
         ["1", "false"]),
        ("require('fs').readFile(__filename, 'utf8', (error, text) => console.log(error))",
         ["null"]),
    ],
)  # fmt: skip
def test_the_only_order(script, log):
    answer = spec_model.orders(node(script))
    assert (answer.orders, answer.complete) == ([log], True), answer.reason


RULER = "for (let n = 1, p = Promise.resolve(); n < 7; n++) p = p.then(() => console.log(n));"
HEARD = "process.on('uncaughtException', () => console.log('!'));"


@pytest.mark.parametrize(
    ("script", "logs"),
    [
        ("console.log(typeof require, typeof __filename)", ["undefined undefined"]),
        (f"{HEARD} {RULER} throw 1", ["1 2 3 ! 4 5 6", "1 2 3 4 ! 5 6"]),
        (f"{HEARD} await 0; {RULER} throw 1", ["1 2 3 4 ! 5 6", "1 2 3 4 5 ! 6"]),
        ("process.on('exit', console.log); await new Promise(() => {})", ["0", "13"]),
        ("import fs, { readFile } from 'node:fs'; console.log(fs.readFile === readFile)", ["true"]),
        ("import * as fs from 'fs'; console.log(fs === await import('node:fs'))", ["true"]),
        ("import * as t from 'timers/promises'; console.log(await t.setTimeout(1, 'a'))", ["a"]),
    ],
)
def test_modules(script, logs):
    answer = spec_model.orders(node(script, module=True))
    assert sorted(" ".join(log) for log in answer.orders) == sorted(logs), answer.reason


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("require('node:stream')", "the module node:stream"),
        ("try { require('./other.js') } catch {}", "the module ./other.js"),
        ("require('crypto')", "the module crypto"),
        ("require('fs').promises.open", "fs/promises.open"),
        ("const { createReadStream } = require('fs')", "fs.createReadStream"),
        ("require('timers/promises').setInterval", "timers/promises.setInterval"),
        ("require('timers/promises').setTimeout(1, 1, { signal: {} })", "a signal"),
        ("require.resolve('fs')", "require.resolve"),
        ("process.stdout.on('drain', Object)", "process.stdout.on"),
        ("process.stdout.write = Object", "replacing process.stdout.write"),
        ("process.stderr.write('a')", "a part of a line"),
        ("require('events').once(process, 'a', { signal: {} })", "a signal in events.once"),
        ("require('events').addAbortListener", "events.addAbortListener"),
        ("require('fs').unlink(__filename, Object)", "on the script itself"),
        ("'stdin' in process", "process.stdin"),
        ("Object.keys(process)", "members of process"),
        ("process.on('warning', () => {})", "the warning event"),
        ("setTimeout(() => {})._destroyed", "_destroyed"),
        ("new MessageChannel()", "MessageChannel"),
        ("Buffer.from('a')", "Buffer"),
        ("requestAnimationFrame(() => {})", "try --host html"),
    ],
)
def test_what_the_model_lacks_is_named(script, name):
    judgement = spec_model.check(node(script), [])
    assert judgement.verdict == "unsupported"
    assert name in judgement.reason


@pytest.mark.parametrize(
    ("script", "log"),
    [
        ("console.log(+setTimeout(() => {}))", ["17"]),
        ("require('fs').readFile('a.txt', (error) => console.log(!error))", ["false"]),
    ],
)
def test_what_nothing_fixes_is_undecided(script, log):
    assert spec_model.check(node(script), log).verdict == "undecided"


@pytest.mark.parametrize("script", ["\nimport fs from 'fs';", "\nawait null;"])
def test_a_script_with_module_syntax_is_a_module(script):
    script += (
        "process.nextTick(() => console.log('tick')); queueMicrotask(() => console.log('job'))"
    )
    assert spec_model.orders(node(script)).orders == [["job", "tick"]]
    assert "module-syntax" in spec_model.profile(node(script)).features


@pytest.mark.parametrize(
    ("script", "log"),
    [
        ("console.log(__filename.length)", ["3"]),
        ("require('fs').readFile(__filename, (_, data) => console.log(`${data}`))", ["a", "b"]),
        ("require('fs').readFile(__filename, (_, data) => console.log(data))", ["<Buffer 72>"]),
        ("require('fs').readFile('a.txt', (error, data) => console.log('done'))", ["done"]),
    ],
)
def test_a_path_or_a_file_that_is_only_printed_may_be_anything(script, log):
    script = f"console.log('first'); {script}"
    assert spec_model.check(node(script), ["first", *log]).verdict == "pass"
    assert spec_model.check(node(script), ["first"]).verdict == "fail"
    assert spec_model.orders(node(script)).complete


def test_a_timer_is_cleared_by_its_id():
    script = "clearTimeout(`${setTimeout(() => console.log(1))}`)"
    assert spec_model.orders(node(script)).orders == [[]]


def test_a_wait_until_an_old_deadline_may_take_no_time():
    script = """
    const end = Date.now() + 20;
    setTimeout(() => setImmediate(() => {
      setTimeout(() => console.log("timeout"), 5);
      setImmediate(() => console.log("immediate"));
      while (Date.now() < end);
    }), 1);"""
    assert spec_model.orders(node(script)).orders == [["timeout", "immediate"]]
    assert spec_model.check(node(script), ["immediate", "timeout"], 0).verdict == "late"


def test_two_busy_waits_may_be_a_millisecond_short_together():
    script = """
    setTimeout(() => console.log("timeout"), 10);
    setImmediate(() => console.log("immediate"));
    for (const end = Date.now() + 5; Date.now() < end; );
    for (const end = Date.now() + 5; Date.now() < end; );"""
    assert len(spec_model.orders(node(script)).orders) == 2
    assert spec_model.orders(node(script.replace("10", "9"))).orders == [["timeout", "immediate"]]


def test_an_early_read_can_share_a_poll_phase_with_a_later_one():
    script = """
    const read = (callback) => require("fs").readFile("a.txt", callback);
    read(() => { console.log("early"); setImmediate(() => console.log("immediate")); });
    setImmediate(() => {
      require("fs").readFile(__filename, () => console.log("late"));
    });"""
    assert spec_model.check(node(script), ["early", "late", "immediate"], 0).verdict == "pass"


def test_polling_with_immediates_ends():
    script = """
    let done = false;
    setTimeout(() => (done = true), 20);
    (function poll() { done ? console.log("done") : setImmediate(poll); })();"""
    assert spec_model.check(node(script), ["done"]).verdict == "pass"


@pytest.mark.parametrize("call", ["process.nextTick", "setImmediate", "setTimeout"])
def test_an_endless_program_is_undecided(call):
    limits = spec_model.Limits(tasks=2000, microtasks=2000)
    program = node(f"(function again() {{ {call}(again); }})()")
    assert spec_model.check(program, [], limits=limits).verdict == "undecided"


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("ticks-before-microtasks", "node-ticks"),
        ("tick-from-a-microtask-waits", "node-ticks"),
        ("module-microtasks-before-ticks", "node-module-entry"),
        ("drain-between-timers", "node-drain"),
        ("zero-is-one-millisecond", "node-timers"),
        ("immediate-wins-after-a-read", "node-phases"),
        ("read-takes-several-turns", "node-reads"),
        ("exception-in-a-timer-skips-a-drain", "node-exceptions"),
        ("rejection-is-reported-after-the-drain", "node-rejections"),
        ("unref-lets-the-process-end", "node-timers"),
        ("before-exit-restarts-the-loop", "node-exit"),
    ],
)
def test_a_wrong_log_names_its_rule(name, rule):
    scenario = SCENARIOS[f"node/{name}"]
    assert spec_model.check(scenario.program, scenario.forbidden[0]).rule.name == rule


def test_the_scenarios_reach_every_step():
    reached = set().union(*(spec_model.steps_reached(each.program) for each in SCENARIOS.values()))
    own = [algorithm for algorithm in algorithms() if algorithm.file.startswith("node/")]
    steps = {step.id for algorithm in own for step in algorithm.steps if not step.omitted}
    assert steps and steps <= reached


def test_a_trace_shows_nodes_queues_and_the_race():
    script = (
        "setTimeout(() => console.log('t'));\nsetImmediate(() => {});\nprocess.nextTick(Object);"
    )
    (order,) = spec_model.trace(node(script))["orders"]
    waiting = {
        "process.nextTick": ["tick, from line 3"],
        "setImmediate": ["immediate, from line 2"],
    }
    assert waiting in [labelled(step)["queues"] for step in order["steps"]]
    assert order["choices"][0]["taken"] == "timeout of 1 ms, from line 1"


def test_every_program_needs_the_node_feature():
    assert spec_model.profile(node("throw 1")).features == {"node"}


def test_an_import_call_settles_before_the_next_tick_and_after_a_few_microtasks():
    """As in Node 20 and 24."""
    script = """import("events").then(() => console.log("imported"))
    Promise.resolve().then(() => process.nextTick(() => console.log("tick")))
      .then(() => console.log("job"))"""
    answer = spec_model.orders(Program(script, host="node"))
    assert (answer.orders, answer.complete) == ([["job", "imported", "tick"]], True)
    longer = spec_model.orders(Program(script + ".then(() => {})" * 8, host="node"))
    assert not longer.complete
    assert "how many microtasks import() takes" in longer.reason
