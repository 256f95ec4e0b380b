"""What `check` and `orders` answer, and when they decline to."""

import math

import pytest

import spec_model
from spec_model import BadProgram, Limits, Program, check, orders

log = "const log = console.log;"
TWO_TIMERS = log + "setTimeout(() => log('slow'), 100); setTimeout(() => log('quick'), 0);"


def test_a_rejection_gives_the_line_the_alternatives_and_the_rule():
    script = (
        log
        + "setTimeout(() => log('timer')); Promise.resolve().then(() => log('then')); log('sync')"
    )
    judgement = check(script, ["sync", "timer", "then"])
    assert judgement.verdict == "fail"
    assert (judgement.line, judgement.expected) == (2, ["then"])
    assert judgement.nearest == ["sync", "then", "timer"]
    assert judgement.rule.name == "microtasks-before-tasks"
    assert 'Line 2 is "timer", but only "then"' in judgement.reason
    assert judgement.reason.endswith("#perform-a-microtask-checkpoint")


@pytest.mark.parametrize(
    ("script", "wrong", "rule"),
    [
        ("queueMicrotask(() => log('m')); log('s')", "m s", "run-to-completion"),
        (
            "setTimeout(() => log('t')); queueMicrotask(() => log('m'))",
            "t m",
            "microtasks-before-tasks",
        ),
        (
            "queueMicrotask(() => log('a')); queueMicrotask(() => log('b'))",
            "b a",
            "microtask-order",
        ),
        ("setTimeout(() => log('a'), 5); setTimeout(() => log('b'), 5)", "b a", "timer-order"),
        ("for (const n of 'ab') $loop.queueTask('x', () => log(n))", "b a", "source-order"),
        ("setTimeout(() => log('a'))", "", "every-task-runs"),
        ("clearTimeout(setTimeout(() => log('a')))", "a", "no-extra-lines"),
        ("log('a'); log('b')", "a x b", "no-extra-lines"),
        ("let n = 1; log(n); log('b')", "2 b", "wrong-value"),
        (
            "$loop.setFullyActive('d', false); $loop.queueTask('x', () => log('a'), 'd');"
            "$loop.queueTask('y', () => { log('b'); $loop.setFullyActive('d', true); })",
            "a b",
            "first-runnable",
        ),
        (
            "addEventListener('message', () => { log('a'); queueMicrotask(() => log('m')); });"
            "addEventListener('message', () => log('b')); postMessage(0)",
            "a b m",
            "checkpoint-after-callback",
        ),
        (
            "for (const n of 'ab') new MutationObserver(() => {"
            "log(n); queueMicrotask(() => log('m' + n)); })"
            ".observe(document.body, { attributes: true }); document.body.id = 'x'",
            "a ma b mb",
            "checkpoint-flag",
        ),
    ],
)
def test_the_rule_that_is_named(script, wrong, rule):
    judgement = check(log + script, wrong.split())
    assert (judgement.verdict, judgement.rule.name) == ("fail", rule)


@pytest.mark.parametrize(
    ("slack", "verdict"),
    [(None, "late"), (0, "late"), (99, "late"), (100, "pass"), (math.inf, "pass")],
)
def test_padding_beyond_the_slack_is_late(slack, verdict):
    assert check(TWO_TIMERS, ["slow", "quick"], slack).verdict == verdict


@pytest.mark.parametrize(
    ("chain", "delay"),
    [
        ("const go = (n) => (n ? setTimeout(go, 5, n - 1) : log('chain')); go(100);", 515),
        (
            "(async () => { for (let i = 50; i--; )"
            "await new Promise((r) => setTimeout(r)); log('chain'); })();",
            120,
        ),
    ],
)
def test_delay_adds_up_on_a_real_clock(chain, delay):
    script = f"{log} setTimeout(() => log('timer'), {delay}); {chain}"
    assert check(script, ["timer", "chain"]).verdict == "pass"
    assert check(script, ["timer", "chain"], 0).verdict == "late"


def test_a_busy_wait_ends_and_its_order_is_still_judged():
    script = (
        log
        + """
        setTimeout(() => log('timer'));
        const start = new Date().getSeconds();
        while (new Date().getSeconds() - start < 5) {}
        log('done');"""
    )
    assert orders(script).orders == [["done", "timer"]]
    assert check(script, ["timer", "done"]).verdict == "fail"
    assert "clock-creep" in spec_model.profile(script).features


def test_polling_for_a_timer_ends():
    script = (
        log
        + """
        let done = false;
        setTimeout(() => (done = true), 20);
        onmessage = () => (done ? log('done') : postMessage(0));
        postMessage(0);"""
    )
    assert check(script, ["done"]).verdict == "pass"


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("try { localStorage.clear() } catch {}", "localStorage"),
        ("const top = 1", "top"),
        ("let { left, top } = { left: 1, top: 2 }", "named top"),
        ("const [, { a: window = 1 }] = [0, {}]", "named window"),
        ("class location {}", "named location"),
        ("async function* document() {}", "named document"),
        ("setImmediate(() => {})", "--host node"),
        ("document.body.getBoundingClientRect()", "getBoundingClientRect"),
        ("document.body.innerHTML = '<iframe>'", "<iframe>"),
        ("'styleSheets' in document", "styleSheets"),
        ("document.write('x')", "write"),
        ("document.querySelector('a:hover')", "a:hover"),
        ("addEventListener('message', (e) => e.userActivation); postMessage(0)", "userActivation"),
    ],
)
def test_what_the_model_lacks_is_named(script, named):
    for answer in (check(script, []), orders(script)):
        assert answer.verdict == "unsupported"
        assert named in answer.reason


