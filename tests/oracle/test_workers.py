"""Several event loops: the search, their clocks, and what crosses between them."""

import math

import pytest
import worker_programs

from spec_model import Limits, Program, before, check, orders

HEAR = "const w = new Worker('w.js'); w.onmessage = (e) => console.log(e.data);"


def with_worker(script, worker):
    return Program(script, files={"w.js": worker})


def whole(program, slack=0):
    found = orders(program, slack)
    assert found.complete, found.reason
    return {" ".join(log) for log in found.orders}


@pytest.mark.parametrize("seed", [*range(30), 88])
def test_the_search_finds_what_brute_force_does(seed):
    assert not list(worker_programs.differences(seed, timed=False))


@pytest.mark.parametrize("seed", [*range(12), 156])
def test_so_it_does_with_delays_and_busy_waits(seed):
    assert not list(worker_programs.differences(seed, timed=True))


def test_a_worker_may_declare_the_names_that_a_window_keeps():
    """As Chromium and Firefox print."""
    worker = "const window = self, { top } = { top: 1 }, location = 2; postMessage(top + location)"
    assert whole(with_worker(HEAR, worker)) == {"3"}


def test_before_tries_no_places_for_the_other_lines_of_workers():
    script = f"{HEAR} for (let i = 0; i < 12; i++) w.postMessage(i)"
    program = with_worker(
        script, "onmessage = (e) => { console.log('got', e.data); postMessage(e.data) }"
    )
    few = Limits(schedules=10)
    assert before(program, "3", "11", limits=few).answer == "always"
    assert before(program, "3", "got 11", limits=few).answer == "sometimes"


def test_a_wrong_log_of_a_pool_is_rejected_without_trying_its_schedules():
    script = """const jobs = [1, 2, 3, 4, 5, 6, 7, 8];
        for (let i = 0; i < 4; i++) {
          const w = new Worker('w.js');
          const next = () => (jobs.length ? w.postMessage(jobs.shift()) : w.terminate());
          w.onmessage = (e) => { console.log('done', e.data); next() };
          next();
        }"""
    worker = "onmessage = (e) => { console.log('job', e.data); setTimeout(postMessage, 9, e.data) }"
    judgement = check(with_worker(script, worker), ["job 1", "done 8"], limits=Limits(schedules=60))
    assert (judgement.verdict, judgement.line) == ("fail", 2)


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


def test_a_message_that_comes_during_a_busy_wait_may_go_before_an_overdue_timer():
    script = """const w = new Worker('w.js');
        w.onmessage = () => {
          w.onmessage = (e) => console.log(e.data);
          w.postMessage(0);
          setTimeout(() => console.log('timer'), 10);
          for (const t = Date.now(); Date.now() - t < 100; );
        }"""
    worker = "postMessage(0); onmessage = () => setTimeout(postMessage, {}, 'message')"
    assert whole(with_worker(script, worker.format(50))) == {"timer message", "message timer"}
    assert whole(with_worker(script, worker.format(150))) == {"timer message"}


def test_a_terminated_worker_may_get_through_all_its_messages():
    script = "const w = new Worker('w.js'); for (let i = 0; i < 30; i++) w.postMessage(i);"
    worker = "onmessage = (e) => e.data === 29 && console.log('last')"
    assert whole(with_worker(f"{script} w.terminate()", worker)) == {"", "last"}


def test_a_terminated_worker_that_keeps_itself_busy_leaves_doubt():
    worker = """const { port1, port2 } = new MessageChannel();
        port1.onmessage = (e) => e.data < 30 ? port2.postMessage(e.data + 1) : console.log('last');
        port2.postMessage(0);"""
    program = with_worker("new Worker('w.js').terminate()", worker)
    assert check(program, ["last"]).verdict == "undecided"


STOP = "const w = new Worker('w.js'); w.onmessage = () => { w.terminate(); console.log('stop') };"
ON_THE_30TH_TICK = (
    "let n = 0; postMessage(0); setInterval(() => {{ if (++n === 30) {{ {} }} }}, 10);"
)


