import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from made_up_results import HOSTILE, every_standing, file, hostile, result, run, wrong_order
from markdown_it import MarkdownIt

from reports import badge, junit, markdown, storage, wording, wpt, write_all
from reports.highlight import highlight
from reports.text import file_names, one_line, web_address


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def as_github_shows(text):
    return Parsed(MarkdownIt().enable(["table", "strikethrough"]).render(text))


def test_junit_has_an_outcome_for_each_standing():
    suite = ElementTree.fromstring(junit.render(every_standing()))[0]
    outcomes = {case.get("name"): [each.tag for each in case] for case in suite.iter("testcase")}
    assert outcomes == {
        "microtasks/before-timers": ["failure"],
        "microtasks/chain": ["skipped"],
        "timers/hang": ["error"],
        "timers/death": ["error"],
        "timers/mended": ["failure"],
        "promises/then": [],
        "events/click": ["skipped"],
        "events/endless": ["skipped"],
    }
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("8223")
    assert "loopspec test sim -k microtasks/before-timers" in suite.find("*/failure").text


@pytest.mark.parametrize(
    "flawed",
    [
        run(result("a"), interrupted=True),
        run(result("a"), problems=["A stale entry."]),
        run(result("a"), unlisted={"failed": 1}),
        run(result("a", "unsupported")),
        run(result("a"), result("b", "undecided", log=["hi"])),
        run(result("a"), result("b", "undecided", unsettled="clock")),
        run(result("a"), unlisted={"undecided": 1}),
    ],
)
def test_a_flawed_run_is_green_nowhere(flawed):
    assert ElementTree.fromstring(junit.render(file(flawed))).get("errors") == "1"
    assert json.loads(badge.endpoint(flawed))["color"] != "brightgreen"
    assert "✅" not in markdown.summary(file(flawed))


def test_a_run_that_fails_with_no_failure_says_why_in_every_summary():
    mended = run(result("a"), result("b", known="listed"))
    summary = markdown.summary(file(mended))
    assert "❌ **FAILED**: 1 passed, 1 passed unexpectedly, 2/2 judged" in summary
    assert "| Passed unexpectedly |" in summary
    assert json.loads(badge.endpoint(mended))["message"].endswith(", 1 unexpected pass")
    stale = run(result("a"), problems=["A stale entry."])
    assert "**FAILED**: 1 passed, 1 other problem" in markdown.summary(file(stale))
    assert json.loads(badge.endpoint(stale))["message"].endswith(", 1 problem")


def test_a_failure_shows_both_logs_with_the_wrong_line_marked():
    assert wording.details(wrong_order()).split("\n\n")[1].split("\n") == [
        "       printed  nearest permitted",
        "    1  start    start",
        ">   2  timer    micro",
        "    3  micro    timer",
    ]


def test_wptreport_states_an_expectation_only_where_it_differs():
    report = json.loads(wpt.render(every_standing().runs[0]))
    assert [(test["status"], test.get("expected")) for test in report["results"]] == [
        ("FAIL", "PASS"),
        ("FAIL", None),
        ("TIMEOUT", "PASS"),
        ("CRASH", "PASS"),
        ("PASS", "FAIL"),
        ("PASS", None),
        ("PRECONDITION_FAILED", None),
        ("SKIP", None),
    ]
    assert all(report["run_info"][key] for key in ("product", "browser_version", "os", "revision"))


def test_wptreport_has_a_revision_that_looks_like_a_commit():
    runs = [run(loopspec="1.0"), run(loopspec="1.0", target="other"), run(loopspec="1.1"), run()]
    revisions = [json.loads(wpt.render(each))["run_info"]["revision"] for each in runs]
    assert all(re.fullmatch("[0-9a-f]{40}", each) for each in revisions)
    assert revisions[0] == revisions[1] != revisions[2]


def test_badges_and_the_table_show_judged_out_of_total():
    results = every_standing()
    assert json.loads(badge.endpoint(results.runs[0])) == {
        "schemaVersion": 1,
        "label": "event loop: sim",
        "message": "2 passed, 6/8 judged, 1 unexpected pass",
        "color": "red",
    }
    assert json.loads(badge.endpoint(results.runs[1]))["color"] == "brightgreen"
    assert "2 passed, 6/8 judged" in badge.svg(results.runs[0])
    assert "| sim | 1.0 | 2 | 4 | 6/8 |" in markdown.table(results)


