"""`orders`, `check` and `explain`."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import ROOT, loopspec, write
from needs import require

from conformance.departures import CATALOGUE

PUZZLE = """setTimeout(() => console.log("timer"), 0);
Promise.resolve().then(() => console.log("a promise"));
console.log(1);
"""
TWO_TIMERS = "setTimeout(() => console.log('slow'), 500); setTimeout(() => console.log('quick'), 5)"
RACE = "setTimeout(() => console.log('t')); onmessage = () => console.log('m'); postMessage(0, '*')"
TICKS = "Promise.resolve().then(() => console.log('p')); process.nextTick(() => console.log('t'))"


def answer(*arguments):
    done = loopspec(*arguments, "--json")
    return done.exit_code, json.loads(done.stdout)


def in_a_process(*arguments, stdin=""):
    command = [sys.executable, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize(
    "saved",
    [PUZZLE, "\ufeff" + PUZZLE.replace("\n", "\r\n"), PUZZLE.replace(" => ", "\u00a0=>\u00a0")],
)
def test_orders_of_a_script(saved):
    assert answer("orders", write("a.js", saved)) == (
        0,
        {"orders": [["1", "a promise", "timer"]], "complete": True, "errors": [], "browsers": {}},
    )


THROWS = """console.log("a");
Promise.reject(new RangeError("too far"));
document.querySelector("#go").click();
"""
ENDLESS = "let n = 0; setInterval(() => console.log(n++), 100)"
FETCH = """fetch("https://api.example/users?page=1")
  .then((response) => response.json())
  .then((user) => console.log(user.name));"""


def test_what_is_not_caught_is_named_with_its_line():
    errors = answer("orders", write("a.js", THROWS))[1]["errors"]
    assert {(each["name"], each["line"]) for each in errors} == {
        ("RangeError", 2),
        ("TypeError", 3),
    }
    loopspec("explain", "a.js", "--html", "a.html")
    for text in (
        loopspec("orders", "a.js").stdout,
        loopspec("check", "a.js", write("log", "a\nb\n")).stdout,
        loopspec("explain", "a.js").stdout,
        loopspec("explain", "a.js", "log").stdout,
        Path("a.html").read_text(encoding="utf-8"),
    ):
        assert text.count("Uncaught on line 2: RangeError: too far") == 1
        assert "Uncaught on line 3: TypeError" in text
        assert "--html-body" in text
    assert "Uncaught" not in loopspec("orders", write("a.js", PUZZLE)).stdout


def test_a_scenarios_error_is_placed_in_its_script():
    write("a.toml", f"title = ''\nscript = '''\n{THROWS}'''")
    assert "on line 2 of the script: RangeError" in loopspec("orders", "a.toml").stdout


def test_an_endless_program_shows_its_beginning():
    status, document = answer("orders", write("a.js", ENDLESS))
    assert (status, document["complete"], document["orders"][0][:3]) == (0, False, ["0", "1", "2"])
    heading, first, *_ = loopspec("orders", "a.js").stdout.splitlines()
    assert heading.startswith("1 beginning")
    assert first.startswith("  1. 0 1 2")
    assert first.endswith("…")


def test_a_long_program_shows_its_first_lines_early():
    write(
        "a.js",
        "console.log('first'); for (let n = 0; n < 15e5; ) Math.abs(n++); console.log('last')",
    )
    done = loopspec("orders", "a.js")
    assert "It begins: first\n" in done.stderr
    assert "1. first last\n" in done.stdout


@pytest.mark.parametrize("command", ["check", "explain"])
def test_a_log_may_stop_early_with_prefix(command):
    write("a.js", ENDLESS)
    assert loopspec(command, "a.js", write("log", "0\n1\n2\n"), "--prefix").exit_code == 0
    assert loopspec(command, "a.js", "log").exit_code == 3
    assert loopspec(command, "a.js", write("log", "0\n2\n"), "--prefix").exit_code == 1
    assert loopspec(command, "a.js", write("log", "1\nVM1:1 0\nVM1:1 1"), "--prefix").exit_code == 0
    write("a.js", PUZZLE)
    assert loopspec(command, "a.js", write("log", "1\n"), "--prefix").exit_code == 0
    assert loopspec(command, "a.js", "log").exit_code == 1


@pytest.mark.parametrize("path", ["/users", "users", "https://api.example/users?page=1"])
def test_a_response_fixes_what_the_network_answers(path):
    write("a.js", FETCH)
    write("users.json", '{"name": "Ada"}')
    fixed = ("--response", f"{path}=users.json")
    assert answer("orders", "a.js", *fixed)[1]["orders"] == [["Ada"]]
    assert answer("check", "a.js", write("log", "Bob"), *fixed)[1]["verdict"] == "fail"
    assert answer("check", "a.js", "log")[1]["verdict"] != "fail"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--response", "/users"], "is not PATH=FILE"),
        (["--response", "/users=gone"], "gone: cannot be read"),
        (["--response", "/u?a=1=x", "--response", "/u?a=2=y"], "/u has two files"),
        (["--response", "/u=a.js", "--host", "node"], "--response needs a page"),
        (["--response", "/u=b.txt", "--html", "b.txt"], "b.txt: this is an input"),
        (["--prefix"], "--prefix is about a LOG"),
    ],
)
def test_a_misused_option_is_named(arguments, message):
    write("b.txt", "")
    done = loopspec("explain", write("a.js", PUZZLE), *arguments)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_explain_follows_the_nearest_order_past_a_placeholder():
    write("a.js", "console.log('at', Date.now());" + RACE)
    done = loopspec("explain", "a.js", write("log", "at 1700000000000\nt\nt\n"))
    assert (done.exit_code, done.stdout[-4:]) == (1, "t m\n")


def test_slack_and_limit():
    write("a.js", TWO_TIMERS)
    assert "without timer padding" in loopspec("orders", "a.js").stdout
    assert answer("orders", "a.js")[1]["orders"] == [["quick", "slow"]]
    assert answer("orders", "a.js", "--slack", "inf")[1]["orders"][1:] == [["slow", "quick"]]
    _, cut = answer("orders", "a.js", "--slack", "inf", "--limit", 1)
    assert (len(cut["orders"]), cut["complete"]) == (1, False)
    assert loopspec("orders", "a.js", "--slack", "nan").exit_code == 2


def test_markup_and_clicks_for_a_bare_script():
    write("body.html", "<button id=go></button>")
    write("a.js", "document.getElementById('go').onclick = () => console.log('click')")
    page = ("orders", "a.js", "--html-body", "body.html")
    assert answer(*page, "--click", "#go", "--click", "#go")[1]["orders"] == [["click", "click"]]
    assert loopspec(*page, "--click", "#gone").exit_code == 2


def test_the_extension_and_the_flag_choose_nodes_entry():
    assert answer("orders", write("a.js", TICKS))[1]["verdict"] == "unsupported"
    assert answer("orders", "a.js", "--host", "node")[1]["orders"] == [["t", "p"]]
    assert answer("orders", write("a.mjs", TICKS))[1]["orders"] == [["p", "t"]]
    assert loopspec("orders", "a.mjs", "--host", "html").exit_code == 2


def test_no_answer_exits_3_and_names_the_flag():
    status, document = answer("orders", write("a.js", "for (;;);"), "--max-fuel", 1000)
    assert (status, document["verdict"]) == (3, "undecided")
    assert "--max-fuel" in document["reason"]


@pytest.mark.parametrize(
    ("name", "log"),
    [
        ("log.txt", "1\na promise\ntimer\n"),
        ("log.txt", "\ufeff1\r\na\u00a0promise \r\ntimer\r\n\r\n"),
        ("log", "1\na promise\ntimer"),
        ("log.txt", '[1, "a promise", "timer"]'),
        ("log", '\n[\r\n  "1",\r\n  "a promise",\r\n  "timer"\r\n]\r\n'),
        ("console.log", "VM5:3 1\r\nVM5:2 a promise\r\nundefined\r\nVM5:1 timer\r\n"),
        ("log.JSON", '\ufeff[1, "a promise", "timer"]'),
    ],
)
def test_check_takes_logs_as_people_save_them(name, log):
    status, document = answer("check", write("a.js", PUZZLE), write(name, log))
    assert (status, document["verdict"]) == (0, "pass")


def test_a_file_that_could_be_text_or_an_array():
    write("a.js", "console.log('[1, 2]')")
    assert answer("check", "a.js", write("log", "[1, 2]"))[0] == 0
    write("a.js", "console.log('[1, 2]'); console.log('more')")
    assert answer("check", "a.js", "log")[1]["expected"] == ["more"]
    write("a.js", PUZZLE)
    assert answer("check", "a.js", write("log", '[1, "timer", "a promise"]'))[1]["line"] == 2
    status, document = answer("check", "a.js", write("log", "[1, 'a promise', 'timer']"))
    assert status == 1
    assert "no JSON array of lines (log:1:5: not valid JSON" in document["reason"]


@pytest.mark.parametrize(
    ("name", "log", "cause"),
    [("log", "e\u0301 b", "Unicode"), ("log.json", '["\u00e9\u00a0b"]', "spacing")],
)
def test_a_difference_that_does_not_show_is_named(name, log, cause):
    write("a.js", "console.log('\u00e9 b')")
    assert f"only in {cause}" in answer("check", "a.js", write(name, log))[1]["reason"].replace(
        "how ", ""
    )


def test_a_wrong_order_from_a_console_is_diagnosed_like_a_plain_one():
    write("a.js", PUZZLE)
    _, plain = answer("check", "a.js", write("log", "1\ntimer\na promise\n"))
    copy = write("log", "VM5:3 1\nundefined\nVM5:1 timer\nVM5:2 a promise\n")
    _, copied = answer("check", "a.js", copy)
    assert plain["diagnosis"]
    assert copied | {"reason": ""} == plain | {"reason": ""}


@pytest.mark.parametrize("name", ["a.ts", "my app.tsx", "a.mts", "a.cts", "a.jsx"])
def test_a_source_that_needs_compiling_is_told_how(name):
    esbuild = ROOT / "tests/libraries/node_modules/.bin/esbuild"
    require(esbuild.exists(), "run npm ci in tests/libraries")
    annotation = "" if name == "a.jsx" else ": number"
    done = loopspec("orders", write(name, f"const n{annotation} = 1; console.log(n);"))
    assert (done.exit_code, "needs compiling" in done.stderr) == (2, True)
    words = shlex.split(done.stderr.partition("npx esbuild")[2])
    subprocess.run([esbuild, *words], check=True, capture_output=True)
    assert answer("orders", words[-1].removeprefix("--outfile="))[1]["orders"] == [["1"]]


def test_a_failing_check_names_the_line_the_rule_and_the_departure():
    write("a.js", PUZZLE)
    write("log.txt", "1 \ntimer\n\na  promise\n")
    status, document = answer("check", "a.js", "log.txt")
    assert (status, document["verdict"], document["expected"]) == (1, "fail", ["a promise"])
    assert document["rule"]["name"] == "microtasks-before-tasks"
    assert CATALOGUE[document["diagnosis"][0]["name"]].rule == "microtasks-before-tasks"
    assert document["diagnosis"][0]["name"] in loopspec("check", "a.js", "log.txt").stdout


def test_late_exits_1_unless_the_slack_allows_it():
    arguments = ("check", write("a.js", TWO_TIMERS), write("log", "slow\nquick\n"))
    assert (answer(*arguments)[0], answer(*arguments)[1]["verdict"]) == (1, "late")
    assert answer(*arguments, "--slack", "500")[0] == 0


def test_a_scenarios_own_orders_do_not_judge():
    write("a.toml", "script = 'console.log(1)'\npermitted = [['2']]\nforbidden = [['1']]")
    assert loopspec("check", "a.toml", write("log", "1")).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["orders", "gone.js"], "gone.js: cannot be read: No such file"),
        (["orders", "."], ".: cannot be read"),
        (["orders", "bad.js"], "bad.js:2"),
        (["explain", "bad.js"], "bad.js:2"),
        (["orders", "pasted.js"], "pasted.js: this starts with a Markdown fence"),
        (["orders", "bad.toml"], "bad.toml:4"),
        (["check", "a.js", "cut.json"], "cut.json:1:6: not valid JSON"),
        (["check", "a.js", "nested.json"], "nested.json: entry 1 is not a line"),
        (["check", "-", "-"], "only one file can be read from standard input"),
        (["explain", "a.js", "--html", "a.js"], "a.js: this is an input"),
        (["explain", "a.js", "--order", "2"], "--order 2: there is only 1 order"),
    ],
)
def test_bad_input_is_one_message(arguments, message):
    write("a.js", PUZZLE)
    write("bad.js", "let a;\nlet 1;\n")
    write("bad.toml", "title = ''\nscript = '''\nlet a;\nlet 1;\n'''")
    write("pasted.js", f"```js\n{PUZZLE}```\n")
    write("cut.json", '["a",')
    write("nested.json", '[["a"]]')
    done = loopspec(*arguments, "--json")
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith("Error: " + message)
    assert json.loads(done.stdout)["error"].startswith(message)


@pytest.mark.parametrize("log", ["1\na promise\ntimer\n", '["1", "a promise", "timer"]\n'])
def test_a_log_on_standard_input(log):
    done = in_a_process("-m", "conformance", "check", write("a.js", PUZZLE), "-", stdin=log)
    assert (done.returncode, done.stdout[:5]) == (0, "pass:")


def test_orders_reads_standard_input_and_imports_nothing_heavy():
    done = in_a_process("-X", "importtime", "-m", "conformance", "orders", "-", stdin=PUZZLE)
    assert '1. 1 "a promise" timer' in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"pydantic", "rich", "hypothesis", "jinja2", "psutil"}


def test_control_characters_do_not_reach_the_terminal():
    write("a.js", r"console.log('\x1b[2J[bold]\r\ud800')")
    for arguments in (["orders"], ["explain"]):
        assert r"\x1b[2J[bold]\r" in loopspec(*arguments, "a.js").stdout


def test_explain_shows_the_steps_and_the_state():
    text = loopspec("explain", write("a.js", PUZZLE)).stdout
    marks = ["prints: 1", "flag: true", "prints: a promise", "timer queue: [0", "prints: timer"]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)
    assert len(loopspec("explain", "a.js", "--all-steps").stdout) > 2 * len(text)


def test_explain_follows_the_order_or_the_log_that_is_asked_for():
    write("a.js", RACE)
    second = answer("orders", "a.js")[1]["orders"][1]
    ending = "Log: " + " ".join(second)
    assert ending in loopspec("explain", "a.js", "--order", 2).stdout
    assert ending in loopspec("explain", "a.js", write("log", "\n".join(second))).stdout
    assert ending in loopspec("explain", "a.js", write("log", " \n\n".join(second))).stdout
    wrong = loopspec("explain", "a.js", write("log", "m\nm\n"))
    assert (wrong.exit_code, wrong.stdout[:5], wrong.stdout[-9:]) == (1, "fail:", "Log: m t\n")


def test_explain_says_what_sets_an_order_apart_and_why_no_checkpoint_runs():
    script = """for (const n of [5, 0]) setTimeout(() => console.log(n), n);
    addEventListener("x", Object); dispatchEvent(new Event("x")); null.y"""
    text = loopspec("explain", write("a.js", script)).stdout
    assert "The stack is not empty, so there is no checkpoint." in text
    assert "The script does not catch an exception: TypeError" in text
    assert "With a real clock, other orders are permitted too" in text
    text = loopspec("explain", "a.js", "--order", 2).stdout
    assert "Here order 1 takes: 0 ms timer, from line 1." in text
    assert "This order needs a timer to be a little late" in text


def test_explain_says_which_loop_runs():
    write("w.js", "postMessage(1)")
    write("a.html", "<script>new Worker('w.js').onmessage = () => console.log('got')</script>")
    text = loopspec("explain", "a.html").stdout
    marks = [
        "In the worker w.js:",
        "Line 1 of w.js runs.",
        "waiting of the window: [message",
        "got",
    ]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)


def test_explain_writes_a_page():
    assert loopspec("explain", write("a.js", PUZZLE), "--html", "new/a.html").exit_code == 0
    assert "a promise" in Path("new/a.html").read_text(encoding="utf-8")
