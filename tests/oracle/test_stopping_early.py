"""When a search stops short, with every budget scaled down so that it does so soon."""

import math

import pytest

from spec_model import Limits, Program, check, orders, profile
from spec_model.errors import LimitReached
from spec_model.oracle import endless, listing, run, search

# Fuel is counted in portions, so a short loop must burn some for its turns to be told apart.
BURN = "const six = (f) => () => (f(), f(), f(), f(), f(), f()), burn = six(six(six(() => {})));"
LOG = BURN + "const log = console.log; log('a');"
SMALL = Limits(tasks=400, microtasks=400, fuel=400_000, log_length=400)
ENDLESS = "The program seems never to end, and was stopped short of the limit. To run it further, "
PREFIX = "The log is right as far as it goes: with --prefix it may stop early."


@pytest.fixture(autouse=True)
def a_short_look(monkeypatch):
    look = {"tasks": 84, "microtasks": 84, "fuel": 40_000, "log_length": 200}
    monkeypatch.setattr(endless, "_LOOK", look)
    endless.first_look.cache_clear()
    yield
    endless.first_look.cache_clear()


def test_a_first_look_grows_with_its_size_up_to_the_limits():
    assert endless.first_look(SMALL) == Limits(tasks=84, microtasks=84, fuel=40_000, log_length=200)
    assert endless.first_look(SMALL, 3) == Limits(
        tasks=252, microtasks=252, fuel=120_000, log_length=400
    )


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        ("let n = 0; setInterval(() => (burn(), n++ % 2 ? 1 : 2), 5)", "tasks"),
        (
            "let n = 0; (function f() { burn(); n++ % 2 ? 1 : 2; queueMicrotask(f); })()",
            "microtasks",
        ),
        ("if (log) setInterval(burn, 5); setTimeout(() => {}, 20)", "tasks"),
        ("while (true) {}", "fuel"),
    ],
)
def test_what_heads_for_nothing_is_endless(script, limit):
    reason = f"{ENDLESS}raise it with --max-{limit}."
    found = orders(LOG + script, limits=SMALL)
    assert (found.orders, found.endless, found.reason) == ([["a"]], True, reason)
    found = check(LOG + script, ["a"], limits=SMALL)
    assert (found.reason, found.limit) == (f"{reason} {PREFIX}", limit)
    found = profile(LOG + script, limits=SMALL)
    assert (found.usual, found.verdict, found.reason) == ([], "undecided", reason)
    assert (found.limit, "timers" in found.features) == (limit, limit == "tasks")


LONG = [
    "let n = 120; (function f() { burn(); n-- ? queueMicrotask(f) : log('end') })()",
    "let n = 120; (function f() { burn(); n-- ? setTimeout(f, 5) : log('end') })()",
    "const id = setInterval(() => {}, 5); setTimeout(() => (clearInterval(id), log('end')), 602)",
    "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(22); log('end')",
    "Array.from({ length: 90000 }, () => 0); log('end')",
]


@pytest.mark.parametrize("script", LONG)
def test_what_heads_for_an_end_is_run_to_it(script):
    seen = []
    found = orders(LOG + script, limits=SMALL, on_slow=seen.append)
    assert (found.orders, found.complete, seen) == ([["a", "end"]], True, [["a"]])
    assert profile(LOG + script, limits=SMALL).usual == ["a", "end"]
    assert check(LOG + script, ["a", "end"], limits=SMALL).verdict == "pass"


def test_a_first_look_that_agrees_with_the_log_is_no_pass():
    assert check(LOG + LONG[0], ["a", "x"], limits=SMALL).verdict == "fail"


def test_a_long_program_that_is_out_of_time_shows_its_beginning(monkeypatch):
    def whole(*arguments):
        raise LimitReached("Out of time", "seconds")

    monkeypatch.setattr(listing, "_whole", whole)
    assert orders(LOG + LONG[0], limits=SMALL).orders == [["a"]]


def test_a_long_program_without_a_listener_or_without_first_lines():
    assert orders(LOG + LONG[0], limits=SMALL).complete
    silent = LOG.replace("log('a');", "") + LONG[0]
    assert orders(silent, limits=SMALL, on_slow=pytest.fail).complete
    assert orders(silent, limits=Limits(microtasks=100)).verdict == "undecided"


def test_whoever_raises_a_limit_gets_the_whole_run():
    limits = Limits(tasks=200, microtasks=Limits().microtasks + 1)
    found = orders(LOG + "setInterval(() => {}, 5)", limits=limits)
    assert found.reason.startswith("Too many tasks") and found.endless


def test_a_wrong_line_does_not_wait_for_the_end():
    found = check(LOG + "log('b'); setInterval(() => log('c'), 5)", ["a", "x"], limits=SMALL)
    assert (found.verdict, found.line) == ("fail", 2)
    assert check(LOG + "while (true) {}", ["a", "b"], limits=SMALL).reason.endswith("--max-fuel.")


def test_a_log_that_stops_early_fails_only_if_the_program_ends():
    script = LOG + "log('b');"
    found = check(script + LONG[0], ["a"], limits=SMALL)
    assert (found.verdict, found.nearest) == ("fail", ["a", "b", "end"])
    for rest in ("setInterval(() => {}, 5)", LONG[0].replace("120", "999")):
        found = check(script + rest, ["a"], limits=SMALL)
        assert found.reason == f"The program may never end. {PREFIX}"


def test_only_an_endless_run_of_tasks_may_yet_print_the_rest_of_a_prefix():
    def judged(script, **options):
        return check(LOG + script, ["a", "b"], limits=SMALL, **options)

    ticks = "const at = Array(400).fill(burn); at[99] = () => log('b');"
    ticks += "let n = 0; setInterval(() => at[n++](), 5)"
    assert judged(ticks, prefix=True).verdict == "pass"
    assert judged(ticks).reason.startswith(ENDLESS)
    assert judged("while (true) {}", prefix=True).reason.startswith(ENDLESS)


