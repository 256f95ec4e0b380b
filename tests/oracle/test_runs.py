"""One run, and the order in which the plain search takes them."""

import gc
import math
from types import SimpleNamespace

import pytest

from spec_model import Limits, Program, check, orders, profile
from spec_model.errors import LimitReached, Untrackable
from spec_model.oracle import run as run_module
from spec_model.oracle import search as search_module
from spec_model.oracle.choices import NO, YES, Answer, AnyOf
from spec_model.oracle.logs.given import GivenLog, LogMatch
from spec_model.oracle.questions import ask, new_search
from spec_model.oracle.run import DIFFERS, MATCHES, MAY_MATCH, Diverged, Run

LOG = "const log = console.log, task = (queue, f) => $loop.queueTask(queue, f);"
SILENT = LOG + "for (const n of 'abcde') task(n, () => {});"


def printing(lines):
    return LOG + f"for (const line of '{lines}') task(line, () => log(line));"


def search_of(script, log=None, **limits):
    search = new_search(script, None, Limits(**limits))
    search.given = None if log is None else GivenLog(log, typed=False)
    search.wants_tracking = True
    return search


def listed(search, method, *arguments, **options):
    return ask(search, lambda: list(getattr(search, method)(*arguments, **options)))


def logs(runs):
    return ["".join(run.log) for run in runs]


def test_without_a_log_the_search_is_depth_first():
    runs = listed(search_of(printing("abc")), "plain_runs", 0)
    assert logs(runs) == ["abc", "acb", "bac", "bca", "cab", "cba"]
    assert [run.is_usual for run in runs] == [True, *[False] * 5]


def test_with_a_log_each_run_ends_at_its_wrong_line():
    runs = listed(search_of(printing("abc"), [*"bx"]), "plain_runs", 0)
    assert logs(runs) == ["a", "bc", "c", "ba"]


def test_what_is_known_to_differ_is_tried_last():
    search = search_of(printing("abc"), [*"cx"])
    listed(search, "plain_runs", 0)
    assert logs(listed(search, "plain_runs", 0)) == ["ca", "cb", "a", "b"]


def test_a_guided_run_takes_what_printed_the_next_line_before():
    found = check(printing("abcd") + "setTimeout(log, 0, 't')", [*"tdcba"])
    assert (found.verdict, found.cost.schedules) == ("pass", 1)


def test_an_option_is_starving_once_it_is_put_off_so_often_with_nothing_printed(monkeypatch):
    monkeypatch.setattr(run_module, "_LONGEST_PUT_OFF", 2)
    run, one, other = Run(search_of(""), 0), Answer(7), Answer(8)
    usuals = [one, one, other, other, other, other]
    assert [*map(run.is_starving, usuals)] == [*[False] * 5, True]
    run.print("a")
    assert not run.is_starving(other)


def test_a_question_is_a_choice_once():
    run = Run(search_of(""), 0, [NO.name])
    assert [run.either(question) for question in "abab"] == [False, True, False, True]
    assert run.taken == [NO, YES]
    with pytest.raises(Diverged):
        Run(search_of(""), 0, [7]).either("a")


def test_a_run_is_usual_until_it_answers_no():
    run, seen = Run(search_of(""), 0), []
    for answer in (YES, NO, YES):
        run.choose_exactly(answer)
        seen.append(run.is_usual)
    assert (seen, run.taken, run.path) == ([True, False, False], [YES, NO, YES], [-3, -4, -3])


def test_the_slack_of_a_real_clock_is_10_ms_and_one_more_for_20_000_turns():
    run = Run(search_of(""), None)
    run.realm = SimpleNamespace(fuel_spent=20_000, other_work=40_000)
    assert (run.slack(), run.slack_mattered) == (13, False)


