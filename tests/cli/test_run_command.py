"""`loopspec run`."""

import json
import shutil
from pathlib import Path

import pytest
from command_line import loopspec, write
from needs import require

PUZZLE = """setTimeout(() => console.log("timer"), 0);
Promise.resolve().then(() => console.log("promise"));
"""
CHAIN = PUZZLE.replace(".then(", ".then().then().then(")
ENDLESS = "let n = 0; setInterval(() => console.log(n++), 50)"


def run(source, *arguments):
    done = loopspec("run", write("a.js", source), *arguments, "--json")
    document = json.loads(done.stdout)
    require("apt install" not in document.get("error", ""), document.get("error"))
    return done.exit_code, [result for each in document["runs"] for result in each["results"]]


@pytest.fixture
def node():
    require(shutil.which("node"), "install Node.js")


def test_each_targets_log_is_shown_and_judged():
    done = loopspec("run", write("a.js", CHAIN), "example", "asyncio")
    right, wrong = done.stdout.split("asyncio")
    assert done.exit_code == 1
    assert ": pass\n  printed    promise timer" in right
    assert ": fail\n  printed    timer promise" in wrong
    assert [path.name for path in Path().iterdir()] == ["a.js"]


def test_repeats_are_counted():
    status, [result] = run(PUZZLE, "example", "--repeat", 3)
    assert status == 0
    assert result["seen"] == [{"log": ["promise", "timer"], "count": 3, "verdict": "pass"}]
    assert "3 times    promise timer" in loopspec("run", "a.js", "example", "--repeat", 3).stdout


def test_a_program_that_the_model_lacks_something_for_is_still_run(node):
    source = "console.log(require('zlib').constants.Z_OK); setTimeout(console.log, 300, 'b')"
    status, [result] = run(source, "node")
    assert (status, result["verdict"], result["log"]) == (3, "unsupported", ["0", "b"])


def test_a_program_that_the_target_lacks_something_for_is_still_run(node):
    status, [result] = run("console.log('a'); requestAnimationFrame(() => {})", "node")
    assert (status, result["verdict"], result["log"]) == (3, "unsupported", ["a"])


def test_a_runtime_runs_its_own_kind_of_script_under_its_own_rules(node):
    status, [result] = run(PUZZLE + "process.nextTick(() => console.log('tick'))", "node")
    assert (status, result["log"]) == (0, ["tick", "promise", "timer"])


@pytest.mark.parametrize("target", ["node", "chromium"])
def test_an_endless_program_shows_its_log_so_far(node, target):
    status, [result] = run(ENDLESS, target, "--wait", 2)
    assert (status, result["verdict"], result["log"][:3]) == (0, "pass", ["0", "1", "2"])
    assert "stopped after 2 s" in result["reason"]


def test_a_beginning_that_departs_from_the_standard_is_diagnosed():
    source = """const target = new EventTarget();
    target.addEventListener("x", () => console.log("bubble"));
    target.addEventListener("x", () => console.log("capture"), true);
    setInterval(() => target.dispatchEvent(new Event("x")), 100);"""
    status, [result] = run(source, "chromium", "--wait", 2)
    assert (status, result["line"]) == (1, 1)
    assert [each["name"] for each in result["diagnosis"]] == ["plain-targets-ignore-capture"]


def test_a_page_with_its_markup_clicks_and_requests():
    write("body.html", "<button id=go>go</button>")
    source = "go.onclick = async () => console.log((await fetch('https://a.example/x')).status)"
    status, [result] = run(source, "chromium", "--html-body", "body.html", "--click", "#go")
    assert (status, result["log"]) == (0, ["200"])
    source = "fetch('/x').then((response) => response.text()).then(console.log)"
    status, [result] = run(source, "chromium", "--response", "/x=body.html")
    assert (status, result["log"]) == (0, ["<button id=go>go</button>"])


def test_a_top_level_await_runs_in_a_target(node):
    script = PUZZLE + 'await null; console.log("resumed"); // the end'
    for options in ([], ["--host", "node"]):
        status, [result] = run(script, "node", *options)
        assert (status, result["log"]) == (0, ["promise", "resumed", "timer"])


def test_a_browser_logs_dialogs_and_the_whole_console():
    script = "alert([1, 2]); console.count(); console.time(); console.group(prompt('?', 'a'));"
    status, [result] = run(script + "console.timeEnd()", "chromium")
    assert (status, result["log"][:3]) == (0, ["1,2", "default: 1", "a"])
    assert result["log"][3].startswith("  default: ")


def test_bad_usage_exits_2():
    write("a.js", PUZZLE)
    assert loopspec("run", "a.js").exit_code == 2
    assert "did you mean" in loopspec("run", "a.js", "exampel").stderr
    done = loopspec("run", write("bad.js", "let a;\nlet 1;"), "example")
    assert (done.exit_code, done.stderr[:15]) == (2, "Error: bad.js:2")


def test_a_target_that_does_not_start_leaves_the_others_logs():
    write("gone.toml", "command = ['./gone']")
    done = loopspec("run", write("a.js", PUZZLE), "gone.toml", "example")
    assert (done.exit_code, "promise timer" in done.stdout) == (2, True)
    assert "Cannot run './gone'" in done.stderr
    status, [result] = run(PUZZLE, "gone.toml", "example")
    assert (status, result["verdict"]) == (2, "pass")


def test_a_browser_is_diagnosed_with_its_own_departures_first():
    """A departure of Chromium's gives this log too. WebKit prints it in most runs."""
    script = """for (const n of [1, 2])
      import("./no.js").catch(() => { console.log(n); setTimeout(() => console.log("timer")) })"""
    results = (run(script, "webkit", "--repeat", 10) for _ in range(5))
    [result] = next(results for status, results in results if status == 1)
    assert all("webkit" in each["browsers"] for each in result["diagnosis"])
    assert (bool(result["diagnosis"]), result.get("known")) == (True, None)


def test_a_refusal_is_given_once():
    Path("latin.js").write_bytes("'é'".encode("latin-1"))
    _, [result] = run("import('./latin.js')", "chromium", "--wait", 2)
    assert result["reason"].count("not UTF-8") == 1


def test_the_answer_to_a_fetch_of_a_missing_file_is_explained():
    write("p.html", "<script>fetch('no.json').then((r) => console.log(r.status))</script>")
    done = loopspec("run", "p.html", "example")
    assert "empty 200" in done.stderr
    write("no.json", "1")
    assert not loopspec("run", "p.html", "example").stderr
    write("p.html", "<script src=no.js></script>")
    assert "empty 200" not in loopspec("run", "p.html", "example").stderr