def test_a_long_log_gets_a_longer_look():
    script = "setInterval(() => console.log('a\\nb\\nc\\nd\\ne'), 5)"
    found = check(script, [*"abcde" * 44, "x"])
    assert (found.verdict, found.line) == ("fail", 221)


def test_a_long_program_that_a_random_number_steers_is_not_run_out():
    script = LOG + "Math.random() < 0.5 && 0;"
    reason = "The program runs long, and depends on a random number, on line 1."
    assert orders(script + LONG[1], limits=SMALL).reason == reason
    assert orders(script + LONG[0], limits=SMALL).orders == [["a", "end"]]


def test_beginnings_are_short_and_none_is_part_of_another():
    assert orders(LOG + "setInterval(log, 5, 'b')").orders == [["a", *"b" * 19]]
    script = LOG + "onmessage = () => log('b'); postMessage(0); setTimeout(() => { for (;;); })"
    assert orders(script).orders == [["a", "b"]]


QUEUES = "for (const n of 'abcd') $loop.queueTask(n, () => console.log(n));"


def test_the_search_for_beginnings_is_short(monkeypatch):
    monkeypatch.setattr(listing, "_WORK_FOR_BEGINNINGS", 1)
    assert len(orders(QUEUES + "setInterval(console.log, 5, 'x')").orders) == 1


def test_after_plenty_of_orders_the_search_goes_on_for_a_moment(monkeypatch):
    assert orders(QUEUES, plenty=2).complete
    monkeypatch.setattr(listing, "_WORK_IN_DOUBT", 1)
    found = orders(QUEUES, plenty=2)
    assert (len(found.orders), found.reason) == (
        4,
        "The search stopped early, since there are so many.",
    )


def test_a_list_that_cannot_be_complete_is_short(monkeypatch):
    monkeypatch.setattr(listing, "_WORK_IN_DOUBT", 1)
    found = orders(QUEUES + "Math.random() < 0.5 && 0")
    assert len(found.orders) == 2 and found.reason.startswith("The program depends on a random")


def test_a_loop_whose_turns_show_has_no_last_order(monkeypatch):
    monkeypatch.setattr(listing, "_MANY_MORE_TURNS", 3)
    monkeypatch.setattr(listing, "_WORK_FOR_BEGINNINGS", 1)
    script = """let n = 0, over; $loop.queueTask('b', () => (over = true));
        (function f() { over || n > 9 ? console.log(n) : $loop.queueTask('a', () => f(n++)); })()"""
    found = orders(script)
    assert "any number of times" in found.reason and len(found.orders) == 6
    assert orders(script, limits=Limits(work=Limits().work + 1)).complete
    assert orders(QUEUES).complete


SILENT = "for (const n of 'abcde') $loop.queueTask(n, () => {}); console.log('a');"


@pytest.fixture
def soon_reduced(monkeypatch):
    monkeypatch.setattr(search, "_FEW_SCHEDULES", 6)


def test_the_reduced_search_takes_over_when_the_plain_one_repeats_itself(soon_reduced):
    assert orders(SILENT).cost.schedules == 6 + 1
    assert orders(QUEUES).cost.schedules == math.factorial(4)
    assert check(SILENT, ["a", "x"]).cost.schedules == 1 + 6 + 1
    assert not orders(SILENT, limits=Limits(schedules=12)).complete


def test_a_log_that_no_slack_gives_is_rejected_in_one_search(soon_reduced):
    assert check(SILENT + "setTimeout(Object, 50)", ["a", "x"], 0).cost.schedules == 1 + 6 + 1


def test_it_takes_over_sooner_from_costly_runs(monkeypatch):
    monkeypatch.setattr(search, "_LITTLE_WORK", 1)
    assert orders(SILENT).cost.schedules == 5 + 1


def test_the_plain_search_goes_on_where_the_reduced_one_cannot(soon_reduced):
    found = orders("for (const n of 'abcd') $loop.queueTask(n, () => eval('0'))")
    assert (found.complete, found.cost.schedules) == (True, math.factorial(4))


def test_a_log_with_the_hosts_reports_is_left_to_the_plain_search(soon_reduced):
    script = "for (const n of 'abcd') $loop.queueTask(n, () => {}); throw 1"
    assert check(script, ["Uncaught 1", "x"]).cost.schedules == 1 + math.factorial(4)


@pytest.mark.parametrize(("delay", "verdict"), [(0, "pass"), (50, "late")])
def test_a_log_that_only_the_reduced_search_reaches(soon_reduced, delay, verdict):
    script = f"""let seen = '';
        setTimeout(() => (seen += 'a'), {delay}); $loop.queueTask('x', () => (seen += 'b'));
        for (const n of 'abcde') $loop.queueTask(n, () => {{}});
        $loop.queueTask('y', () => (seen += 'c')); setTimeout(() => console.log(seen), 99);"""
    assert check(script, ["acb" if delay else "cba"], 0).verdict == verdict
    assert check(script, ["x"], 0).verdict == "fail"


def test_a_task_that_is_put_off_for_long_is_taken(monkeypatch):
    monkeypatch.setattr(run, "_LONGEST_PUT_OFF", 5)
    script = """let over; setTimeout(() => { console.log('a'); over = true; }, 1);
        (function f() { over || requestAnimationFrame(f); })()"""
    found = check(Program(script), ["x"], 0, limits=Limits(schedules=3, tasks=300))
    assert found.limit == "schedules"
