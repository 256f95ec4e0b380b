"""The reduced search: it loses no order, and its cost follows the outcomes."""

import math

import pytest
import syntax_fuzz
from racing_programs import IN_A_WINDOW, IN_NODE, STATE, racing_program
from reduction_check import check_seed, compare

import spec_model
from benchmarks.search import PROGRAMS, program
from spec_model import Limits, Program
from spec_model.errors import BadProgram, Unsupported, Untrackable
from spec_model.oracle.html import watching
from spec_model.oracle.node.ordering import NodeOrdering
from spec_model.oracle.questions import ask, new_search
from spec_model.overrides import Override

FEW = Limits(schedules=200, seconds=60)


@pytest.mark.parametrize("first", range(0, 48, 8))
def test_it_finds_what_the_plain_search_finds(first):
    assert "agrees" in [check_seed(seed) for seed in range(first, first + 8)]


@pytest.mark.parametrize("kind", [*STATE, *IN_A_WINDOW, *IN_NODE])
def test_it_follows_each_kind_of_state(kind):
    host = "node" if kind in IN_NODE else "html"
    outcomes = (compare(racing_program(seed, host, kind=kind), math.inf) for seed in range(20))
    assert "agrees" in outcomes


def assert_an_order_is_lost(kind, overrides=()):
    with pytest.raises(AssertionError, match="lost"):
        for seed in range(60):
            compare(racing_program(seed, "html", kind=kind), math.inf, overrides)


@pytest.mark.parametrize(
    ("file", "function", "kind"),
    [
        ("footprints", "touchVariables", "variable"),
        ("footprints", "touchVariables", "promise"),
        ("footprints", "touchPrivate", "class"),
        ("footprints", "resume", "await"),
        ("places", "touchProperty", "property"),
        ("places", "touchEntry", "map"),
        ("places", "list", "array"),
        ("places", "advance", "iterator"),
    ],
)
def test_the_comparison_catches_a_footprint_that_the_engine_leaves_out(file, function, kind):
    nothing = Override(f"ecma262/engine/js/{file}.js", function, "", "return arguments[0];\n")
    assert_an_order_is_lost(kind, overrides=(nothing,))


@pytest.mark.parametrize("kind", ["node", "listener"])
def test_the_comparison_catches_a_footprint_that_the_window_leaves_out(monkeypatch, kind):
    monkeypatch.setattr(watching.Watcher, "touch", lambda *_: None)
    assert_an_order_is_lost(kind)


@pytest.mark.parametrize(
    ("host", "later", "owner", "method", "instead"),
    [
        ("html", "requestAnimationFrame(f)", watching.TimerIds, "pop", dict.pop),
        ("node", "require('fs').readFile(__filename, f)", NodeOrdering, "begin", lambda *_: None),
    ],
)
def test_the_comparison_catches_a_timer_id_that_is_left_out(
    monkeypatch, host, later, owner, method, instead
):
    script = f"const id = setTimeout(console.log, 1, 'a'), f = () => clearTimeout(id); {later}"
    assert compare(Program(script, host=host), math.inf) == "agrees"
    monkeypatch.setattr(owner, method, instead)
    with pytest.raises(AssertionError, match="lost"):
        compare(Program(script, host=host), math.inf)


def test_footprints_do_not_change_what_a_program_prints():
    def logs(search):
        search.wants_tracking = True
        return search.usual().log, next(search.reduced_runs(0)).log

    compared = 0
    for seed in range(30):
        search = new_search(syntax_fuzz.program(seed), None, FEW)
        try:
            plain, recorded = ask(search, lambda: logs(search))  # noqa: B023
        except (Untrackable, Unsupported, BadProgram):
            continue
        assert plain == recorded, seed
        compared += 1
    assert compared > 15


