"""`loopspec before`, and what `orders` says of a program with many orders."""

import json
import math

import pytest
from command_line import loopspec, write

import spec_model
from spec_model import Limits, Program

REQUESTS = """console.log("start");
for (let i = 0; i < 5; i++) {
  fetch(`/${i}`).then(async (response) => {
    console.log(`head${i}`);
    await response.text();
    console.log(`body${i}`);
  });
}
setTimeout(() => console.log("slow"), 10);
setTimeout(() => console.log("quick"), 5);
setTimeout(() => console.log("slower"), 10);
requestAnimationFrame(() => console.log("frame"));
queueMicrotask(() => console.log("micro"));
"""


@pytest.mark.parametrize(
    ("first", "second", "answer", "rule"),
    [
        ("start", "micro", "always", "run-to-completion"),
        ("frame", "micro", "never", "microtasks-before-tasks"),
        ("slow", "slower", "always", "timer-order"),
        ("quick", "slow", "always", "timer-delay"),
        ("body1", "head1", "never", "microtasks-before-tasks"),
        ("body0", "head4", "sometimes", None),
        ("frame", "quick", "sometimes", None),
    ],
)
def test_the_answer_comes_with_witnesses_and_a_rule(first, second, answer, rule):
    program = Program(REQUESTS, network="fixed")
    found = spec_model.before(program, first, second)
    assert (found.answer, found.rule and found.rule.name) == (answer, rule)
    ways = [log.index(first) < log.index(second) for log in found.orders]
    assert ways == {"always": [True], "never": [False], "sometimes": [True, False]}[answer]
    assert all(spec_model.check(program, log, 0).verdict == "pass" for log in found.orders)


def test_padding_frees_timers_of_different_delays():
    program = Program(REQUESTS, network="fixed")
    assert spec_model.before(program, "quick", "slow", math.inf).answer == "sometimes"


@pytest.mark.parametrize(
    ("script", "host", "rule"),
    [
        (
            "setTimeout(() => log('a')); setTimeout(() => fetch('/').then(() => log('b')))",
            "html",
            "timer-order",
        ),
        (
            "Promise.all([fetch('/').then(() => log('a')), fetch('/')])"
            ".then(() => setTimeout(log, 0, 'b'))",
            "html",
            "cause-before-effect",
        ),
        ("setImmediate(() => log('a')); setImmediate(() => log('b'))", "node", "node-immediates"),
        (
            "setImmediate(() => log('a')); setImmediate(() => process.nextTick(() => log('b')))",
            "node",
            "node-immediates",
        ),
        ("queueMicrotask(() => log('b')); process.nextTick(() => log('a'))", "node", "node-ticks"),
    ],
)
def test_the_rule_may_bind_what_leads_to_a_line(script, host, rule):
    program = Program(f"const {{ log }} = console; {script}", network="fixed", host=host)
    assert spec_model.before(program, "a", "b").rule.name == rule


def test_only_orders_that_print_both_lines_count():
    script = """const id = setTimeout(() => console.log("a"), 5);
        requestAnimationFrame(() => { clearTimeout(id); console.log("b"); });"""
    found = spec_model.before(script, "a", "b")
    assert (found.answer, found.orders) == ("always", [["a", "b"]])


def test_a_search_that_cannot_be_whole_gives_no_always():
    steered = "setTimeout(console.log, Math.random() * 9, 'a'); setTimeout(console.log, 5, 'b')"
    assert spec_model.before(steered, "a", "b").verdict == "undecided"
    cut = spec_model.before(
        Program(REQUESTS, network="fixed"), "head1", "body1", limits=Limits(schedules=5)
    )
    assert (cut.answer, cut.verdict) == (None, "undecided")


@pytest.fixture
def requests():
    write("requests.toml", f"script = '''\n{REQUESTS}'''\n")
    return "requests.toml"


def test_the_command_answers_in_json(requests):
    result = loopspec("before", requests, "slow", "slower", "--json")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["answer"], len(document["orders"])) == (0, "always", 1)
    assert document["rule"]["name"] == "timer-order"


@pytest.mark.parametrize(
    ("lines", "message"), [(("start", "head"), '"head"'), (("a", "a"), "same")]
)
def test_lines_that_cannot_be_compared_are_bad_input(requests, lines, message):
    result = loopspec("before", requests, *lines)
    assert result.exit_code == 2 and message in result.stderr


def test_many_orders_are_summed_up(requests):
    lines = loopspec("orders", requests).stdout.splitlines()
    assert lines[0].startswith("At least") and len(lines) < 26
    assert len({tuple(line.split()[1:4]) for line in lines[1:6]}) == 5
    guaranteed = lines[
        lines.index("Guaranteed:") + 1 : lines.index("Racing, each pair in either order:")
    ]
    chains = [row.strip().removeprefix("start < ") for row in guaranteed]
    assert sorted(chains) == [
        "micro < frame",
        *(f"micro < head{i} < body{i}" for i in range(5)),
        "micro < quick < slow < slower",
    ]
    assert any("no promise" in line for line in lines)


def test_all_lists_every_order():
    write("a.js", "for (const s of 'abcde') $loop.queueTask(s, () => console.log(s))")
    short = loopspec("orders", "a.js").stdout
    assert short.startswith("120 orders") and "No line is guaranteed" in short
    assert "{a, b, c, d, e}" in short and " 6. " not in short
    assert "120. " in loopspec("orders", "a.js", "--all").stdout


def test_a_rejection_after_a_long_search_still_names_what_browsers_do():
    script = """for (let i = 0; i < 12; i++) fetch("/");
        let ticks = 0;
        const id = setInterval(() => {
          console.log("tick");
          if (ticks++) clearInterval(id);
          else setTimeout(() => console.log("timeout"), 10);
        }, 10);"""
    write("quiet.toml", f"script = '''{script}'''")
    result = loopspec("check", "quiet.toml", write("log.txt", "tick\ntick\ntimeout\n"), "--json")
    document = json.loads(result.stdout)
    assert document["verdict"] == "fail"
    assert [each["name"] for each in document["diagnosis"]] == ["interval-rearms-early"]