def test_all_that_a_run_does_adds_to_its_work():
    run = Run(search_of(""), 0)
    run.realms = [realm := SimpleNamespace(fuel_spent=0, steps=0)]
    works = [run.work()]
    for part, name in [
        (realm, "fuel_spent"),
        (realm, "steps"),
        (run, "tasks"),
        (run, "microtasks"),
    ]:
        setattr(part, name, 100)
        works.append(run.work())
    for _ in range(2):
        run.count_steps(5)
        works.append(run.work())
    assert works == sorted(set(works)) and type(run.work()) is int


def test_a_run_of_many_tasks_and_a_search_look_at_the_clock():
    search = search_of("")
    ask(search, search.usual)
    search.budget.cancel()
    run = Run(search, 0)
    run.count_task()
    with pytest.raises(LimitReached, match="Out of time"):
        for _ in range(100):
            run.count_task()
    with pytest.raises(
        LimitReached, match=r"^Too many schedules to try them all in time .*-seconds"
    ):
        search.usual()


@pytest.mark.parametrize("is_on", [True, False])
@pytest.mark.parametrize("many", [3, 99])
def test_garbage_collection_is_left_as_it_was(monkeypatch, is_on, many):
    monkeypatch.setattr("spec_model.oracle.html.user_agent._MANY_ENTRIES", many)
    (gc.enable if is_on else gc.disable)()
    try:
        orders(printing("a") + "task('a', Object); task('a', Object)")
        assert gc.isenabled() == is_on
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("script", "host", "log"),
    [
        ("console.log('a')", "node", ["(node:1) Warning", "a"]),
        ("console.log('a'); throw 1", "html", ["a", "Uncaught 1"]),
        ("setTimeout(console.log, 0, 'a'); throw 1", "html", ["Uncaught 1", "a"]),
    ],
)
def test_a_log_may_have_the_hosts_reports(script, host, log):
    assert check(script, log, host=host).verdict == "pass"


def test_the_lines_of_one_entry_are_judged_one_by_one():
    script = "console.log('a\\nb\\nc')"
    assert check(script, [*"acb"]).rule.name == "run-to-completion"
    assert check(script, [*"abx"]).rule.name == "wrong-value"
    assert check(script + "; localStorage.clear()", ["a"], prefix=True).verdict == "pass"


def test_a_module_that_is_named_as_a_script_is_a_feature():
    assert "module-syntax" in profile("await 0", host="node").features


def test_what_was_left_out_is_put_in_once_the_program_listens():
    script = LOG + "let late; Promise.reject(); task(1, () => (late = true));"
    script += "task(2, () => late || (onunhandledrejection = () => log('heard')))"
    assert sorted(orders(script).orders) == [[], ["heard"]]


def test_a_wait_of_open_length_steers_only_where_a_timer_has_a_rival():
    script = LOG + "setTimeout(log, 500, 'a');\n"
    script += "const end = Math.ceil(Date.now() / 1000) * 1000; while (Date.now() < end);\n"
    assert orders(script).complete
    assert "on line 2" in orders(script + "setTimeout(log, 0, 'b')").reason


def test_little_work_does_not_outlast_a_long_timer():
    script = (
        LOG + "setTimeout(log, %d, 'a'); for (let i = 0; i < 2e7; i++); setTimeout(log, 0, 'b')"
    )
    assert [orders(script % delay).complete for delay in (20, 20_000)] == [False, True]


@pytest.fixture
def soon_reduced(monkeypatch):
    monkeypatch.setattr(search_module, "_FEW_SCHEDULES", 6)


def test_a_search_stays_with_the_way_that_has_served(soon_reduced):
    search = search_of(SILENT)
    search.work = 1_000_000  # That of earlier searches is not this one's.
    assert [len(listed(search, "all_runs", 0)) for _ in range(2)] == [6 + 1, 1]


def test_a_search_that_keeps_finding_new_orders_stays_plain(soon_reduced):
    assert not any(run.has_footprints for run in listed(search_of(printing("abcd")), "all_runs", 0))