@pytest.mark.parametrize(
    ("script", "first", "later"),
    [
        ("", "", "console.log('late')"),
        ("", "const { log } = console;", "log('late')"),
        ("", "const say = console.log.bind(null, 'late');", "say()"),
        ("", "class A { field = console.log('late') }", "new A()"),
        ("", "", "setTimeout(\"console.log('late')\")"),
        ("", "", "self['con' + 'sole'].log('late')"),
        ("", "", "eval('con' + 'sole').log('late')"),
        ("", "", "importScripts('late.js')"),
        ("", "", "import('./late.js')"),
        ("", "importScripts('say.js');", "say()"),
        ("", "", "new Worker('late.js')"),
        ("w.onerror = () => console.log('late')", "", "throw 0"),
        ("onerror = () => console.log('late')", "", "throw 0"),
        (
            "new BroadcastChannel('c').onmessage = () => console.log('late')",
            "",
            "new BroadcastChannel('c').postMessage(0)",
        ),
    ],
)
def test_a_worker_may_get_through_any_number_of_ticks_before_its_owner_hears(script, first, later):
    files = {
        "w.js": first + ON_THE_30TH_TICK.format(later),
        "late.js": "console.log('late')",
        "say.js": "function say() { console.log('late') }",
    }
    program = Program(STOP + script, files=files)
    assert "how far" in orders(program).reason
    for log in ["stop", "late"], ["late", "stop"]:
        assert check(program, log).verdict in ("pass", "undecided")


def test_a_later_tick_may_post_to_a_port():
    script = """const { port1, port2 } = new MessageChannel();
        w.postMessage(0, [port2]); port1.onmessage = () => console.log('late')"""
    worker = ON_THE_30TH_TICK.format("ports[0].postMessage(0)")
    worker = f"onmessage = ({{ ports }}) => {{ {worker} }}"
    assert check(with_worker(STOP + script, worker), ["stop", "late"]).verdict == "undecided"


def test_a_module_that_awaits_may_yet_print_at_its_top_level():
    worker = """postMessage(0);
        for (let n = 0; n < 30; n++) await new Promise((done) => setTimeout(done, 10));
        console.log('late');"""
    program = with_worker(STOP.replace("'w.js'", "'w.js', { type: 'module' }"), worker)
    assert check(program, ["stop", "late"]).verdict == "undecided"


def test_a_console_may_show_the_error_of_a_later_tick():
    program = with_worker(STOP, ON_THE_30TH_TICK.format("throw 0"))
    assert check(program, ["stop", "Uncaught 0"]).verdict == "undecided"


@pytest.mark.parametrize(
    ("worker", "logs"),
    [
        ("postMessage(0); setInterval(() => {}, 10)", {"stop"}),
        ("setInterval(() => postMessage('Worker ticks'), 10) // No console.", {"stop"}),
        ("(function again() { postMessage(0); requestAnimationFrame(again) })()", {"stop"}),
        ("console.log('up'); setInterval(postMessage, 10, 0)", {"up stop", "stop up"}),
    ],
)
def test_there_is_no_doubt_if_no_later_turn_could_show(worker, logs):
    program = with_worker(STOP, worker)
    assert whole(program) == logs
    assert check(program, ["stop", "stop"]).verdict == "fail"


def test_a_wait_for_a_worker_that_ticks_for_ever_is_given_up():
    script = "const w = new Worker('w.js');"
    script += "setTimeout(() => { console.log('stop'); w.terminate() }, 15)"
    program = with_worker(script, "let n = 0; setInterval(() => ++n > 999 && console.log(n), 10)")
    judgement = check(program, ["1000", "stop"], math.inf)
    assert (judgement.verdict, judgement.limit) == ("undecided", None)


@pytest.mark.parametrize("rarely", ["console.log('worker')", "postMessage('worker')", "missing()"])
def test_what_a_worker_does_on_a_rare_schedule_may_precede_the_windows_first_timer(rarely):
    script = f"{HEAR} w.onerror = () => console.log('worker');" if "missing" in rarely else HEAR
    worker = f"""let isLate; setTimeout(() => (isLate = true));
        const {{ port1, port2 }} = new MessageChannel();
        port1.onmessage = () => isLate || {rarely};
        port2.postMessage(0);"""
    program = with_worker(f"{script} setTimeout(console.log, 0, 'window')", worker)
    assert check(program, ["worker", "window"]).verdict == "pass"


TWO_TIMERS = "setTimeout(console.log, 300, 'slow'); setTimeout(console.log, 100, 'quick');"
HALF_A_SECOND = [
    "for (const t = Date.now(); Date.now() - t < 500; );",
    "for (let i = 0; i < 1e7; i++);",
]


@pytest.mark.parametrize("busy", HALF_A_SECOND)
def test_only_its_own_work_makes_a_loop_late(busy):
    def verdict(script, worker):
        return check(
            with_worker(f"new Worker('w.js'); {script}", worker), ["slow", "quick"]
        ).verdict

    assert verdict(TWO_TIMERS, busy) == verdict(busy, TWO_TIMERS) == "late"
    assert verdict(busy + TWO_TIMERS, "") == verdict("", busy + TWO_TIMERS) == "pass"