def test_an_unsupported_feature_on_another_schedule_is_no_failure():
    script = (
        log
        + """
        let first;
        setTimeout(() => (first ??= 'timer'));
        $loop.queueTask('x', () => log(first ? 'plain' : new SharedWorker('a')));"""
    )
    assert check(script, ["plain"]).verdict == "pass"
    assert check(script, ["function"]).verdict == "unsupported"


def test_a_property_of_the_scripts_own_is_not_refused():
    script = log + "const e = document.createElement('p'); log(e.mine); e.mine = 1; log(e.mine)"
    assert orders(script).orders == [["undefined", "1"]]


@pytest.mark.parametrize(
    ("script", "limits", "flag"),
    [
        ("setInterval(() => {}, 5)", Limits(tasks=500), "--max-tasks"),
        ("for (;;) setTimeout(() => {})", Limits(tasks=500), "--max-tasks"),
        ("(function f() { queueMicrotask(f) })()", Limits(microtasks=500), "--max-microtasks"),
        ("for (let i = 0; i < 9; i++) $loop.queueTask(i, Date)", Limits(work=9000), "--max-work"),
        ("for (;;) try { for (;;); } catch {}", Limits(fuel=10_000), "--max-fuel"),
        (
            "for (let i = 0; i < 9; i++) $loop.queueTask(i, () => {})",
            Limits(schedules=50),
            "--max-schedules",
        ),
    ],
)
def test_past_a_limit_the_flag_that_raises_it_is_named(script, limits, flag):
    judgement = check(script, ["never"], limits=limits)
    assert judgement.verdict == "undecided"
    assert flag in judgement.reason


def test_orders_stops_at_its_limit_and_says_so():
    script = log + "for (const n of 'abc') $loop.queueTask(n, () => log(n))"
    assert (len(orders(script, limit=6).orders), orders(script, limit=6).complete) == (6, True)
    assert (len(orders(script, limit=5).orders), orders(script, limit=5).complete) == (5, False)
    assert orders(script).orders[0] == ["a", "b", "c"]


def test_a_permitted_log_of_many_racing_tasks_takes_two_runs():
    script = log + "for (let i = 0; i < 300; i++) $loop.queueTask(i % 3, () => log(i))"
    lines = [str(i) for source in (2, 0, 1) for i in range(source, 300, 3)]
    assert check(script, lines, limits=Limits(schedules=2)).verdict == "pass"


def test_messages_that_nobody_hears_do_not_multiply_the_schedules():
    script = log + "for (let i = 0; i < 10; i++) { postMessage(i); setTimeout(() => log(i)); }"
    lines = [str(i) for i in range(9)]
    assert check(script, lines, limits=Limits(schedules=200)).verdict == "fail"


def test_a_log_that_may_be_late_or_a_failure_is_undecided_and_its_wrong_line_is_named():
    script = log + "for (let i = 9; i; i--) setTimeout(() => i == 5 && log(i), i * 100)"
    judgement = check(script, [], limits=Limits(schedules=20))
    assert judgement.verdict == "undecided"
    assert 'line 1, which should be "5"' in judgement.reason


def test_an_entry_with_line_breaks_is_the_lines_that_it_shows():
    for lines in (["a\nb"], ["a", "b"]):
        assert check(log + "log('a\\nb')", lines).verdict == "pass"


def test_a_typed_log_may_be_spaced_oddly():
    script = log + "log('a b'); log('c')"
    assert check(script, ["", "a\xa0b  ", "", " c", ""], typed=True).verdict == "pass"
    assert check(script, ["a\xa0b", "c"]).verdict == "fail"
    with_blank = log + "log('a'); log(''); log('b')"
    assert check(with_blank, ["a", "", "b", ""], typed=True).verdict == "pass"
    assert check(with_blank, ["", "a", "b"], typed=True).verdict == "fail"


def test_faults_of_the_program_are_exceptions():
    with pytest.raises(BadProgram, match="line 2"):
        orders("1;\nlet = = 2")
    with pytest.raises(BadProgram, match="#nowhere"):
        orders(Program("", clicks=("#nowhere",)))
    with pytest.raises(TypeError):
        check("", "one string")


@pytest.mark.parametrize("html", ["<div>", "<textarea>", "<!--", "<b", "<script></script>"])
def test_markup_that_would_hold_the_script_is_unsupported(html):
    assert orders(Program("", html=html)).verdict == "unsupported"


def test_an_id_in_the_markup_is_a_global():
    program = Program(
        log + "go.onclick = () => log(go.textContent)", html="<b id=go>hi</b>", clicks=("#go",)
    )
    assert orders(program).orders == [["hi"]]


def test_an_early_choice_is_revisited_before_every_order_of_the_silent_tasks_after_it():
    script = """
        let early = true;
        fetch('/first').then(() => (early = false));
        fetch('/second').then(() => early && console.log('second was first'));
        for (let i = 0; i < 8; i++) fetch('/silent');"""
    script = Program(script, network="fixed")
    assert check(script, ["second was first"], limits=Limits(schedules=20)).verdict == "pass"
