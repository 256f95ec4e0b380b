import pytest
from made_up_results import every_standing, file, hostile, result, run
from page_reading import fits_a_phone, is_unharmed, texts, texts_soon
from selenium.webdriver import Keys

from reports import matrix
from reports.compare import compare


@pytest.fixture
def show(tab, tmp_path):
    def show(results, comparison=None):
        path = tmp_path / "report.html"
        path.write_text(matrix.render(results, comparison), encoding="utf-8")
        tab.open(path)

    return show


def test_the_matrix_filters_to_failures(tab, show):
    show(every_standing())
    assert texts(tab, "#sections tbody th") == ["events", "microtasks", "promises", "timers"]
    assert texts(tab, "#rules td") == ["1 failed", "passed", "passed", "not exercised"]
    assert "6/8 judged" in texts(tab, "#targets li")[0]
    assert len(texts(tab, ".result")) == 9

    tab.click("[value=failures]")
    assert texts(tab, "#sections tbody th") == ["microtasks", "timers"]
    assert texts(tab, "#rules tbody a") == ["checkpoint"]
    labels = ["fail", "crash", "timeout", "unexpected pass", "known late"]
    assert texts(tab, "summary .tag") == labels

    tab.keys(Keys.ARROW_RIGHT)
    assert texts(tab, "summary .tag") == labels[:-1]


def test_a_cell_lists_its_results_and_search_narrows_them(tab, show):
    show(every_standing())
    tab.click('[data-target="0"][data-section=timers]')
    assert texts(tab, "#count") == ["3 results for sim in timers"]
    tab.click("[type=search]")
    tab.keys("CRASH tim")
    assert texts(tab, ".result .name") == ["timers/death"]
    assert texts_soon(tab, ".facts pre") == ["Segmentation fault"]

    show(every_standing())
    tab.click('[data-target="1"][data-rule=checkpoint]')
    assert texts(tab, ".result .target") == ["good"]
    tab.click("#clear")
    assert texts(tab, "#count") == ["9 results"]


def test_the_matrix_is_one_tab_stop_with_arrow_keys_inside(tab, show):
    show(every_standing())
    tab.click("[type=search]")
    tab.keys(Keys.TAB)
    tab.keys(Keys.ARROW_DOWN)
    tab.keys(Keys.ARROW_RIGHT)
    tab.keys(Keys.ENTER)
    assert texts(tab, "#count") == ["1 result for good in microtasks"]
    assert len(texts(tab, "#sections .cell[tabindex='0']")) == 1


def test_a_failure_shows_all_that_is_needed_to_mend_it(tab, show):
    show(every_standing())
    assert texts_soon(tab, "tr.wrong > *") == ["2", "timer", "micro"]
    assert texts(tab, ".detail .line")[1] == "queueMicrotask(() => console.log('micro'));"
    assert texts(tab, ".facts dd") == [
        "micro",
        "Microtasks go first.",
        "no-checkpoint It never drains the queue.",
        "https://example.org/#c",
        "loopspec test sim -k microtasks/before-timersCopy",
    ]
    assert fits_a_phone(tab)


def test_a_log_that_stops_early_is_marked_past_its_end(tab, show):
    lines = [f"line {number}" for number in range(1, 1001)]
    show(file(run(result("a", "fail", log=lines[:700], nearest=lines, line=701))))
    assert texts_soon(tab, "tr.wrong > *") == ["701", "end of the log", "line 701"]


def test_a_long_list_comes_a_page_at_a_time(tab, show):
    show(file(run(*(result(f"{number:03}") for number in range(70)))))
    assert len(texts(tab, ".result")) == 50
    tab.click("#more")
    assert texts(tab, ".result .name") == [f"{number:03}" for number in range(70)]
    assert texts(tab, "#more") == []


def test_changes_can_be_listed(tab, show):
    old, new = (file(run(result("a", verdict), result("b"))) for verdict in ("pass", "fail"))
    show(new, compare(old, new))
    tab.click("[value=changed]")
    assert texts(tab, "summary .tag") == ["fail", "broke (was pass)"]


@pytest.mark.parametrize("coloured", [1, 0])
def test_hostile_text_stays_text(tab, show, monkeypatch, coloured):
    monkeypatch.setattr(matrix, "COLOURED", coloured)
    show(hostile())
    assert texts_soon(tab, "tr.wrong td")[0].startswith("</script><img src=x")
    assert r"\x00\x1b[31m\u202e\ud800" in texts(tab, ".detail .line")[0]
    tab.click("#sections .cell")
    assert len(texts(tab, ".result")) == 1
    assert is_unharmed(tab)
    assert fits_a_phone(tab)
