"""Logs as consoles give them. The forms follow the sources of the browsers' developer tools."""

import random

import pytest

import spec_model
from spec_model.oracle.logs.copied import judge_copy

PUZZLE = """console.log("start");
setTimeout(() => console.log("timer"), 0);
Promise.resolve().then(() => {
  console.log("promise");
});
"""
ORDER = ["start", "promise", "timer"]
NUMBERS = (
    "console.log(1);\nqueueMicrotask(() => console.log(2));\nsetTimeout(() => console.log(3));"
)
TICKS = 'for (let i = 0; i < 3; i++) setTimeout(() => console.log("tick"));\nconsole.log("end");'
THREES = "for (var i = 0; i < 3; i++) setTimeout(() => console.log(i));"
HOISTED = 'console.log("a");\nconsole.log(b);\nvar b;\nsetTimeout(() => console.log("c"));'

# Each gives the lines for three messages, with the input's value after the second.
CONSOLES = {
    "chromium": "VM12:1 {0}|VM12:4 {1}|Promise {{<fulfilled>: undefined}}|VM12:2 {2}",
    "chromium, selected": "{0}|VM12:4 {1}|undefined|VM12:2 {2}",
    "chromium, a page": "Navigated to http://localhost:8000/|app.js:1 {0}|(index):4 {1}"
    "|app.js?v=2:2 {2}",
    "chromium, a snippet": "Script snippet #1:1 {0}|Script snippet #1:4 {1}|7"
    "|Script snippet #1:2 {2}",
    "chromium, times": "09:15:01.120 VM1:1 {0}|09:15:01.121 VM1:4 {1}|09:15:01.121 undefined"
    "|09:15:01.125 VM1:2 {2}",
    "chromium, echo": PUZZLE.replace("{", "{{").replace("}", "}}").replace("\n", "|")
    + "VM1:1 {0}|VM1:4 {1}|Promise {{<pending>}}|VM1:2 {2}",
    "positions above": "VM1:1|{0}|VM1:4|{1}|undefined|VM1:2|{2}",
    "positions below": "{0}|VM1:1|{1}|VM1:4|undefined|{2}|VM1:2",
    "positions on the right": "{0}      VM1:1|{1}\tVM1:4|<· undefined|{2}   VM1:2",
    "firefox": "{0} debugger eval code:1:9|{1} debugger eval code:4:11"
    '|Promise {{ <state>: "pending" }}||{2} debugger eval code:2:26',
    "firefox, times and a cut echo": '09:15:01.100 console.log("start");'
    '|setTimeout(() => console.log("timer"), 0);…|09:15:01.120 {0} app.js:1:9'
    "|09:15:01.121 {1} app.js:4:11|09:15:01.122 2|09:15:01.125 {2}",
    "safari": "[Log] {0} (app.js, line 1)|[Log] {1} (app.js, line 4)|< 3|[Log] {2}",
    "node's repl": '> console.log("start");|{0}|undefined|> Promise.resolve().then(() => {{'
    '|...   console.log("promise");|... }});|Promise {{|  <pending>,|  [Symbol(id)]: 5|}}'
    "|> {1}|{2}|> ",
    "colours": "\x1b[32m{0}\x1b[39m|\x1b[1;33m{1}\x1b[0m|\x1b[90mundefined\x1b[39m|{2}",
    "a Markdown fence": "```text|{0}|{1}|{2}|```",
    "only the value": "{0}|{1}|undefined|{2}",
    "only a promise": "{0}|{1}|▶ Promise {{<pending>}}|{2}",
}


def judged(source, copy, calls=None):
    def judge(lines):
        if calls is not None:
            calls.append(lines)
        return spec_model.check(source, lines, typed=True)

    return judge_copy(copy.split("|"), judge, source)


def printing(*lines):
    return "".join(f"console.log({line!r});\n" for line in lines)


