"""Each field of an answer, and each argument of a question."""

import math
from types import SimpleNamespace

import pytest

from conformance.departures import CATALOGUE
from spec_model import (
    Limits,
    Orders,
    Program,
    agreement,
    before,
    check,
    guarantees,
    orders,
    profile,
)
from spec_model.answers import Profile, Uncaught
from spec_model.errors import BadProgram
from spec_model.oracle import fidelity, judging, questions
from spec_model.oracle.question import Restart

LOG = "const log = console.log, task = (queue, line) => $loop.queueTask(queue, () => log(line));"
TIMERS = LOG + "setTimeout(log, 50, 'b'); setTimeout(log, 1, 'a');"
CLOSE = TIMERS.replace("50", "2")
RACE = LOG + "task(1, 'a'); task(2, 'b');"


def queues(lines):
    return LOG + f"for (const line of '{lines}') task(line, line);"


def words(judgement):
    return judgement.reason.partition(" Rule: ")[0]


def test_a_pass_has_its_schedule_and_errors():
    found = check(TIMERS + "task('q', 'c'); throw Error('no')", ["c", "a", "b"])
    assert found.reason == "The standard permits this order."
    assert found.schedule == ["run the script", "queued callback (q)", "1 ms timer", "50 ms timer"]
    assert found.errors == [Uncaught("Error", "no", 1)]
    assert check(TIMERS, ["a", "b"], host="node").reason == "Node can print this order."


@pytest.mark.parametrize(("host", "rule"), [("html", "timer-delay"), ("node", "node-timer-delay")])
def test_a_late_log_has_its_schedule_and_the_nearest_punctual_log(host, rule):
    found = check(TIMERS, ["b", "a"], 0, host=host)
    assert (found.verdict, found.rule.name, found.nearest) == ("late", rule, ["a", "b"])
    assert (found.line, found.expected) == (1, ["a"])
    assert "50 ms" in found.schedule[host == "html"]
    assert words(found) == (
        'Line 1 is "b", but only "a" can stand there. '
        "Only a timer that fires well after it is due gives this order."
    )


def test_a_failure_is_as_near_as_any_slack_comes():
    found = check(TIMERS + "throw 1", ["b", "x"], 0)
    assert (found.verdict, found.line, found.nearest) == ("fail", 2, ["b", "a"])
    assert (found.schedule, len(found.errors), found.limit) == ([], 1, None)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (
            "abb",
            "the log should have ended. The program has printed that line as often as it does.",
        ),
        ("aab", 'only "b" can stand there. The program has printed that line as often as it does.'),
        ("ax", "there. The program never prints that text after the lines before it."),
        ("axb", "there. After the lines before it, the program does not print that line."),
    ],
)
def test_the_words_for_a_line_too_many(lines, reason):
    assert words(check(LOG + "log('a'); log('b')", [*lines])).endswith(reason)


def test_a_wrong_value_that_is_like_an_earlier_line():
    assert check(LOG + "log('a'); log('a')", ["a", "x"]).rule.name == "wrong-value"


@pytest.mark.parametrize("typed", [False, True])
def test_only_a_typed_log_may_have_been_cut_short(typed):
    assert ("use --prefix" in check(RACE, ["a"], typed=typed).reason) == typed


@pytest.mark.parametrize(
    ("lines", "more"),
    [("abcde", ""), ("abcdef", " or one of 1 more"), ("abcdefg", " or one of 2 more")],
)
def test_five_lines_that_could_stand_there_are_named(lines, more):
    found = check(queues(lines), ["x"])
    assert sorted(found.expected) == [*lines]
    named = " or ".join(f'"{line}"' for line in found.expected[:5])
    assert found.reason.startswith(f'Line 1 is "x", but only {named}{more} can stand there.')


def test_only_what_could_stand_on_the_wrong_line_is_expected():
    found = check(queues("abc"), ["b", "x"])
    assert (sorted(found.expected), found.nearest[0]) == (["a", "c"], "b")
    script = LOG + "task(1, 'a'); $loop.queueTask(2, () => (log('b'), log('c'))); task(3, 'd')"
    assert check(script, ["b", "x"]).expected == ["c"]


def test_of_two_equally_near_logs_the_first_is_shown():
    assert check(RACE, ["x"]).nearest == ["a", "b"]


def test_a_long_nearest_log_is_whole_unless_it_never_ends():
    assert len(check(LOG + "for (let i = 0; i < 30; i++) log(i)", ["x"]).nearest) == 30
    assert len(check(LOG + "for (;;) log(1)", ["x"], limits=Limits(log_length=50)).nearest) == 11


