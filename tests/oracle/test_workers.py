"""Several event loops: the search, their clocks, and what crosses between them."""

import math

import pytest
import worker_programs

from spec_model import Program, before, check, orders

HEAR = "const w = new Worker('w.js'); w.onmessage = (e) => console.log(e.data);"


def with_worker(script, worker):
    return Program(script, files={"w.js": worker})


def whole(program, slack=0):
    found = orders(program, slack)
    assert found.complete, found.reason
    return {" ".join(log) for log in found.orders}


@pytest.mark.parametrize("seed", [*range(30), 88])
def test_the_search_finds_what_brute_force_does(seed):
    blocks = worker_programs.draw(seed)
    expected = {" ".join(log) for log in worker_programs.logs(blocks)}
    assert whole(worker_programs.program(blocks), math.inf) == expected


def test_a_workers_line_comes_no_sooner_than_its_timer():
    script = "new Worker('w.js'); setTimeout(() => console.log('a'), 10);"
    script += "setTimeout(() => console.log('b'), 200)"
    program = with_worker(script, "setTimeout(() => console.log('w'), 100)")
    assert whole(program) == {"a w b", "a b w"}
    assert check(program, ["w", "a", "b"]).verdict == "late"


def test_a_worker_goes_on_while_the_page_is_busy():
    script = "new Worker('w.js'); for (const t = Date.now(); Date.now() - t < 100; );"
    program = with_worker(f"{script} console.log('page')", "setTimeout(console.log, 50, 'worker')")
    assert whole(program) == {"worker page", "page worker"}


def test_ticks_may_all_be_late_but_none_is_early():
    script = f"{HEAR} setTimeout(() => w.terminate(), 25)"
    program = with_worker(script, "let n = 0; setInterval(() => postMessage(++n), 10)")
    assert whole(program) == {"", "1", "1 2"}


def test_import_scripts_may_take_any_time():
    worker = "setTimeout(postMessage, 50, 'a'); importScripts('data:text/javascript,');"
    assert whole(with_worker(HEAR, f"{worker} setTimeout(postMessage, 0, 'b')")) == {"a b", "b a"}


def test_a_message_may_or_may_not_get_past_a_close_in_another_loop():
    script = """const w = new Worker('w.js'), { port1, port2 } = new MessageChannel();
        port1.onmessage = () => console.log('message');
        w.postMessage(0, [port2]);
        setTimeout(() => { port1.close(); console.log('closed') });"""
    program = with_worker(script, "onmessage = (e) => e.ports[0].postMessage(0)")
    assert whole(program) == {"closed", "closed message", "message closed"}


def test_two_workers_talk_through_a_channel():
    script = """const { port1, port2 } = new MessageChannel();
        for (const [name, port] of [['a', port1], ['b', port2]]) {
          const w = new Worker('w.js', { name });
          w.onmessage = (e) => console.log(e.data);
          w.postMessage(0, [port]);
        }"""
    worker = """onmessage = ({ ports: [port] }) => {
        port.onmessage = (e) => postMessage(name + e.data);
        port.postMessage(name);
    }"""
    assert whole(with_worker(script, worker)) == {"ab ba", "ba ab"}


@pytest.mark.parametrize("body", ["", "postMessage('again')"])
def test_an_endless_task_ends_with_its_worker(body):
    script = "const w = new Worker('w.js'); w.postMessage(0);"
    script += "w.onmessage = () => { w.terminate(); console.log('stopped') }"
    program = with_worker(script, f"onmessage = () => {{ postMessage(0); for (;;) {body}; }}")
    assert check(program, ["stopped"]).verdict == "pass"
    assert not orders(program).complete


def test_long_work_that_nobody_terminates_is_run_to_its_end():
    worker = "const f = (n) => (n < 2 ? n : f(n - 1) + f(n - 2)); postMessage(f(28))"
    assert whole(with_worker(HEAR, worker)) == {"317811"}


def test_a_value_crosses_whole():
    worker = """const cycle = { list: [1n, -0, NaN, undefined, , '\\ud800'] }; cycle.self = cycle;
        const bytes = new Uint8Array([1, 2]);
        postMessage([cycle, new Map([[cycle, new Set([/a/g])]]), bytes, new RangeError('r')],
                    [bytes.buffer]);
        postMessage(bytes.length);"""
    script = """new Worker('w.js').onmessage = ({ data }) => {
        if (!Array.isArray(data)) return console.log(data);
        const [{ list, self }, map, bytes, error] = data;
        console.log(typeof list[0], 1 / list[1], list[2], 3 in list, 4 in list);
        console.log(list[5] === '\\ud800');
        console.log(`${[...map.get(self)]} ${bytes}`, error instanceof RangeError, error.message);
    }"""
    assert whole(with_worker(script, worker)) == {
        "bigint -Infinity NaN true false true /a/g 1,2 true r 0"
    }


def test_an_open_value_is_still_open_in_another_loop():
    program = with_worker(HEAR, "postMessage(Math.random())")
    assert whole(program) == {"<random>"}
    assert [check(program, [line]).verdict for line in ("0.25", "2")] == ["pass", "fail"]


def test_a_worker_has_a_workers_globals():
    names = "window document MouseEvent importScripts Worker".split()
    worker = f"postMessage([{', '.join(f'typeof {name}' for name in names)}].join())"
    assert whole(with_worker(HEAR, worker)) == {"undefined,undefined,undefined,function,function"}


def test_an_error_names_its_file():
    (error,) = orders(with_worker(HEAR, "\nmissing()")).errors
    assert (error.name, error.file, error.line) == ("ReferenceError", "w.js", 2)


def test_a_line_before_its_cause_breaks_the_rule_of_workers():
    program = with_worker("console.log('page'); new Worker('w.js')", "console.log('worker')")
    assert check(program, ["worker", "page"]).rule.name == "worker-order"
    assert before(program, "page", "worker").answer == "always"


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("new BroadcastChannel('c'); new Worker('w.js')", "BroadcastChannel"),
        ("for (let i = 0; i < 100; i++) new Worker('data:,')", "64 workers"),
    ],
)
def test_what_the_model_lacks_is_named(script, named):
    found = orders(with_worker(script, "new BroadcastChannel('c')"))
    assert (found.verdict, named in found.reason) == ("unsupported", True)