@pytest.mark.parametrize("console", CONSOLES)
def test_a_right_order_passes(console):
    calls = []
    lines, judgement = judged(PUZZLE, CONSOLES[console].format(*ORDER), calls)
    assert (judgement.verdict, [line.strip() for line in lines]) == ("pass", ORDER)
    assert len(calls) <= 3


@pytest.mark.parametrize("console", CONSOLES)
@pytest.mark.parametrize(
    ("order", "line", "expected"),
    [
        (["start", "timer", "promise"], 2, "promise"),
        (["promise", "start", "timer"], 1, "start"),
        (["start", "promise", "timeout"], 3, "timer"),
    ],
)
def test_a_wrong_order_fails_at_its_line(console, order, line, expected):
    lines, judgement = judged(PUZZLE, CONSOLES[console].format(*order))
    assert (judgement.verdict, judgement.line, judgement.expected) == ("fail", line, [expected])
    assert [line.strip() for line in lines] == order
    assert judgement.reason.endswith(judgement.rule.url)


def test_the_wrong_line_is_also_named_as_the_copy_counts():
    _, judgement = judged(PUZZLE, CONSOLES["chromium, echo"].format("start", "timer", "promise"))
    assert (
        ". The log was read as a copy from a console, without what the console adds, such as the "
        "input's value on line 8. In the copy, the wrong line is line 7. Rule:"
    ) in judgement.reason
    _, judgement = judged(PUZZLE, "undefined|VM1:1 start|VM1:4 promise|VM1:2 wrong")
    assert "In the copy, the wrong line is line 4." in judgement.reason
    _, judgement = judged(PUZZLE, "VM1:1 start|VM1:2 timer|VM1:4 promise")
    assert "without what the console adds. Rule:" in judgement.reason


@pytest.mark.parametrize("copy", ["1|2|3", "1|3|2", "2|1|3", "1|2", "1||3|2|", "hi"])
def test_a_plain_log_is_judged_once_and_as_it_stands(copy):
    calls = []
    lines, judgement = judged(NUMBERS, copy, calls)
    assert calls == [lines] == [copy.split("|")]
    assert judgement == spec_model.check(NUMBERS, lines, typed=True)


@pytest.mark.parametrize(
    "repeated",
    [
        "3VM1:1 tick",
        "3 VM1:1 tick",
        "3app.js:1 tick",
        "3|VM1:1 tick",
        "tick 3 debugger eval code:1:50",
        "[Log] tick (app.js, line 1, x3)",
        "(3) tick",
        "3 tick",
        "tick (3)",
        "tick x3",
        "③ tick",
    ],
)
def test_a_repeat_count(repeated):
    first = "VM1:2 end" if "VM" in repeated or "js:" in repeated else "end"
    first += " debugger eval code:2:9" if "debugger" in repeated else ""
    assert judged(TICKS, f"{first}|undefined|{repeated}")[1].verdict == "pass"
    fewer = repeated.replace("3", "2").replace("③", "②")
    assert judged(TICKS, f"{first}|undefined|{fewer}")[1].verdict == "fail"


LOOKALIKES = [
    "app.js:12 loaded",
    "loaded app.js:12:3",
    "12:00:01.000 tick",
    "undefined",
    "> go",
    "< back",
    "(2) tick",
    "tick 2",
    "tick",
    "7",
    "main.js:3",
    "\x1b[31mred\x1b[0m",
    "[Log] it",
    "Promise {<pending>}",
]


@pytest.mark.parametrize(
    "form", ["{}", "VM1:1 {}", "{} debugger eval code:1:9", "10:00:00.000 VM1:1 {}"]
)
def test_a_programs_own_text_stays_text(form):
    choose = random.Random(1)
    for _ in range(60):
        lines = choose.sample(LOOKALIKES, 4)
        source = printing(*lines)
        read, judgement = judged(source, "|".join(map(form.format, lines)))
        assert (judgement.verdict, read) == ("pass", lines)
        at = choose.randrange(3)
        lines[at : at + 2] = lines[at + 1], lines[at]
        read, judgement = judged(source, "|".join(map(form.format, lines)))
        assert (judgement.verdict, judgement.line, read) == ("fail", at + 1, lines)