def test_what_the_model_lacks_after_a_wrong_line_does_not_matter():
    script = LOG + "let late; $loop.queueTask(1, () => log((late = 'a')));"
    script += "$loop.queueTask(2, () => late || (log('b'), log('c'), localStorage.clear()))"
    found = check(script, ["b", "x"])
    assert (found.verdict, found.nearest[0]) == ("fail", "b")
    assert check(script + ";Math.random()", ["b", "x"]).verdict == "fail"
    assert check(script.replace("localStorage", "process"), ["b", "x"]).verdict == "unsupported"


RANDOM = "Math.random() < 0.5 && log('heads');"


def test_doubt_names_the_furthest_line():
    found = check(RACE + RANDOM.replace("log('heads')", "0"), ["b", "x"])
    assert found.reason == (
        "The log differs from the model's at line 2, but the cause may be "
        "a random number, on line 1, which no standard fixes."
    )


def test_doubt_in_one_schedule_is_not_forgotten_in_the_next():
    script = LOG + f"let late; $loop.queueTask(1, () => {{ if (!late) {RANDOM} }});"
    script += "$loop.queueTask(2, () => { late = true; });"
    assert check(script, ["x"]).verdict == "undecided"


def test_doubt_that_only_a_late_timer_raises():
    script = LOG + f"let late; setTimeout(() => {{ if (!late) {RANDOM} }}, 50);"
    found = check(script + "setTimeout(() => (late = true), 1)", ["x"], 0)
    assert found.reason == (
        "The log is wrong unless a timer fires well after it is due. "
        'Line 1 is "x", but the log should have ended. Whether that would give it is not known. '
        "It depends on a random number, on line 1, which no standard fixes."
    )


def test_the_limit_that_hid_whether_a_log_is_late_is_named():
    script = LOG + "for (let i = 5; i; i--) setTimeout(() => i == 5 && log(i), i * 100)"
    assert check(script, [], 0, limits=Limits(schedules=8)).limit == "schedules"


def test_a_search_in_doubt_is_short(monkeypatch):
    monkeypatch.setattr(judging, "_RUNS_IN_DOUBT", 3)
    script = LOG + "for (const n of 'abcd') $loop.queueTask(n, () => {}); Math.random() < 0.5 && 0"
    found = check(script, ["x"])
    assert (found.verdict, found.cost.schedules) == ("undecided", 1 + 4)


def test_a_proxy_that_is_found_out_is_named():
    script = LOG + "const box = Object, n = Math.random(); log(box(n) === n);"
    assert orders(script).reason == fidelity.UNFAITHFUL
    assert check(script + "log(n)", ["false", "0.5"]).reason == fidelity.UNFAITHFUL


def test_only_what_comes_up_to_the_wrong_line_has_to_be_faithful():
    script = LOG + "const box = Object, n = Math.random(); log('a'); log(box(n) === n);"
    assert check(script, ["x"]).verdict == "fail"


@pytest.mark.parametrize("slack", [None, 0, 60])
def test_faithfulness_is_tested_on_the_schedule_that_got_furthest(slack):
    script = TIMERS.replace("50", "5") + "const n = Math.random(); console.error('e');"
    found = check(script, ["b", "x"], slack)
    assert (found.verdict, found.line) == ("fail", 2)


def test_a_proxy_that_is_found_out_may_hide_a_last_line():
    script = LOG + "const box = Object, n = Math.random(); log('a'); box(n) === n || log('b');"
    assert orders(script).reason == fidelity.UNFAITHFUL


FOUND_OUT = LOG + "const box = Object, n = Math.random(), proxy = box(n) === n;"


@pytest.mark.parametrize(
    "use",
    [
        "proxy && console.error('e')",
        "log(proxy ? 'a' : 'a ')",
        "proxy || log('Uncaught x')",
        "proxy || log('Uncaught x'); log('a')",
        "proxy || log('(node:1) x')",
        "log(proxy); n < 0.5 && 0",
    ],
)
def test_any_difference_shows_that_a_proxy_was_found_out(use):
    assert orders(FOUND_OUT + use).reason == fidelity.UNFAITHFUL


def test_a_proxy_that_is_found_out_may_give_other_tasks():
    script = FOUND_OUT + "setTimeout(log, 0, 't'); proxy && task(1, 'a')"
    assert check(script, ["a", "x"]).reason == fidelity.UNFAITHFUL