def test_hostile_text_stays_text_in_xml():
    results = hostile()
    suite = ElementTree.fromstring(junit.render(results))[0]
    assert suite.get("name") == one_line(HOSTILE)
    assert r"\x00\x1b[31m\u202e\ud800\uffff" in suite.find("*/failure").text
    picture = ElementTree.fromstring(badge.svg(results.runs[0]))
    assert "</script><img" in picture[0].text


@pytest.mark.parametrize("render", [markdown.summary, markdown.table])
def test_hostile_text_stays_text_in_markdown(render):
    shown = as_github_shows(render(hostile()))
    assert not {"img", "a", "h1", "em", "s"} & set(shown.tags)
    assert shown.text.count(one_line(HOSTILE)) >= 2
    assert "\x1b" not in shown.text


@pytest.mark.parametrize("source", [HOSTILE, "a = `x\n${y}`;\n\n/* 1\n2 */ b // c", "\n\nx", ""])
def test_highlighting_keeps_every_character_and_line(source):
    assert Parsed(highlight(source)).text == Parsed(highlight(source, "text")).text
    assert highlight(source).count('class="line"') == source.count("\n") + 1


@pytest.mark.parametrize(
    "url", ["javascript:x", " javascript:x", "data:text/html,x", "//a.org", 'https://a"b', "a.html"]
)
def test_only_web_addresses_become_links(url):
    assert web_address(url) == ""


def test_target_names_become_safe_and_distinct_file_names():
    names = [
        "node",
        "Node",
        "node-2",
        "../../x",
        "a.py:Loop",
        "a.py/Loop",
        "CON",
        "日本",
        "",
        "y" * 999,
    ]
    assert file_names(names) == [
        *("node", "node-2", "node-2-2", "x", "a.py-loop", "a.py-loop-2", "con_"),
        *("unnamed", "unnamed-2", "y" * 80),
    ]


def test_the_result_file_keeps_every_character(tmp_path):
    [run] = storage.load(write_all(hostile(), tmp_path)[0]).runs
    assert [run.model_copy(update={"causes": []})] == hostile().runs


def test_a_second_run_replaces_its_own_files(tmp_path):
    assert write_all(every_standing(), tmp_path) == write_all(every_standing(), tmp_path)


def test_other_peoples_files_survive(tmp_path):
    theirs = {
        "junit.xml": '<testsuites name="pytest"/>',
        "summary.md": "# Our notes\n\n" + markdown.table(every_standing()),
        "report.html": "<!doctype html>",
        "results.json": '{"score": 1}',
        "notes.txt": "keep",
    }
    for name, text in theirs.items():
        (tmp_path / name).write_text(text)
    paths = write_all(every_standing(), tmp_path)
    assert {name: (tmp_path / name).read_text() for name in theirs} == theirs
    assert [path.name for path in paths[:2]] == ["results.loopspec.json", "report.loopspec.html"]


@pytest.mark.parametrize("room", [markdown.STEP_SUMMARY_LIMIT - 5, 900, 10])
def test_the_step_summary_is_appended_within_its_limit(tmp_path, monkeypatch, room):
    summary = tmp_path / "step"
    earlier = "x" * (markdown.STEP_SUMMARY_LIMIT - room)
    summary.write_text(earlier)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    write_all(every_standing(), tmp_path / "out")
    added = summary.read_text(encoding="utf-8").removeprefix(earlier)
    assert summary.stat().st_size <= markdown.STEP_SUMMARY_LIMIT
    assert ("| ❌ sim | 1.0 | 1 | 3 | 1 | 1 | 6/8 |" in added) == (room > 10)
    assert ("does not fit" in added) == (room == 900)
    assert added.count("<details>") == added.count("</details>")


def test_a_step_summary_that_cannot_be_written_costs_only_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "missing" / "step"))
    assert write_all(every_standing(), tmp_path)
    assert "GITHUB_STEP_SUMMARY was not written" in caplog.text


def test_making_results_does_not_load_what_renders_them():
    code = "import sys, reports.results, reports.tally; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "reports.results" in loaded
    assert not {"jinja2", "junitparser", "pygments"} & set(loaded)
