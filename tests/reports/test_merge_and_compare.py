import json
from itertools import permutations

import pytest
from made_up_results import file, result, run

from reports import storage
from reports.compare import compare
from reports.merge import merge
from reports.tally import Tally, by_rule, labels, standing


def test_shards_of_a_target_become_one_run():
    first = run(result("a"), started=20, ended=30, unlisted={"passed": 2})
    second = run(result("b"), started=10, ended=25, unlisted={"passed": 3}, interrupted=True)
    [merged] = merge([file(first), file(second)]).runs
    assert [each.name for each in merged.results] == ["a", "b"]
    assert (merged.started, merged.ended, merged.interrupted) == (10, 30, True)
    assert Tally.of_runs(merged).passes == 7


def test_a_file_given_twice_counts_once():
    results = file(run(result("a"), unlisted={"passed": 2}))
    assert merge([results, results]) == results


def test_versions_of_a_target_stay_apart():
    runs = [run(version="1"), run(version="2"), run(target="other")]
    assert labels(merge([file(*runs)]).runs) == ["sim 1", "sim 2", "other"]


def test_a_duplicate_never_hides_a_failure():
    copies = [
        result("a", log=["right"]),
        result("a", "fail", log=["wrong"]),
        result("a", "fail", log=["excused"], known="browsers"),
        result("a", "unsupported"),
    ]
    for order in permutations(copies):
        [merged] = merge(file(run(copy)) for copy in order).runs[0].results
        assert (standing(merged), merged.log) == ("failed", ["wrong"])
        assert {(seen.log[0], seen.verdict) for seen in merged.seen} == {
            ("right", "pass"),
            ("wrong", "fail"),
            ("excused", "fail"),
        }


def test_a_known_failure_does_not_hide_an_unexpected_pass():
    copies = [result("a", "fail", known="listed"), result("a", known="listed")]
    [problem] = merge(file(run(copy)) for copy in copies).runs[0].problems
    assert "a is listed as a known failure" in problem


def test_different_programs_with_one_name_both_stay():
    results = [result("a", script="1"), result("a", script="2"), result("a (2)", script="3")]
    merged = merge([file(run(*results))]).runs[0].results
    assert [(each.name, each.script) for each in merged] == [
        ("a", "1"),
        ("a (3)", "2"),
        ("a (2)", "3"),
    ]


@pytest.mark.parametrize(
    ("before", "after", "known", "kind", "regressions"),
    [
        ("pass", "pass", None, None, 0),
        ("pass", "fail", None, "broke", 1),
        ("pass", "late", None, "broke", 1),
        ("pass", "timeout", None, "broke", 1),
        ("pass", "crash", None, "broke", 1),
        ("pass", "fail", "listed", "broke", 1),
        ("fail", "crash", None, None, 0),
        ("fail", "pass", None, "fixed", 0),
        ("fail", "unsupported", None, "no longer judged", 0),
        ("pass", "undecided", None, "lost", 1),
        ("pass", "undecided", "listed", "lost", 1),
        ("pass", "unsupported", None, "lost", 1),
        ("unsupported", "pass", None, None, 0),
        ("unsupported", "fail", None, "new failure", 1),
        (None, "fail", None, "new failure", 1),
        (None, "fail", "listed", None, 0),
    ],
)
def test_what_counts_as_a_regression(before, after, known, kind, regressions):
    old = run(result("a", before)) if before else run()
    comparison = compare(file(old), file(run(result("a", after, known=known))))
    assert [change.kind for change in comparison.changes] == ([kind] if kind else [])
    assert comparison.regressions == regressions


@pytest.mark.parametrize(
    ("before", "unsettled", "regressions"),
    [("unsupported", "log", 1), ("undecided", "log", 0), ("undecided", "clock", 1)],
)
def test_a_log_that_cannot_be_judged_may_hide_a_new_failure(before, unsettled, regressions):
    new = run(result("a", "undecided", unsettled=unsettled))
    assert compare(file(run(result("a", before))), file(new)).regressions == regressions


def test_a_pass_on_a_host_that_the_target_has_dropped_is_lost():
    comparison = compare(
        file(run(result("a"), result("b"))), file(run(result("a"), left_out=["b"]))
    )
    assert [(change.kind, change.name) for change in comparison.changes] == [("lost", "b")]


def test_an_excused_failure_does_not_hide_an_undecided_copy():
    copies = [result("a", "fail", known="browsers"), result("a", "undecided", log=["hi"])]
    [merged] = merge(file(run(copy)) for copy in copies).runs[0].results
    assert standing(merged) == "undecided"


def test_a_rule_that_one_shard_passed_and_another_doubts_is_in_doubt():
    shards = [run(result("a", rules=["r"])), run(result("b", "fail", suspects=["r"]))]
    assert by_rule(merge(map(file, shards)).runs[0])["r"].worst == "undecided"


def test_the_baseline_is_the_same_version_or_else_the_last():
    old = file(run(result("a", "fail"), version="1"), run(result("a"), result("b"), version="2"))
    assert not compare(old, file(run(result("a", "fail"), version="1"))).changes
    upgraded = compare(old, file(run(result("a", "fail"), version="3")))
    assert upgraded.headline == (
        "1 regressed, 0 fixed, 1 compared, 2 only in the old run, 1 of which passed"
    )


@pytest.mark.parametrize("other", [{"page": True}, {"files": {"a.js": "2"}}, {"clicks": ["p"]}])
def test_the_same_text_is_another_program_as_a_page_or_with_other_files(other):
    one = result("a", script="1", files={"a.js": "1"}, origin="generated")
    two = one.model_copy(update=other)
    assert len(merge([file(run(one, two, one))]).runs[0].results) == 2
    assert compare(file(run(one)), file(run(two))).compared == 0


def test_an_edited_scenario_is_compared_whatever_its_name():
    old, new = result("generated/a", script="1"), result("generated/a", "fail", script="2")
    assert [each.kind for each in compare(file(run(old)), file(run(new))).changes] == ["broke"]


@pytest.mark.parametrize(
    ("key", "origins"),
    [({}, ["generated", "generated", "shrunk", None]), ({"origin": None}, [None] * 4)],
)
def test_a_file_without_origins_gets_them_from_the_names(tmp_path, key, origins):
    names = ["generated/1-1", "exhaustive/1", "found/a", "timers/a"]
    results = [{"name": name, "verdict": "pass", **key} for name in names]
    (tmp_path / "r.json").write_text(json.dumps({"runs": [{"target": "t", "results": results}]}))
    assert [each.origin for each in storage.load(tmp_path / "r.json").runs[0].results] == origins


def test_generated_programs_are_compared_only_with_themselves():
    def drawn(passing, failing):
        keys = {"origin": "generated"}
        return file(
            run(result("1", script=passing, **keys), result("2", "fail", script=failing, **keys))
        )

    old, new = drawn("a", "b"), drawn("c", "d")
    comparison = compare(old, new)
    assert [each.kind for each in comparison.changes] == ["new failure"]
    assert (comparison.compared, compare(old, old).compared) == (0, 2)


def test_a_target_that_was_not_run_again_is_named():
    old = file(run(result("a")), run(result("a"), target="other"))
    assert compare(old, file(run(result("a")))).headline.endswith("(not run now: other)")