def test_a_rejection_is_left_to_the_plain_search_where_the_reduced_one_cannot(soon_reduced):
    script = LOG + "for (const n of 'abcd') task(n, () => eval('0'))"
    assert check(script, ["x"], 0).verdict == "fail"


@pytest.mark.parametrize(
    ("slack", "timer", "mattered"),
    [
        (0, "setTimeout(Object, 1)", True),
        (0, "", False),
        (math.inf, "setTimeout(Object, 1)", False),
    ],
)
def test_a_reduced_run_says_that_slack_mattered_if_it_has_a_timer(slack, timer, mattered):
    (run,) = listed(search_of(LOG + timer), "reduced_runs", slack)
    assert run.slack_mattered == mattered


def test_a_reduced_run_keeps_its_hosts_word_that_slack_mattered():
    program = Program("clearTimeout(setTimeout(Object))", host="node")
    assert listed(search_of(program), "reduced_runs", 0)[0].slack_mattered


def test_a_choice_among_queues_is_as_likely_as_its_likeliest():
    search = search_of("", ["a"])
    search.first_lines = {1: "b", 2: "a"}
    run = Run(search, 0)
    promises = [run.promise_of(AnyOf([Answer(1), Answer(other)])) for other in (1, 2, 3)]
    assert promises == [DIFFERS, MATCHES, MAY_MATCH]


def test_a_log_that_a_reduced_run_gives_is_confirmed_by_a_plain_one():
    script = LOG + "setTimeout(log, 50, 'b'); setTimeout(log, 0, 'a')"
    *_, run = listed(search_of(script, [*"ba"]), "reduced_runs", 50)
    assert (run.has_footprints, run.mismatch, run.fixed_slack) == (False, None, 50)


def test_a_log_that_needs_more_slack_is_not_taken_for_one_that_is_found(soon_reduced):
    script = SILENT + "let v = ''; setTimeout(() => (v += 'b'), 5); setTimeout(() => (v += 'a'));"
    script += "setTimeout(() => log(v), 99)"
    assert [check(script, ["ba"], slack).verdict for slack in (0, 5)] == ["late", "pass"]


def test_with_a_log_the_reduced_search_has_only_a_share_of_the_work():
    script = LOG + "let v; for (const n of 'abcd') task(n, () => (v = n));"
    search = search_of(script)
    assert len(listed(search, "reduced_runs", 0)) == 24
    work = 2 * search.work
    assert len(listed(search_of(script, work=work), "reduced_runs", 0)) == 24
    search = search_of(script, ["x"])
    search.work = Limits().work // 2
    assert len(listed(search, "reduced_runs", 0)) == 24
    with pytest.raises(Untrackable, match=r"^so many schedules$"):
        listed(search_of(script, ["x"], work=work), "reduced_runs", 0)


@pytest.mark.parametrize(
    ("log", "printed", "verdict"),
    [
        (["[Violation] slow", "a"], "log('[Violation] slow'); log('a')", "pass"),
        (
            ["[Violation] slow", "[Violation] slow", "a"],
            "log('[Violation] slow'); log('a')",
            "pass",
        ),
        (["[Violation] a", "b", "[Violation] a"], "log('[Violation] a')", "fail"),
        (["[Violation] a", "[Violation] b"], "log('[Violation] b'); log('[Violation] b')", "fail"),
    ],
)
def test_a_line_may_look_like_a_report_of_the_hosts(log, printed, verdict):
    assert check(LOG + printed, log).verdict == verdict


def test_a_wrong_line_is_told_at_once_and_a_copy_of_the_match_stays_as_it_was():
    match = LogMatch(GivenLog(["a", "b"], typed=False), in_node=False)
    earlier = match.so_far()
    assert match.add("a", 0, has_errors=False) is None
    assert earlier.allows("a") and not match.allows("a")
    assert match.add("x", 1, has_errors=False).index == 1