@pytest.mark.parametrize("work", ["", "'a'.repeat(2e6).toUpperCase();"])
def test_faithfulness_is_tested_with_as_much_slack_as_the_schedule_needs(work):
    script = f"{LOG} Math.random(); setTimeout(log, 40, 'b'); {work} setTimeout(log, 0, 'a')"
    assert check(script, ["b", "x"]).line == 2


def test_an_open_answer_from_the_network_has_no_plain_run_to_be_faithful_to():
    script = LOG + "fetch('/').then((r) => r.json()).then((user) => log(user.name))"
    assert "network answers" in orders(script).reason
    assert profile(script).usual == ["<response>"]
    assert check(script, ["Ada"]).verdict == "pass"


@pytest.mark.parametrize(
    ("script", "mode"), [("setTimeout(Object)", "plain"), ("[setTimeout(Object)]", "tracked")]
)
def test_an_id_that_is_dropped_needs_no_tracking(script, mode):
    search = questions.new_search(script, None, Limits())
    search.track_open_values()
    questions.ask(search, search.usual)
    assert search.mode == mode


def test_a_log_of_racing_tasks_is_followed_beside_a_timer():
    script = queues("abcd") + "setTimeout(log, 0, 't')"
    assert check(script, [*"dcbat"]).cost.schedules == 1


ONLY_IF_FIRST = (
    LOG + "let late; $loop.queueTask(1, () => { if (!late) { %s } });"
    "$loop.queueTask(2, () => (late = true));"
)


def test_slack_that_matters_in_one_schedule_is_not_forgotten_in_the_next():
    script = ONLY_IF_FIRST % "setTimeout(log, 20, 'b'); WORK; setTimeout(log, 0, 'a');"
    quick = script.replace("WORK", "log('s')").replace("(late = true)", "log((late = 'x'))")
    assert check(quick, [*"sxba"], 0).verdict == "late"
    overrides = CATALOGUE["no-error-event"].overrides  # So that no further run counts the work.
    found = orders(script.replace("WORK", "for (let i = 0; i < 1e9; i++)"), overrides=overrides)
    assert found.reason == "Its work may take long enough for a timer to fall due."


def test_slack_mattered_to_an_attempt_if_it_did_to_any_run():
    attempt = judging.Attempt()
    for mattered in (True, False):
        attempt.add(
            SimpleNamespace(
                leaves_workers_untried=False, slack_mattered=mattered, fixed_slack=0, mismatch=None
            )
        )
    assert attempt.slack_mattered


def test_a_value_that_may_be_anything_is_tracked_at_once():
    with pytest.raises(Restart):
        questions.new_search("", None, Limits()).note_open_value("anything")


def test_long_work_does_not_matter_if_every_order_is_listed_anyway():
    script = LOG + "setTimeout(log, 20, 'a'); for (let i = 0; i < 1e9; i++);"
    assert orders(Program(script + "fetch('/')", network="fixed")).complete
    assert orders(script + "setTimeout(log, 0, 'b')", math.inf).complete
    assert "random" in orders(script + "setTimeout(log, 0, 'b');" + RANDOM).reason


def test_work_in_built_ins_is_counted_only_for_the_model_as_written():
    script = LOG + "setTimeout(log, 20, 'b'); 'a'.repeat(12e6).toLowerCase(); setTimeout(log)"
    assert not orders(script).complete
    assert orders(script, overrides=CATALOGUE["no-error-event"].overrides).complete


def test_the_cost_counts_the_runs_of_the_search():
    one, six = orders(queues("a")).cost, orders(queues("abc")).cost
    assert (one.schedules, six.schedules) == (1, 6)
    assert 0 < 3 * one.work < six.work
    assert orders(queues("a"), limits=Limits(work=0)).cost.work > 0
    assert check(queues("a"), ["a"]).cost.schedules == 0
    assert orders(queues("abc") + "Math.random()").cost.schedules == 6


def test_a_limit_on_schedules_allows_just_so_many():
    assert orders(queues("abc"), limits=Limits(schedules=6)).complete
    found = orders(queues("abc"), limits=Limits(schedules=5))
    assert (len(found.orders), found.complete, found.endless) == (5, False, False)
    assert found.reason.startswith("Too many schedules to try them all (the limit is 5;")


def test_a_limit_on_orders_allows_just_so_many():
    assert orders(queues("abc"), limit=2).reason == "There are more than 2 orders."


