"""Corners of the window's algorithms that teach no ordering rule. Values follow from the texts."""

import pytest

from spec_model import Limits, Program, Response, check, orders, profile
from spec_model.html.webidl import convert_to_long

RESPONSES = {
    "/text": Response(body="text"),
    "/a%2Fb": Response(body="as written"),
    "/a b": Response(body="decoded"),
    "/empty": Response(),
    "/down": Response(network_error=True),
    **{f"/{n}": Response(n, "text") for n in (204, 205, 301, 302, 303, 304, 307, 308)},
}
PRELUDE = """const L = console.log;
function request(method, url) {
  const x = new XMLHttpRequest();
  x.open(method, url);
  x.onreadystatechange = () => L(x.readyState);
  x.onprogress = x.onload = x.onerror = x.onabort = (e) => L(e.type);
  x.send();
  return x;
}
"""


def page(script, **options):
    return Program(PRELUDE + script, responses=RESPONSES, **options)


def nested(depth, script):
    return "setTimeout(() => {" * depth + script + "})" * depth


RACE = "setTimeout(() => L('a'), 3); setTimeout(() => L('b'), 1)"
READ_TWICE = ".then(async (r) => L(`(${await r.text()}${await r.text()})`, r.bodyUsed))"


@pytest.mark.parametrize(
    ("script", "logs"),
    [
        (nested(5, RACE), ["b a"]),
        (nested(6, RACE), ["a b"]),
        (
            "onerror = () => L('error'); postMessage(0);"
            "onmessage = () => { queueMicrotask(() => L('m')); throw 1 }",
            ["m error"],
        ),
        (
            "onerror = () => L('error'); document.body.onclick = () => { throw 1 };"
            "document.body.click(); L('end')",
            ["error end"],
        ),
        ("$loop.queueTask('x', (...args) => L(args.length))", ["0"]),
        (
            "$loop.queueTask('posted task', () => L('a'));"
            "self['sched' + 'uler'].postTask(() => L('c'));"
            "$loop.queueTask('posted task', () => L('d'));"
            "self['sched' + 'uler'].postTask(() => L('b'), { priority: 'user-blocking' })",
            ["b a c d"],
        ),
        (
            "scheduler.postTask(() => L('a'), { delay: 1 }); scheduler.postTask(() => L('b'))",
            ["b a"],
        ),
        (
            "onrejectionhandled = () => L('handled');"
            "onunhandledrejection = (e) => setTimeout(() => {"
            "$loop.queueTask('DOM manipulation', () => L('a')); e.promise.catch(() => {});"
            "$loop.queueTask('DOM manipulation', () => L('b')) }); Promise.reject()",
            ["a handled b"],
        ),
        (
            "onmessage = () => L('message'); postMessage(0);"
            "$loop.queueTask('posted message', () => L('a'))",
            ["message a"],
        ),
        (
            "setTimeout(() => L('a'), 5); scheduler.postTask(() => L('b'), { delay: 5 })",
            ["a b", "b a"],
        ),
        ("new MessageChannel().port1.postMessage(0); requestIdleCallback(() => L('a'))", ["a"]),
        ("requestIdleCallback((d) => L(d.didTimeout), { timeout: 1 })", ["false", "true"]),
        (
            "requestIdleCallback((d) => L(d.didTimeout ? d.timeRemaining() : 'idle'),"
            "{ timeout: 5 })",
            ["0", "idle"],
        ),
        (
            "for (const n of 'ab') requestIdleCallback(() => L(n), { timeout: 5 })",
            ["a b"],
        ),
        ("fetch('http://name@localhost/').catch((e) => L(e.name))", ["TypeError"]),
        ("fetch('http://:password@localhost/').catch((e) => L(e.name))", ["TypeError"]),
        ("fetch('https://localhost/text').then((r) => r.text()).then(L)", ["text"]),
        ("fetch('/a%2Fb').then((r) => r.text()).then(L)", ["as written"]),
        ("fetch('/a b').then((r) => r.text()).then(L)", ["decoded"]),
        ("fetch('/text', { method: 'head' })" + READ_TWICE, ["() false"]),
        *((f"fetch('/{status}'){READ_TWICE}", ["() false"]) for status in (204, 205, 304)),
        ("request('GET', '/text')", ["2 3 progress progress 4 load"]),
        ("request('GET', '/empty')", ["2 progress 4 load"]),
        ("request('HEAD', '/text')", ["2 progress 4 load"]),
        ("request('GET', '/down')", ["4 error"]),
    ],
)
def test_the_orders(script, logs):
    answer = orders(page(script))
    assert answer.complete, answer.reason
    assert sorted(" ".join(log) for log in answer.orders) == logs


@pytest.mark.parametrize(
    ("number", "long"),
    [(100.9, 100), (2**31 - 1, 2**31 - 1), (2**31, -(2**31)), (2**32 + 70, 70), (-1, -1)],
)
def test_a_long_is_the_low_32_bits_with_a_sign(number, long):
    assert convert_to_long(number) == long


LEFT = "requestIdleCallback((d) => L(least <= d.timeRemaining() && d.timeRemaining() <= most))"
FRAME = "requestAnimationFrame(() => {})"