@pytest.mark.parametrize(
    ("source", "copy", "verdict"),
    [
        (HOISTED, "a|undefined|undefined|c", "pass"),
        (HOISTED, "VM1:1 a|VM1:2 undefined|undefined|VM1:4 c", "pass"),
        (HOISTED, "a|undefined|undefined|undefined|c", "fail"),
        (HOISTED, "undefined|a|c", "fail"),
        (NUMBERS, "1|2|17|3", "pass"),
        (NUMBERS, "VM1:1 1|VM1:2 2|3|VM1:3 3", "pass"),
        (NUMBERS, "1|VM1:2 2|1|VM1:3 3", "pass"),
        (NUMBERS, "1|VM1:2 2|VM1:3 3", "pass"),
        (NUMBERS, "VM1:1 1|VM1:2 2|VM1:2 17|VM1:3 3", "fail"),
        (NUMBERS, "VM1:1 1|VM1:2 2|VM1:2 undefined|VM1:3 3", "fail"),
        (NUMBERS, "1|3|17|2", "fail"),
        (NUMBERS, "1|2|17|18|3", "fail"),
        (NUMBERS, "VM1:1 1|VM1:2 2|junk|VM1:3 3", "fail"),
        (printing("1", "2"), "1|2|3", "fail"),
        (printing("1", "2"), "1|2|2", "fail"),
        (printing("a\nb", "c"), "VM1:1 a|b|VM1:2 c|undefined", "pass"),
        (printing("a", "", "c"), "VM1:1 a|VM1:2 |VM1:3 c|undefined", "pass"),
        (printing("a", "", "c"), "a x.js:1:9|<empty string> x.js:2:9|c x.js:3:9", "pass"),
        (printing("[1, 2]", "[1, 2]"), "(2) [1, 2]", "fail"),
        (printing("n: Array [ 1 ] more"), "n: |Array [ 1 ]| more x.js:1:9", "pass"),
        ("console.log('a', 'b', 1)", '[Log] a \u2013 "b" \u2013 1 (x.js, line 1)', "pass"),
        (printing("a", "1"), "a x.js:1:9|1", "pass"),
        ("console.log(Math.random() < 2 && Date.now() % 1 ? 'b' : 'a')", "undefined|a", "pass"),
        (THREES, "3|3VM1:1 3", "pass"),
        (THREES, "3|3 3 debugger eval code:1:9", "pass"),
        (
            "setTimeout(() => console.warn('w'))",
            "1|VM1:1 w|(anonymous) @ VM1:1|setTimeout|(anonymous) @ VM1:1",
            "pass",
        ),
    ],
)
def test_only_what_is_the_consoles_is_left_out(source, copy, verdict):
    assert judged(source, copy)[1].verdict == verdict


@pytest.mark.parametrize(
    ("source", "copy", "why"),
    [
        (
            NUMBERS,
            "1|2|2|3",
            "Line 3 can be a line too many, or the value that a console shows for its input, such "
            "as a timer's id. Without it the log is right: if it is the console's, remove it.",
        ),
        ("const f = () => console.log(1); f()", "1|5", "Line 2 can be a line too many"),
        (
            HOISTED,
            "VM1:1 a|undefined|VM1:4 c",
            "Line 2 has no position, so it can be the input's value or a line of the program's. "
            "Only the second makes the log right: if that is meant, remove the positions from",
        ),
        (TICKS, "VM1:2 end|3|VM1:1 tick", "makes the log right: if it is one, write each repeat"),
        (THREES, "3 3", "Only the first makes the log right: if that is meant, write each repeat"),
    ],
)
def test_a_line_that_can_be_read_two_ways_is_named(source, copy, why):
    _, judgement = judged(source, copy)
    assert judgement.verdict == "undecided"
    assert why in judgement.reason