@pytest.mark.parametrize(
    ("script", "worker"),
    [
        (
            "setTimeout(() => {}, 6)",
            "setTimeout(postMessage, 100, 1); WORK setTimeout(postMessage, 10, 2)",
        ),
        ("setTimeout(console.log, 10, 2); WORK", "setTimeout(postMessage, 100, 1)"),
    ],
)
def test_long_work_may_let_a_timer_fall_due_in_any_loop(script, worker):
    script, worker = (each.replace("WORK", HALF_A_SECOND[1]) for each in (script, worker))
    program = with_worker(HEAR + script, worker)
    assert check(program, ["1", "2"]).verdict == "pass"
    assert "work may take long enough" in orders(program).reason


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


PORTS = """const w = new Worker('w.js'), a = new MessageChannel(), b = new MessageChannel();
    a.port1.onmessage = b.port1.onmessage = (e) => console.log(e.data);
    w.postMessage(0, [a.port2, b.port2]);"""


def test_what_gets_past_a_close_was_posted_first_and_in_time():
    worker = """onmessage = ({ ports: [a] }) => {
        a.postMessage(1); a.postMessage(2); setTimeout(() => a.postMessage(3), 500);
    }"""
    assert whole(with_worker(f"{PORTS} a.port1.close()", worker)) == {"", "1", "1 2"}


def test_a_terminated_worker_has_posted_all_that_precedes_a_message_that_arrives():
    worker = "onmessage = ({ ports: [a, b] }) => { a.postMessage(1); b.postMessage(2) }"
    assert whole(with_worker(f"{PORTS} w.terminate()", worker)) == {"", "1", "1 2", "2 1"}


def test_a_worker_may_be_terminated_before_it_posts_to_another():
    script = """const { port1, port2 } = new MessageChannel();
        const a = new Worker('a.js');
        a.postMessage(0, [port1]);
        new Worker('b.js').postMessage(0, [port2]);
        setTimeout(() => a.terminate(), 100);"""
    files = {
        "a.js": "onmessage = (e) => e.ports[0].postMessage(0)",
        "b.js": "onmessage = (e) => (e.ports[0].onmessage = () => console.log('heard'))",
    }
    assert whole(Program(script, files=files)) == {"", "heard"}


@pytest.mark.parametrize("hear", ["", "inner.terminate()"])
def test_a_worker_may_be_terminated_before_it_starts_another(hear):
    files = {
        "outer.js": "console.log('outer'); const inner = new Worker('inner.js');"
        f"inner.onmessage = () => {{ {hear} }}",
        "inner.js": "console.log('inner'); postMessage(0)",
    }
    script = "const w = new Worker('outer.js'); setTimeout(() => w.terminate(), 100)"
    assert whole(Program(script, files=files)) >= {"", "outer", "outer inner"}


def test_an_error_is_described_whatever_a_script_has_done_to_json():
    worker = "Object.prototype.toJSON = () => 1; throw new RangeError('r')"
    found = orders(with_worker(f"{HEAR} w.onerror = (e) => console.log(e.lineno)", worker))
    assert (found.orders, found.errors[0].name) == ([["1"]], "RangeError")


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


def test_a_script_that_never_ends_is_heard():
    script = "const w = new Worker('w.js');"
    script += "w.onmessage = (e) => { console.log(e.data); w.terminate() }"
    assert check(with_worker(script, "postMessage('a'); for (;;);"), ["a"]).verdict == "pass"


def test_long_work_may_beat_the_timeout_that_would_terminate_it():
    script = """const w = new Worker('w.js');
        const id = setTimeout(() => { w.terminate(); console.log('timeout') }, 1000);
        w.onmessage = (e) => { clearTimeout(id); console.log(e.data) }"""
    worker = "const f = (n) => (n < 2 ? n : f(n - 1) + f(n - 2)); postMessage(f(27))"
    assert check(with_worker(script, worker), ["196418"]).verdict == "pass"


@pytest.mark.parametrize(
    ("worker", "limit"),
    [
        ("const f = () => {}; for (let i = 0; i < 12e4; i++) f();", {"fuel": 500_000}),
        ("self.kept = new Uint8Array(2e7).fill(1); setInterval(() => {})", {"memory": 32}),
    ],
)
def test_workers_share_the_limits(worker, limit):
    script = "for (let i = 0; i < 4; i++) new Worker('w.js')"
    assert (
        f"--max-{''.join(limit)}"
        in orders(with_worker(script, worker), limits=Limits(**limit, tasks=2000)).reason
    )