@pytest.mark.parametrize(
    ("script", "least", "most"),
    [
        (LEFT, 49, 50),
        (f"setTimeout(() => {{ setTimeout(() => {{}}, 20); {LEFT} }}, 100)", 19, 20),
        (f"clearTimeout(setTimeout(() => {{}}, 70)); {LEFT}", 49, 50),
        (f"{FRAME}; {LEFT}", 16.16, 16.17),
        (f"setTimeout(() => {{}}, 5); {FRAME}; {LEFT}", 4, 5),
        (f"requestAnimationFrame(() => {{ {FRAME}; {LEFT} }})", 16, 16.2),
    ],
)
def test_an_idle_period_ends_at_50_ms_the_next_timer_or_the_next_frame(script, least, most):
    """In the usual schedule, where the callback starts half a millisecond into the period."""
    assert profile(page(f"const least = {least}, most = {most}; {script}")).usual == ["true"]


@pytest.mark.parametrize(
    "cancelled",
    [
        "clearTimeout(setTimeout(() => {}, i))",
        "cancelIdleCallback(requestIdleCallback(() => {}, { timeout: i }))",
        "const c = new AbortController();"
        "scheduler.postTask(() => {}, { delay: i, signal: c.signal }).catch(() => {}); c.abort()",
    ],
)
def test_cancelled_waits_do_not_multiply_the_schedules(cancelled):
    script = f"for (let i = 9; i; i--) {{ {cancelled} }}"
    assert check(page(script), ["never"], limits=Limits(schedules=5)).verdict == "fail"


BUTTON = {"html": "<button disabled><b></b></button>", "clicks": ("b",)}


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (
            page("fetch('data:,a')"),
            "The model answers only http and https requests, not 'data:,a'.",
        ),
        *(
            (page(f"fetch('/{status}')"), "The model lacks redirects.")
            for status in (301, 302, 303, 307, 308)
        ),
        (page("", **BUTTON), "The model lacks a user's click on a disabled control."),
        (
            page("addEventListener('mousedown', L)", html="<b></b>", clicks=("b",)),
            "The script listens for mousedown events, which the model does not fire.",
        ),
        (
            page("addEventListener('pagereveal', L)"),
            "The script listens for pagereveal events, which the model does not fire.",
        ),
    ],
)
def test_what_the_model_lacks_is_refused(program, reason):
    judgement = check(program, [])
    assert (judgement.verdict, judgement.reason) == ("unsupported", reason)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("fetch('/open').then(() => L('a'))", "what the network answers, on line 10"),
        ("fetch('/open'); onunhandledrejection = L", "what the network answers, on line 10"),
        ("request('GET', '/open')", "what the network answers, on line 7"),
        (
            "const c = new AbortController(); fetch('/text', { signal: c.signal }).then((r) => {"
            "r.text().catch(L); c.abort('why') })",
            "how much of a body has arrived when it is aborted",
        ),
    ],
)
def test_what_the_network_leaves_open_is_named(script, cause):
    judgement = check(page(script), ["other"])
    assert judgement.verdict == "undecided"
    assert f"the cause may be {cause}" in judgement.reason


def test_the_usual_answer_to_an_open_request_is_json():
    script = "fetch('/open').then((r) => r.text()).then((text) => L(typeof JSON.parse(text)))"
    assert profile(page(script)).usual == ["object"]


def test_endless_timers_are_named():
    judgement = check("for (;;) setTimeout(() => {})", [], limits=Limits(tasks=5))
    assert judgement.reason.startswith("Too many timers: they may never end (the limit is 5;")


def test_a_body_that_is_aborted_rejects_with_the_reason():
    script = """const c = new AbortController();
    fetch('/text', { signal: c.signal }).then((r) => { r.text().catch(L); c.abort('why') })"""
    assert check(page(script), ["why"]).verdict == "pass"


@pytest.mark.parametrize(
    ("program", "tasks"),
    [
        (page("fetch('/text').then((r) => r.text())"), ["response to /text", "body of /text"]),
        (
            page("request('GET', '/text')"),
            ["response to /text", "body of /text", "end of /text"],
        ),
        (page("request('GET', '/empty')"), ["response to /empty", "end of /empty"]),
        (
            page(
                "const c = new AbortController(); "
                "fetch('/text', { signal: c.signal }).catch(L); c.abort(1)"
            ),
            [],
        ),
        (page(FRAME), ["frame"]),
        (
            page("onload = () => {}"),
            ["end of parsing", "fire domcontentloaded (DOM manipulation)", "load event"],
        ),
        (page("postMessage(0)"), ["deliver window message (posted message)"]),
    ],
)
def test_a_schedule_names_its_tasks(program, tasks):
    assert check(program, profile(program).usual).schedule == ["run the script", *tasks]


@pytest.mark.parametrize(
    ("program", "feature"),
    [
        (page("", html="<b></b>", clicks=("b",)), "clicks"),
        (page("throw 1"), "uncaught-errors"),
        (page("Promise.reject()"), "unhandled-rejections"),
    ],
)
def test_a_profile_names_what_a_target_must_have(program, feature):
    assert feature in profile(program).features