@pytest.mark.parametrize("host", ["html", "node"])
def test_a_limit_on_tasks_allows_just_so_many(host):
    script = LOG + "for (const n of 'abc') setTimeout(log, 1, n);"
    tasks = 4  # With the script, or with the exit event.
    assert orders(script, host=host, limits=Limits(tasks=tasks)).complete
    found = check(script, [*"abc"], host=host, limits=Limits(tasks=tasks - 1))
    assert found.reason.startswith("Too many tasks: the program may never end (")
    assert found.limit == "tasks"


def test_a_flood_of_tasks_is_stopped_before_they_run():
    script = LOG + "for (let i = 0; i < 9; i++) task(1, i); log('queued')"
    assert orders(script, limits=Limits(tasks=10)).complete
    found = orders(script, limits=Limits(tasks=9))
    assert found.orders == [] and found.reason.startswith(
        "Too many tasks: the program may never end ("
    )


def test_a_limit_on_work():
    found = check(queues("abc"), ["x"], limits=Limits(work=1))
    assert found.reason.startswith("Too much work to try every schedule (")
    assert (found.verdict, found.limit) == ("undecided", "work")


def test_a_limit_on_the_log():
    assert check(RACE, ["a", "b"], limits=Limits(log_length=2)).verdict == "pass"
    found = check(RACE, ["a", "b", "c"], limits=Limits(log_length=2))
    assert (found.limit, found.reason[:21]) == ("log_length", "The log is too long (")


def test_no_answer_has_a_verdict_and_a_reason():
    script = "localStorage.clear()"
    reason = check(script, []).reason
    assert "localStorage" in reason and check(script, []).limit is None
    assert orders(script) == Orders([], False, "unsupported", reason)
    assert profile(script) == Profile([], frozenset(), 0, "unsupported", reason)
    assert check(RANDOM.replace("log", "console.log"), ["x"]).limit is None


@pytest.mark.parametrize(
    ("script", "host", "reason"),
    [
        ("process", "html", "process, which is Node's and not the web's: try --host node."),
        ("require", "html", "require, which is Node's and not the web's: try --host node."),
        ("document", "node", "document, which is a browser's and not Node's: try --host html."),
    ],
)
def test_the_other_hosts_program(script, host, reason):
    assert orders(script, host=host).reason == f"The program uses {reason}"


def test_an_error_that_only_names_a_global_is_the_programs_own():
    for script in ("throw new TypeError('process')", "nowhere"):
        assert orders(script).complete
    script = "setTimeout(() => { throw ReferenceError('navigator'); }); setTimeout(() => process)"
    assert "uses process" in orders(script).reason


def test_the_errors_of_all_orders_are_listed_once():
    script = "let n = 0; for (const s of 'ab') $loop.queueTask(s, () => {"
    script += "console.log(s); if (!n++) throw Error(s); }); throw Error('c')"
    assert [error.message for error in orders(script).errors] == ["c", "a", "b"]


def test_module_syntax_is_an_error_in_a_window():
    with pytest.raises(BadProgram):
        orders("import fs from 'fs'")


ASKERS = {
    "orders": lambda script, *slack, **more: orders(script, *slack, **more).orders != [["a", "b"]],
    "check": lambda script, *slack, **more: (
        check(script, "b a".split(), *slack, **more).verdict == "pass"
    ),
    "before": lambda script, *slack, **more: (
        before(script, "a", "b", *slack, **more).answer != "always"
    ),
    "agreement": lambda script, *slack, **more: (
        agreement(script, ["b", "a"], *slack, **more).lines > 0
    ),
    "guarantees": lambda script, *slack, **more: (
        not guarantees(script, Orders([["a", "b"]], False), *slack, **more).always
    ),
}


@pytest.mark.parametrize("question", ASKERS)
def test_each_question_takes_a_slack_and_overrides(question, monkeypatch):
    monkeypatch.setattr("spec_model.oracle.precedence._RANDOM_RUNS", 0)
    may_b_be_first = ASKERS[question]
    assert may_b_be_first(CLOSE, 1) and not may_b_be_first(CLOSE, 0)
    assert may_b_be_first(CLOSE) == (question in ("check", "agreement"))
    assert may_b_be_first(CLOSE, 0, overrides=CATALOGUE["timers-ignore-their-delay"].overrides)
    for slack in (-0.5, math.nan):
        with pytest.raises(
            ValueError, match=f"^slack must be 0 or more milliseconds, not {slack}$"
        ):
            may_b_be_first(CLOSE, slack)