@pytest.mark.parametrize(
    "program",
    [
        with_worker(HEAR, "setInterval(postMessage, 100, 'tick')"),
        Program("<script>setInterval(console.log, 100, 'tick')</script>", page=True),
    ],
)
def test_an_endless_interval_is_soon_seen_to_be_so(program):
    assert "seems never to end" in orders(program).reason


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


@pytest.mark.parametrize("proxy", ["new Proxy([], {})", "Proxy.revocable({}, {}).proxy"])
def test_a_proxy_cannot_be_posted(proxy):
    worker = f"try {{ postMessage({{ state: {proxy} }}) }} catch (e) {{ postMessage(e.name) }}"
    assert whole(with_worker(HEAR, worker)) == {"DataCloneError"}


def test_an_engines_message_stays_open_in_a_copy_of_its_error():
    script = "new Worker('w.js').onmessage = ({ data }) => console.log(data.name, data.message)"
    worker = "try { JSON.parse('{') } catch (error) { postMessage(error) }"
    assert whole(with_worker(script, worker)) == {"SyntaxError <message>"}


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


def test_messages_out_of_order_are_not_blamed_on_a_workers_line():
    program = with_worker(HEAR, "console.log('w'); postMessage('a'); postMessage('b')")
    judgement = check(program, ["b", "a", "w"])
    assert judgement.rule.name == "source-order"
    assert '"a" is posted first' in judgement.reason


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("for (let i = 0; i < 100; i++) new Worker('data:,')", "64 workers"),
        ("new Worker('data:text/javascript,new SharedArrayBuffer(4)')", "SharedArrayBuffer"),
    ],
)
def test_what_the_model_lacks_is_named(script, named):
    found = orders(with_worker(script, ""))
    assert (found.verdict, named in found.reason) == ("unsupported", True)


LISTEN = "const c = new BroadcastChannel('c'); c.onmessage = (e) => console.log(e.data);"


@pytest.mark.parametrize(
    ("script", "worker", "logs"),
    [
        # Whichever posts last finds the other's channel.
        (
            f"new Worker('w.js'); {LISTEN} c.postMessage('p')",
            f"{LISTEN} c.postMessage('w')",
            {"p", "w", "p w", "w p"},
        ),
        # A channel that is in time for one message is in time for the next.
        (
            f"new Worker('w.js'); {LISTEN} c.postMessage(1); c.postMessage(2)",
            LISTEN,
            {"", "2", "1 2"},
        ),
        (
            f"{LISTEN} const w = new Worker('w.js'); c.postMessage(1); w.postMessage(0)",
            f"onmessage = () => {{ {LISTEN} }}",
            {""},
        ),
        (
            f"{LISTEN} new Worker('w.js').onmessage = () => c.close()",
            f"{LISTEN} postMessage(0); c.postMessage(1)",
            {"", "1"},
        ),
        (f"{LISTEN} new Worker('w.js')", f"{LISTEN} close(); c.postMessage(1)", {""}),
        (f"{LISTEN} new Worker(`data:,{LISTEN} c.postMessage(1)`)", "", {""}),
        (
            f"{LISTEN} new Worker('w.js'); setTimeout(() => console.log('t'), 0)",
            f"{LISTEN} setTimeout(() => c.postMessage(1), 100)",
            {"t 1"},
        ),
    ],
)
def test_who_gets_a_broadcast(script, worker, logs):
    assert whole(with_worker(script, worker)) == logs


def test_a_blob_is_looked_up_before_any_imported_script_runs():
    worker = """const type = "text/javascript";
    const blob = (text) => URL.createObjectURL(new Blob([text], { type }));
    const second = blob("postMessage('ran')");
    importScripts(blob("URL.revokeObjectURL(second)"), second);"""
    assert whole(with_worker(HEAR, worker)) == {"ran"}


def test_a_synchronous_request_in_a_window_may_outlast_a_timer():
    script = """setTimeout(() => console.log("a"), 100);
    const request = new XMLHttpRequest();
    request.open("GET", "/", false);
    request.send();
    setTimeout(() => console.log("b"), 0);
    setTimeout(() => console.log("c"), 100);"""
    assert whole(Program(script, network="fixed")) == {"a b c", "b a c"}
