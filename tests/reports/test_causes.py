"""Causes in the result file and the summary, and what is written for a target's maintainers."""

import json
import shutil
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest
from made_up_results import CHECKPOINT, every_standing, file, hostile, result, run, wrong_order
from needs import require

import reports
import spec_model
from conformance import scenario
from reports import markdown, storage, upstream
from reports.merge import merge
from reports.repro import stand_alone
from reports.results import NamedDeparture, Repro


def causes(results):
    return json.loads(storage.dumps(results))["runs"][0]["causes"]


def failure(name, *departures, script=""):
    diagnosis = [NamedDeparture(name=each) for each in departures]
    return result(name, "fail", rule=CHECKPOINT, diagnosis=diagnosis, script=script)


def test_each_failure_is_in_exactly_one_cause():
    assert [
        (each["departures"], each["rule"], each["results"]) for each in causes(every_standing())
    ] == [
        ([], None, ["timers/death"]),
        ([], None, ["microtasks/chain"]),
        (["no-checkpoint"], "checkpoint", ["microtasks/before-timers"]),
        ([], None, ["timers/hang"]),
    ]


def test_the_causes_of_shards_add_up_with_the_largest_and_its_smallest_program_first():
    shards = (
        file(run(failure("unnamed"), failure("long", "a", script="12"))),
        file(run(failure("short", "a", script="1"))),
    )
    assert causes(merge(shards)) == [
        {"departures": ["a"], "rule": "checkpoint", "results": ["short", "long"]},
        {"departures": [], "rule": "checkpoint", "results": ["unnamed"]},
    ]


def test_two_departures_together_are_a_cause_only_if_one_never_shows_alone():
    results = [failure("1", "a"), failure("2", "a"), failure("3", "b")]
    results += [failure("4", "a", "b"), failure("5", "a", "c")]
    found = {" ".join(each["departures"]): each["results"] for each in causes(file(run(*results)))}
    assert found == {"a": ["1", "2", "4"], "a c": ["5"], "b": ["3"]}


def test_a_file_without_causes_gets_them(tmp_path):
    old = {"format": 1, "runs": [{"target": "t", "results": [{"name": "x", "verdict": "fail"}]}]}
    (tmp_path / "old.json").write_text(json.dumps(old))
    assert [each["results"] for each in causes(storage.load(tmp_path / "old.json"))] == [["x"]]


def test_the_summary_details_one_program_for_each_cause():
    results = [failure(f"n{n}", "a", script=f"script {n}") for n in range(30)]
    text = markdown.summary(file(run(*results)))
    assert ("a (30 failures)" in text, text.count("program:"), "n29" in text) == (True, 1, True)


def test_the_text_has_the_program_both_logs_and_the_rule(tmp_path):
    reports.write_all(file(run(wrong_order())), tmp_path)
    text = (tmp_path / "causes/sim/no-checkpoint.md").read_text()
    parts = [wrong_order().script, "start\ntimer\nmicro", "start\nmicro\ntimer", CHECKPOINT.url]
    assert [part for part in [*parts, "sim 1.0", "no-checkpoint.js"] if part not in text] == []


def test_users_text_stays_text_in_a_script():
    group = hostile().runs[0]
    group.results[0].script, group.results[0].html = "console.log('only this');", ""
    [text] = [text for name, text in upstream.files(group).items() if name.endswith(".js")]
    assert spec_model.profile(text).usual == ["only this", "PASS"]


def test_a_page_and_its_files_are_shown_as_what_they_are(tmp_path):
    page = {"script": "<script src=a.js></script>", "page": True}
    results = [
        result("plain", "crash", **page),
        result("with files", "timeout", **page, files={"../a.js": "work();"}),
    ]
    for _ in range(2):
        paths = reports.write_all(file(run(*results)), tmp_path)
    names = {path.name for path in paths if "causes" in path.parts[-3:]}
    assert names == {"crash.html", "crash.md", "timeout.cjs", "timeout.md"}
    text = (tmp_path / "causes/sim/timeout.md").read_text()
    assert "this page:\n\n```html\n<script src=a.js></script>\n```" in text
    assert "with the file ../a.js:\n\n```js\nwork();\n```" in text
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert "page:\n<script src=a.js></script>\n\nfile ../a.js:\nwork();" in summary


@pytest.mark.parametrize(("is_page", "path"), [(True, "/"), (False, "/loopspec-test.js")])
def test_a_program_with_files_comes_with_its_server(tmp_path, is_page, path):
    require(shutil.which("node"), "install Node.js")
    program = result("x", script="the program", page=is_page, files={"lib/é.mjs": "1;\n2;"})
    (tmp_path / "test.cjs").write_text(stand_alone(program, "").text)
    with subprocess.Popen(
        ["node", tmp_path / "test.cjs"], stdout=subprocess.PIPE, text=True
    ) as node:
        try:
            address = node.stdout.readline().split("/")[2]

            def get(path):
                with closing(HTTPConnection(address, timeout=10)) as connection:
                    connection.request("GET", path)
                    answer = connection.getresponse()
                    return answer.status, answer.headers.get_content_type(), answer.read().decode()

            assert get("/lib/%C3%A9.mjs") == (200, "text/javascript", "1;\n2;")
            assert (get("/")[1], get("/absent")[0], get("/%")[0]) == ("text/html", 404, 404)
            assert get(path)[2].index("const verdict") < get(path)[2].index("the program")
        finally:
            node.kill()


def script_for(name, orders=None):
    shipped = scenario.load(scenario.SHIPPED / f"{name}.toml")
    repro = Repro(orders=orders or shipped.permitted, host=shipped.host, module=shipped.module)
    return stand_alone(result(name, script=shipped.script, repro=repro), "").text


@pytest.mark.parametrize(
    "name", ["timers/zero-delays-keep-their-order", "node/module-microtasks-before-ticks"]
)
@pytest.mark.parametrize(("orders", "last"), [(None, "PASS"), ([["another order"]], "FAIL")])
def test_a_script_tests_its_program_in_node(tmp_path, name, orders, last):
    require(shutil.which("node"), "install Node.js")
    (tmp_path / "test.cjs").write_text(script_for(name, orders))
    done = subprocess.run(["node", tmp_path / "test.cjs"], capture_output=True, text=True)
    assert (done.stdout.split()[-1], done.returncode) == (last, last == "FAIL")


@pytest.mark.parametrize(("order", "last"), [("took <time> ms.", "PASS"), ("took .. ms.", "FAIL")])
def test_only_a_placeholder_stands_for_other_text(order, last):
    program = result("x", script="console.log('took', 12, 'ms.')", repro=Repro(orders=[[order]]))
    assert spec_model.profile(stand_alone(program, "").text).usual[-1] == last