def test_bad_arguments():
    with pytest.raises(ValueError, match=r"""^host must be "html" or "node", not 'deno'$"""):
        orders("", host="deno")
    for log in ("a", [1]):
        with pytest.raises(TypeError, match=r"^log must be a list of strings, one for each line$"):
            check("", log)


def test_a_log_is_exact_and_whole_and_lacks_errors_unless_it_is_said_otherwise():
    script = "console.log('a'); console.error('e'); console.log('b')"
    assert check(script, ["a", "b"]).verdict == "pass"
    assert check(script, ["a", "b"], captured=True).verdict == "fail"
    assert {check(script, log).verdict for log in (["a ", "b"], ["a"])} == {"fail"}


@pytest.mark.parametrize(
    ("log", "lines"),
    [("a b c", math.inf), ("c a b", math.inf), ("c b x", 2), ("b x", 1), ("x", 0), ("\ta", 0)],
)
def test_agreement_counts_the_lines_that_some_schedule_prints(log, lines):
    assert agreement(queues("abc"), log.split(" ")).lines == lines


def test_agreement_that_gives_out_is_a_lower_bound():
    assert agreement(queues("abc"), [*"abx"], limits=Limits(schedules=2)).lines == 2
    assert agreement(queues("abc"), [*"cba"], limits=Limits(schedules=1)).lines == 0
    assert agreement(LOG + "log('a'); for (;;);", ["x"], limits=Limits(seconds=60)).lines == 0


def test_a_profile():
    script = "clearTimeout(setTimeout(() => {}, 70)); queueMicrotask(() => console.log('a'))"
    parts = frozenset({"setTimeout", "clearTimeout"})
    assert profile(script) == Profile(["a"], {"timers", "queueMicrotask"}, 70, timers=parts)
    assert profile(Program("", host="node")).features == {"node"}
    assert profile("", host="node").features == {"node"}


@pytest.mark.parametrize(
    ("script", "host", "horizon"),
    [
        ("", "html", 0),
        ("setTimeout(() => setTimeout(() => {}, 20), 30)", "html", 50),
        ("fetch('/').then(() => setTimeout(() => {}, 20))", "html", 25),
        ("fetch('/')", "html", 5),
        ("requestAnimationFrame(() => requestAnimationFrame(() => {}))", "html", 2000 / 60),
        ("setTimeout(() => requestAnimationFrame(() => {}), 40)", "html", 50),
        ("for (const end = Date.now() + 9; Date.now() < end; );", "html", 9),
        ("for (const end = Date.now() + 9; Date.now() < end; );", "node", 9),
        ("setTimeout(() => setTimeout(() => {}, 20), 30)", "node", 50),
    ],
)
def test_the_horizon_is_when_the_usual_schedule_is_over(script, host, horizon):
    assert profile(Program(script, host=host, network="fixed")).horizon == pytest.approx(horizon)


def test_calls_that_nest_too_deeply_in_the_model_are_no_crash(monkeypatch):
    def judge(*arguments):
        raise RecursionError

    monkeypatch.setattr(questions, "judge", judge)
    assert check("", []).reason == "The model's own calls nest too deeply."


def test_a_program_may_print_the_first_line_of_the_hosts_report():
    said = "Uncaught Error: x"
    script = "setTimeout(() => { throw Error('x'); });"
    script += f"setTimeout(() => {{ console.log('{said}'); console.log('b'); }})"
    assert check(script, [said, "    at f (a.js:1:1)", said, "b"]).verdict == "pass"


def test_one_listener_that_hears_two_exceptions_is_not_one_piece_of_code():
    script = "process.on('uncaughtException', (e) => console.log(e));"
    script += "for (const e of 'ab') queueMicrotask(() => { throw e; })"
    assert check(script, ["b", "a"], host="node").rule.name == "node-exceptions"


def test_a_program_that_needs_a_real_response_is_listed_as_far_as_it_is_known():
    script = "fetch('/').then((r) => r.json()).then((d) => d.a.b && console.log('y'))"
    found = orders(script)
    assert found.orders == [["y"]] and "what the network answers" in found.reason


def test_a_witness_gives_its_log_again_in_one_run():
    script, log, one_run = queues("abcde"), [*"ecadb"], Limits(schedules=1)
    witness = agreement(script, log).witness
    assert agreement(script, log, limits=one_run).lines == 0
    assert agreement(script, log, limits=one_run, following=witness).lines == math.inf
    assert agreement(script, [*"ecabd"], following=witness)[:2] == (3, None)