def after_other_inputs(number, source, copy):
    """The same, as the last input of a session whose earlier ones print nothing."""
    inputs = [f"var v{i};" for i in range(number)]
    echo = "".join(f"> {each}|undefined|" for each in inputs) + "> " + source.replace("\n", "|... ")
    return judged("\n".join([*inputs, source]), f"{echo}|{copy}")[1]


@pytest.mark.parametrize(
    ("source", "copy", "verdict"),
    [
        (NUMBERS, "1|2|17|3", "pass"),
        (NUMBERS, "VM1:1 1|2|3|VM1:3 3", "pass"),
        (TICKS, "VM1:2 end|3|VM1:1 tick", "undecided"),
        (NUMBERS, "VM1:1 1|2|VM1:3 3", "undecided"),
    ],
)
def test_each_input_has_a_value(source, copy, verdict):
    assert after_other_inputs(2, source, copy).verdict == verdict


def test_a_copy_with_too_many_readings_is_not_rejected():
    judgement = after_other_inputs(9, HOISTED, "a|undefined|c")
    assert judgement.verdict == "undecided"
    assert judgement.reason.startswith("The log can be read in too many ways")


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ("a = b = setTimeout(Date)", "pass"),
        ("if (true) { setTimeout(Date) }", "pass"),
        ("if (false); else setTimeout(Date)", "pass"),
        ("setTimeout(Date); { var a }", "pass"),
        ("setTimeout(Date, '\ud800')", "pass"),
        ("new Object()", "fail"),
        ("() => {}", "fail"),
        ("a = function () {}", "fail"),
    ],
)
def test_a_number_is_the_inputs_value_if_the_input_ends_with_an_id(ending, verdict):
    assert judged(f"console.log('a'); {ending}", "a|17")[1].verdict == verdict


def test_declarations_alone_have_no_number_for_a_value():
    assert judged("var a = console.log('a')", "a|17")[1].verdict == "fail"


def test_of_two_wrong_readings_the_one_that_gets_further_is_given():
    source = printing("a", "b", "undefined")
    assert judged(source, "undefined|VM1:1 a|VM1:2 b|VM1:3 c")[1].line == 3


def test_a_blank_line_that_the_program_prints_needs_no_second_reading():
    calls = []
    judged(printing("a", "", "c"), "a||wrong", calls)
    assert len(calls) == 1


def test_millions_of_repeats_are_not_written_out():
    calls = []
    judged(TICKS, "|".join(["99999 VM1:1 tick"] * 11), calls)
    assert len(calls) == 1


def test_a_printed_promise_is_not_taken_for_the_inputs_value():
    source = "console.log(Promise.resolve(1)); console.log('a')"
    lines, judgement = judged(source, "a|Promise {<fulfilled>: 1}")
    assert (judgement.line, len(lines)) == (1, 2)
    copy = "Promise {<fulfilled>: 1}|a|Promise {<pending>}"
    assert judged(source, copy)[1].verdict == "pass"


def test_a_late_order_is_still_late():
    source = "setTimeout(() => console.log('slow'), 500); setTimeout(() => console.log('quick'))"
    assert judged(source, "2|VM1:1 slow|VM1:1 quick")[1].verdict == "late"


def test_an_uncaught_error_keeps_its_lines_and_loses_its_marks():
    copy = "VM1:1 a|VM1:2 Uncaught Error: no|    at <anonymous>:2:7|(anonymous) @ VM1:2"
    calls = []
    judged("console.log('a');\nthrow new Error('no');", copy, calls)
    assert ["a", "Uncaught Error: no", "    at <anonymous>:2:7", "(anonymous) @ VM1:2"] in calls