@pytest.mark.parametrize("name", PROGRAMS)
def test_silent_tasks_take_few_schedules(name):
    subject = program(name)
    found = spec_model.orders(subject, limits=FEW)
    assert found.complete, found.reason
    assert len(found.orders) == (7 if name.startswith("Retries") else 1)
    assert spec_model.check(subject, found.orders[0][:-1], limits=FEW).verdict == "fail"


QUIET = "for (let i = 0; i < 12; i++) fetch('/');\n"


def orders_among_quiet_requests(script, slack=0):
    found = spec_model.orders(Program(QUIET + script, network="fixed"), slack, limits=FEW)
    return sorted(" ".join(log) for log in found.orders) if found.complete else None


@pytest.mark.parametrize(
    "loop",
    [
        "const id = setInterval(() => { if (over) clearInterval(id), console.log(over); }, 10);",
        "(function poll() { over ? console.log(over) : setTimeout(() => poll(), 10); })();",
        "(async () => { while (!over) await sleep(); console.log(over); })();",
        "(function poll() { over ? console.log(over) : sleep().then(poll); })();",
    ],
)
@pytest.mark.parametrize("slack", [0, math.inf])
def test_a_loop_that_only_waits_is_cut(loop, slack):
    script = "let over; const sleep = () => new Promise((resolve) => setTimeout(resolve, 10));"
    script += "fetch('/').then(() => (over = 'over'));"
    assert orders_among_quiet_requests(script + loop, slack) == ["over"]


@pytest.mark.parametrize(
    "loop",
    [
        "(function f(n) { over ? console.log(n > 9) : frame(() => f(n + 1)); })(0);",
        "(function f(o) { over ? console.log(o[0] > 9) : frame(() => f([o[0] + 1])); })([0]);",
        "(function f(g) { over ? console.log(g() > 9) : frame(() => f(() => g() + 1)); })(Number);",
        "(async () => { let n = 0; for (; !over; n++) await next(); console.log(n > 9); })();",
        "(async () => { for (const c of 'x'.repeat(10)) { if (over) return console.log(false);"
        " await next(); } console.log(true); })();",
        "let n = 0; const end = () => console.log(n > 9);"
        "(function f() { n++; if (over) end(); else frame(f); })();",
        "let id; (function f() { over ? console.log(id > 9) : (id = frame(f)); })();",
        "const f = function () { over ? console.log(this > 9) : frame(f.bind(this + 1)); };"
        "f.call(0);",
    ],
)
def test_a_loop_that_counts_out_of_sight_is_not_cut(loop):
    script = "let over; const frame = (f) => requestAnimationFrame(f);"
    script += "const next = () => new Promise(frame); setTimeout(() => (over = true));"
    subject = Program(QUIET + script + loop, network="fixed")
    assert spec_model.check(subject, ["true"], limits=FEW).verdict != "fail"


@pytest.mark.parametrize("thing", ["{}", "document.createElement('p')"])
def test_a_loop_is_not_cut_while_it_goes_by_what_its_last_turn_changed(thing):
    script = f"""let o, ran = false; const last = () => (ran = true);
        function f() {{ if (o.title) setTimeout(last, 5); else (o.title = "a"), setTimeout(f, 5); }}
        setTimeout(() => {{ o = {thing}; setTimeout(f, 5); }}, 5); setTimeout(() => {{}}, 500);
        fetch("/").then(() => console.log(ran));"""
    assert compare(Program(script, network="fixed"), math.inf) == "agrees"


@pytest.mark.parametrize("declaration", ["let", "var"])
def test_adding_whole_numbers_commutes(declaration):
    script = f"""{declaration} sum = 0, left = 10;
        function add(n) {{ sum += n; }}
        const show = () => console.log(sum);
        for (let i = 1; i <= 10; i++)
          fetch("/").then(() => {{ add(i); if (--left === 0) show(); }});"""
    assert orders_among_quiet_requests(script) == ["55"]


def test_a_loop_may_count_what_nothing_reads():
    script = """let ticks = 0; const id = setInterval(() => { ticks++; }, 10);
        setTimeout(() => { clearInterval(id); console.log("done"); }, 1000);"""
    assert orders_among_quiet_requests(script, math.inf) == ["done"]


