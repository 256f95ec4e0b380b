import json

import pytest
from click.testing import CliRunner
from made_up_results import every_standing, file, hostile, result, run

from conformance.cli import terminal
from conformance.cli.main import loopspec
from reports import storage

LEAST = {
    "format": 1,
    "runs": [
        {"target": "t", "version": "1", "results": [{"name": "a", "verdict": "fail", "log": ["x"]}]}
    ],
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(*arguments):
    return CliRunner().invoke(loopspec, ["report", *map(str, arguments)], catch_exceptions=False)


def saved(path, results):
    path.parent.mkdir(exist_ok=True)
    path.write_text(storage.dumps(results))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_with_only_the_fixed_keys_gives_every_report(tmp_path, encoding):
    (tmp_path / "in.json").write_text(json.dumps(LEAST, indent=2), encoding, newline="\r\n")
    done = report("in.json", "--out", "out")
    assert done.exit_code == 0
    assert "t: 1 failed, 1/1 judged" in done.output
    written = {
        path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.glob("out/**/*.*")
    }
    assert written == {
        *("results.json", "report.html", "junit.xml", "summary.md", "table.md"),
        *("wptreport/t.json", "badges/t.json", "badges/t.svg"),
    }


def test_files_and_folders_merge(tmp_path):
    saved(tmp_path / "one" / "results.json", file(run(result("a"))))
    saved(tmp_path / "two.json", file(run(result("b", "unsupported"))))
    assert "sim: 1 passed, 1/2 judged" in report("one", "two.json").output
    assert len(storage.load(tmp_path / "loopspec-out/report/results.json").runs[0].results) == 2


def test_a_regression_exits_1_and_a_fix_does_not(tmp_path):
    good = saved(tmp_path / "good.json", file(run(result("a"))))
    bad = saved(tmp_path / "bad.json", file(run(result("a", "fail"))))
    fixed = report(good, "--against", bad)
    assert (fixed.exit_code, "fixed: a on sim (fail -> pass)" in fixed.output) == (0, True)
    broke = report(bad, "--against", good, "--out", "out")
    assert (broke.exit_code, "broke: a on sim (pass -> fail)" in broke.output) == (1, True)
    summary = (tmp_path / "out/summary.md").read_text(encoding="utf-8")
    assert "| broke | sim | a | pass | fail |" in summary


def test_a_lost_pass_is_a_regression_in_every_report(tmp_path):
    old = saved(tmp_path / "old.json", file(run(result("a"), result("b"))))
    new = saved(tmp_path / "new.json", file(run(result("a"), result("b", "unsupported"))))
    done = report(new, "--against", old, "--out", "out")
    assert (done.exit_code, "lost: b on sim (pass -> unsupported)" in done.output) == (1, True)
    assert json.loads((tmp_path / "out/badges/sim.json").read_text())["color"] == "red"
    assert 'errors="1"' in (tmp_path / "out/junit.xml").read_text()
    assert storage.load(tmp_path / "out/results.json").runs[0].problems == []


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ([run(result("a"))], [run(result("b"))], 3),
        ([run(result("a"))], [run(result("a"), target="renamed")], 3),
        ([run(result("a"))], [], 3),
        ([], [run(result("a"))], 3),
        ([run(result("a", "unsupported"))], [run(result("a", "unsupported"), result("b"))], 3),
        ([run(result("a"), result("b"))], [run(result("a"), interrupted=True)], 3),
        ([run(result("a")), run(result("a"), target="t")], [run(result("a")), run(target="t")], 3),
        ([run(result("a"))], [run(result("a")), run(result("a"), target="added")], 0),
    ],
)
def test_a_comparison_in_which_a_regression_could_not_show_is_not_green(tmp_path, old, new, status):
    paths = saved(tmp_path / "new.json", file(*new)), saved(tmp_path / "old.json", file(*old))
    assert report(paths[0], "--against", paths[1], "--out", "out").exit_code == status
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert ('class="note passed"' in page) == (status == 0)


def test_a_comparison_names_the_old_run_and_the_passes_that_were_not_run_again(tmp_path):
    saved(tmp_path / "old.json", file(run(result("a"), result("b"), version="0.9", ended=86400)))
    saved(tmp_path / "new.json", file(run(result("a"))))
    done = report("new.json", "--against", "old.json", "--out", "out")
    summary = (tmp_path / "out/summary.md").read_text(encoding="utf-8").replace("\\", "")
    headline = "0 regressed, 0 fixed, 1 compared, 1 only in the old run, 1 of which passed"
    assert (done.exit_code, headline in done.output, f"❓ {headline}" in summary) == (0, True, True)
    for text in (done.output, summary):
        assert "The old run is old.json (sim 0.9, 1970-01-02 00:00 UTC)." in text


def test_an_unexpected_pass_is_not_summed_up_as_0_failed(tmp_path):
    path = saved(tmp_path / "r.json", file(run(result("a"), result("b", known="listed"))))
    assert report(path).output.startswith("sim: 1 passed, 1 passed unexpectedly, 2/2 judged\n")


def test_the_table_of_targets_has_a_column_for_unexpected_passes(capsys):
    terminal.show_summary([run(result("a"), result("b", known="listed")), run(target="other")])
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert rows[1][-2:] == ["unexpected", "judged/total"]
    assert rows[3] == ["sim", "1.0", "1", "0", "0", "0", "1", "2/2"]


def test_neither_an_input_nor_the_baseline_is_overwritten(tmp_path):
    old = saved(tmp_path / "out" / "results.json", file(run(result("a"))))
    new = saved(tmp_path / "new.json", file(run(result("a"), result("b"))))
    before = old.read_bytes()
    assert report(new, "--against", old, "--out", "out").exit_code == 0
    assert report("out", new, "--out", "out").exit_code == 0
    assert old.read_bytes() == before


def test_the_terminal_gets_no_control_characters(tmp_path):
    done = report(
        saved(tmp_path / "r.json", hostile()), "--against", saved(tmp_path / "o.json", file())
    )
    assert r"\x00\x1b[31m" in done.output
    assert "\x00" not in done.output


def test_a_file_cut_anywhere_is_called_cut_short(tmp_path):
    results = file(run(result("é\\", "fail", line=12, seconds=1.5e-7), interrupted=True))
    path = tmp_path / "cut.json"
    for whole in (storage.dumps(results).strip(), results.model_dump_json(indent=1)):
        for length in range(1, len(whole.encode())):
            path.write_bytes(whole.encode()[:length])
            with pytest.raises(storage.BadResults, match="cut short"):
                storage.load(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("<html>", "line 1, column 1: not JSON"),
        ('{"format": 1,, "runs": []}', "line 1, column 14: not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "not a result file"),
        ('{"format": 2, "suites": []}', "format 2 is newer than format 1"),
        (json.dumps(LEAST).replace("fail", "ok"), "runs[0].results[0].verdict: Input should be"),
        ('{"runs": [{"target": "t", "results": [], "ended": NaN}]}', "runs[0].ended"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_gets_one_message(tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content)
    done = report("bad.json")
    assert done.exit_code == 2
    assert done.stderr.startswith("Error: bad.json: ")
    assert cause in done.stderr


def test_a_missing_file_and_an_unwritable_folder_are_named(tmp_path):
    assert "missing.json: No such file" in report("missing.json").stderr
    path = saved(tmp_path / "r.json", every_standing())
    done = report(path, "--out", "r.json/below")
    assert (done.exit_code, "cannot be written" in done.stderr) == (2, True)