def test_a_loop_is_not_cut_before_its_nesting_shows():
    """Only from the seventh nested timer on is a delay of 0 raised, so that 2 ms comes first."""
    script = """let over; fetch("/").then(() => (over = true));
        (function poll() {
          if (!over) return setTimeout(poll, 10);
          setTimeout(console.log, 0, "0");
          AbortSignal.timeout(2).onabort = () => console.log("2");
        })();"""
    assert orders_among_quiet_requests(script) == ["0 2", "2 0"]


@pytest.mark.parametrize(
    ("script", "orders"),
    [
        ("setTimeout(log, 0, 't'); setImmediate(log, 'i');", ["i t", "t i"]),
        ("read(() => { setTimeout(log, 0, 't'); setImmediate(log, 'i'); });", ["i t"]),
        ("setTimeout(log, 5, 'slow'); setTimeout(log, 1, 'quick');", ["quick slow"]),
    ],
)
def test_nodes_phases_are_known_among_quiet_reads(script, orders):
    quiet = """const { log } = console, read = (f) => require("fs").readFile(__filename, f);
        for (let i = 0; i < 12; i++) read(() => {});"""
    found = spec_model.orders(quiet + script, host="node", limits=FEW)
    assert (sorted(map(" ".join, found.orders)), found.complete) == (orders, True)


def test_a_loop_that_counts_its_frames_has_no_whole_list():
    script = """let n = 0, id; (function f() { n++; id = requestAnimationFrame(f); })();
        setTimeout(() => { cancelAnimationFrame(id); console.log(n); }, 100);"""
    found = spec_model.orders(script)
    assert not found.complete and "any number of times" in found.reason
    assert found.cost.work < Limits().work / 4


def test_a_wrong_order_fails_beside_a_silent_loop_that_never_ends():
    script = """(function f() { requestAnimationFrame(f); })();
        setTimeout(() => console.log("a")); setTimeout(() => console.log("b"));"""
    assert spec_model.check(script, ["b", "a"], prefix=True).verdict == "fail"


def test_racing_tasks_that_only_print_are_not_tried_where_they_would_be_wrong():
    script = "for (let i = 0; i < 300; i++) $loop.queueTask(i % 3, () => console.log(i));"
    log = [*map(str, range(296)), "299", "297", "298", "296"]
    judgement = spec_model.check(script, log, limits=FEW)
    assert (judgement.verdict, judgement.line) == ("fail", 297)
    assert sorted(judgement.expected) == ["296", "297", "298"]


def test_a_time_that_only_another_schedule_permits_passes():
    """If the response comes first, the two timers overlap, and under 200 ms may have passed."""
    script = """const start = Date.now(), sleep = () => new Promise((r) => setTimeout(r, 100));
        Promise.all([sleep(), fetch("/").then(sleep)])
          .then(() => console.log(Date.now() - start));"""
    subject = Program(QUIET + script, network="fixed")
    assert spec_model.check(subject, ["105"]).verdict == "pass"
    assert spec_model.check(subject, ["5"], limits=FEW).verdict != "pass"


@pytest.mark.parametrize(
    "state",
    [
        "const o = new Uint8Array(1);",
        "const o = new (class extends Uint8Array {})(1);",
        "const target = [0], o = new Proxy(target, {});",
        "const o = [0]; with (o) {}",
        "const o = eval('[0]');",
    ],
)
def test_what_cannot_be_tracked_is_left_to_the_plain_search(state):
    script = f"{state} fetch('/').then(() => o[0]++); fetch('/').then(() => console.log(o[0]));"
    assert compare(Program(script, network="fixed"), 0).startswith("left to the plain search")
    found = spec_model.orders(Program(script + "fetch('/');" * 3, network="fixed"))
    assert (sorted(found.orders), found.complete) == ([["0"], ["1"]], True)
