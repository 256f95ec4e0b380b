"""The HTML report, in a real browser."""

from pathlib import Path

import pytest
from made_up_results import CHECKPOINT, every_standing, file, hostile, result, run, wrong_order
from page_reading import fits_a_phone, is_unharmed, texts, texts_soon
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from reports import listing, matrix
from reports.compare import compare
from reports.repro import stand_alone
from reports.results import NamedDeparture, Repro

CONTRAST = Path(__file__).with_name("report_contrast.js").read_text(encoding="utf-8")
VIEW = """const all = (selector) => [...document.querySelectorAll(selector)];
    return {
      controls: [...new FormData(byId("filters"))],
      count: byId("count").textContent,
      rows: all("#list summary").length,
      open: all("[open] > summary").map((node) => node.textContent),
      pressed: all("[aria-pressed=true]").map((node) => node.ariaLabel),
      hidden: all("[hidden]").length,
    }"""


@pytest.fixture
def show(tab, tmp_path):
    def show(results, old=None, fragment=""):
        path = tmp_path / "report.html"
        comparison = old and compare(old, results, "old.json")
        path.write_text(matrix.render(results, comparison), encoding="utf-8")
        tab.open(path, fragment)
        return path

    return show


def failure(name, departure, **keys):
    keys["diagnosis"] = [NamedDeparture(name=departure, text=f"About {departure}.")]
    return wrong_order().model_copy(update={"name": name, **keys})


def crowd():
    """Sixteen targets, with names that are hard to fit, and thirty sections."""
    names = ["node", "node-mock-timers", "WWWWWWWWWW", "loops/hasty.py:Loop", *"abcdefghijkl"]
    results = [result(f"section-{n:02}/a") for n in range(30)]
    results.append(failure("section-00/b", "old", known="listed"))
    return file(*(run(*results, target=name, version="156.0.8078.159") for name in names))


def cell(section_or_rule, target=0):
    return f'[data-name="{section_or_rule}"] [data-target="{target}"] .cell'


def click(tab, selector):
    """Selenium alone would scroll what is above the window to just under the filters."""
    node = tab.driver.find_element("css selector", selector)
    tab.run("arguments[0].scrollIntoView({ block: 'nearest' })", node)
    node.click()


def choose(tab, control, label):
    click(tab, f'[name={control}] [value="{label}"]')


def found(tab, query):
    tab.run(
        """const box = document.querySelector("[type=search]");
        box.value = arguments[0];
        box.dispatchEvent(new Event("input", { bubbles: true }))""",
        query,
    )
    return names(tab)


def names(tab, where="#list"):
    script = "return [...document.querySelectorAll(arguments[0])].map((n) => n.firstChild.data)"
    return tab.run(script, f"{where} .name")


def box(tab, selector):
    return tab.run("return document.querySelector(arguments[0]).getBoundingClientRect()", selector)


def is_in_sight(tab, selector):
    """Whether its middle is in the window, and neither covered nor scrolled out of its box."""
    return tab.run(
        """const node = document.querySelector(arguments[0]);
        const { x, y, width, height } = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(x + width / 2, y + height / 2))""",
        selector,
    )


def soon(tab, holds):
    WebDriverWait(tab.driver, 10, 0.02).until(lambda _: holds())


def painted(tab):
    tab.run("return new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


@pytest.mark.parametrize("size", [(1280, 800), (390, 844)])
def test_the_verdict_and_the_largest_cause_are_on_the_first_screen(tab, show, size):
    tab.size(*size)
    failures = [failure("a", "rare"), failure("z", "common", script="1;"), failure("b", "common")]
    known = [failure(f"known {n}", "excused", known="listed") for n in range(3)]
    failing = run(*failures, *known, ended=86400)
    show(file(*crowd().runs, failing))
    assert texts(tab, "h1") == ["FAILED: sim 1.0, among 17 targets"]
    assert tab.driver.title.startswith("FAILED: sim 1.0, among 17 targets, 1970-01-02 00:00 UTC")
    assert names(tab, "#causes")[:3] == ["common", "rare", "excused"]
    assert texts(tab, "#causes [open] .line") == ["1;"]
    assert is_in_sight(tab, "#causes .line")
    assert names(tab)[:3] == ["z", "b", "a"]

    click(tab, "#causes .example button")
    assert texts(tab, "#count") == ["2 results for sim with the cause common"]
    assert is_in_sight(tab, "#list summary")


def test_a_fuzz_report_leads_with_every_shrunk_program(tab, show):
    def unnamed(name, script, origin):
        return result(name, "fail", rule=CHECKPOINT, script=script, origin=origin)

    results = [
        failure("found/a", "a", script="one", origin="shrunk"),
        failure("generated/1", "a", origin="generated"),
        *(unnamed("found/b", "two", "shrunk"), unnamed("found/c", "three", "shrunk")),
    ]
    show(file(run(*results, seed=7, unlisted={"passed": 99})))
    assert texts(tab, "#causes .line") == ["one", "two", "three"]
    assert texts(tab, ".extent")[0].startswith("Ran 100 programs with seed 7, and 3 shrunk")
    assert texts(tab, "#sections") == []


def test_the_filters_narrow_the_causes_the_matrix_and_the_list(tab, show):
    show(every_standing())
    assert texts(tab, "#sections tbody th") == ["events", "microtasks", "promises", "timers"]
    assert texts(tab, "#rules td") == ["1 failed", "passed", "passed", "not exercised"]
    assert "6/8 judged" in texts(tab, "#targets li")[0]
    assert len(names(tab)) == 9

    click(tab, "[value=failures]")
    assert texts(tab, "#sections tbody th") == ["microtasks", "timers"]
    assert texts(tab, "#rules tbody a") == ["checkpoint"]
    assert texts(tab, "#list summary .tag") == ["crash", "fail", "timeout", "known late"]

    tab.keys(Keys.ARROW_RIGHT)
    assert texts(tab, "#list summary .tag") == ["crash", "fail", "timeout", "unexpected pass"]
    assert names(tab, "#causes") == ["crashes", "no-checkpoint", "hangs", "passed unexpectedly"]


def test_a_cell_lists_its_results(tab, show):
    show(every_standing(), fragment="#q=nothing+has+this")
    click(tab, cell("timers"))
    assert texts(tab, "#count") == ["3 results for sim in timers"]
    tab.driver.back()
    soon(tab, lambda: not names(tab))
    assert is_in_sight(tab, cell("timers"))
    tab.driver.forward()
    soon(tab, lambda: names(tab))
    click(tab, "[type=search]")
    tab.keys("CRASH tim")
    assert names(tab) == ["timers/death"]
    assert texts(tab, "#list .facts pre") == ["Segmentation fault"]

    show(every_standing(), fragment="#show=failures")
    click(tab, cell("checkpoint", 1))
    assert texts(tab, "#list .target") == ["good"]
    click(tab, "#clear")
    assert texts(tab, "#count") == ["9 results"]


def test_the_matrix_is_one_tab_stop_with_arrow_keys_inside(tab, show):
    show(every_standing())
    click(tab, "nav [href='#sections']")
    for key in (Keys.TAB, Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER):
        tab.keys(key)
    assert texts(tab, "#count") == ["1 result for good in microtasks"]
    assert len(texts(tab, "#sections .cell[tabindex='0']")) == 1


def test_a_target_is_picked_by_its_whole_name(tab, show):
    show(crowd())
    assert len(names(tab, "#causes")) == 8
    click(tab, "#more-causes")
    assert len(names(tab, "#causes")) == 16
    click(tab, ".pick")
    assert texts(tab, "#count") == ["31 results for node"]
    assert set(texts(tab, ".fold .target")) == {"node"}
    assert texts(tab, "#sections thead th") == ["Section", "node 156.0.8078.159"]


def test_two_targets_show_where_they_differ(tab, show):
    pairs = {
        "same/pass": [("pass", "a"), ("pass", "a")],
        "same/fail": [("fail", "a"), ("fail", "a")],
        "logs/pass": [("pass", "a"), ("pass", "b")],
        "logs/fail": [("fail", "a"), ("fail", "b")],
        "split/one": [("pass", "right"), ("fail", "wrong")],
        "same/alone": [("pass", "a"), ("unsupported", "")],
    }
    runs = [
        run(
            *(result(name, both[at][0], log=[both[at][1]]) for name, both in pairs.items()),
            target=target,
        )
        for at, target in enumerate(["one", "two"])
    ]
    show(file(*runs, run(wrong_order(), target="three")))
    choose(tab, "target", "one")
    choose(tab, "versus", "two")
    assert texts(tab, "#differences") == [
        "Of 5 programs judged on both, one and two differ on 3: 1 that only one passes; "
        "1 that both fail, with different logs; 1 that both pass, with different logs. "
        "Judged on only one of them: 1."
    ]
    assert names(tab) == ["split/one", "logs/fail", "logs/pass"]
    assert texts(tab, "#sections tbody th") == ["logs", "split"]
    click(tab, "#list summary")
    assert texts_soon(tab, "#list .outputs :is(h3, td)") == [
        *("Printed by two fail", "wrong"),
        *("Printed by one pass", "right"),
    ]


def test_search_finds_what_the_page_shows(tab, show):
    page = result("page", script="<p>markup", page=True, files={"lib/a.js": "inFile();"})
    passes = [result("exercise", rules=["clamp"], title="A `tick` of time"), page]
    old = file(run(result(wrong_order().name, log=["printed then"])))
    show(file(run(wrong_order(), *passes)), old)
    for query in ["broke", "checkpoint", "go first", "drains", "log('micro')", '"printed then"']:
        assert found(tab, query) == [wrong_order().name], query
    for query in ["<p>markup", "lib/a.js", "infile()"]:
        assert found(tab, query) == ["page"], query
    assert found(tab, "clamp") == found(tab, '"a tick of"') == ["exercise"]
    assert found(tab, '"first go"') == found(tab, "undefined") == []
    assert found(tab, "ex") == ["exercise", wrong_order().name], "a name comes before a link"


def test_no_summary_is_false(tab, show):
    show(file(run(failure("a", "old", known="listed"))), fragment="#show=unexpected")
    assert texts(tab, "#rules .empty") == [
        "The filter “Unexpected” hides every rule. “All” shows them."
    ]
    assert texts(tab, "#count") == ["0 results (only “Unexpected”)"]

    show(file(run(result("a"), result("b", known="listed"))))
    assert texts(tab, "h1, .lede") == [
        "FAILED: sim 1.0",
        "1 passed, 1 passed unexpectedly, 2/2 judged.",
    ]
    assert names(tab, "#causes") == ["passed unexpectedly"]

    show(file(run(result("a", "unsupported", script="1;"))))
    assert texts(tab, "h1") == ["NOTHING JUDGED: sim 1.0"]
    assert (texts(tab, "#list .line"), texts(tab, ".logs")) == (["1;"], [])


@pytest.mark.parametrize(
    ("new", "tone", "listed"),
    [
        (run(result("s/a"), result("t/b")), "passed", []),
        (run(result("s/a")), "undecided", []),
        (run(result("s/a"), result("t/b", "unsupported")), "failed", ["t/b"]),
        (run(result("s/a"), left_out=["t/b"]), "failed", ["t/b"]),
    ],
)
def test_a_comparison_is_not_green_when_a_pass_has_gone(tab, show, new, tone, listed):
    show(file(new), file(run(result("s/a"), result("t/b"))), "#show=changed")
    [banner] = texts(tab, f"#comparison.{tone}")
    assert ("not run now: t/b on sim" in " ".join(banner.split())) == (tone == "undecided")
    assert names(tab) == listed
    assert names(tab, "#causes") == ["lost"] * len(listed)
    assert texts(tab, ".cell.failed") == ["not judged ▼1"] * len(listed)
    assert len(texts(tab, ".verdict.failed")) == len(listed)


def test_a_comparison_names_the_old_run_and_shows_what_it_printed(tab, show):
    mended = result(
        wrong_order().name, script=wrong_order().script, log=["now"], rules=["checkpoint"]
    )
    old = file(run(wrong_order(), result("timers/a"), version="0.9", ended=86400))
    show(file(run(mended, result("timers/a", "fail"), result("timers/b"))), old)
    assert "old.json (sim 0.9, 1970-01-02 00:00 UTC)" in texts(tab, "#comparison")[0]
    assert texts(tab, ".cell") == ["1/1 ▲1", "1/2 ▼1", "passed ▲1"]
    click(tab, "#list-changes")
    assert texts(tab, ".change") == ["broke (was pass)", "fixed (was fail)"]
    click(tab, "#list .fold:last-child summary")
    assert texts_soon(tab, "#list .outputs h3") == [
        "Printed now pass",
        "Printed in the old run fail",
    ]
    assert texts(tab, "#list tr.wrong > *") == ["2", "timer", "micro"]


def test_a_failure_shows_all_that_is_needed_to_mend_it(tab, show):
    show(file(run(wrong_order())))
    assert texts(tab, "#list tr.wrong > *") == ["2", "timer", "micro"]
    assert texts(tab, "#list .line")[1] == "queueMicrotask(() => console.log('micro'));"
    assert texts(tab, "#list dt")[0] == "Line 2 may be"
    assert texts(tab, "#list dd") == [
        "micro",
        "checkpoint Microtasks go first.",
        "no-checkpoint It never drains the queue.",
        "https://example.org/#c",
        "loopspec test sim -k microtasks/before-timersCopy",
    ]
    assert fits_a_phone(tab)


def test_a_page_is_shown_as_markup_with_its_files(tab, show):
    files = {"lib/a.js": "const a = 1;", "notes.txt": "const b"}
    show(file(run(result("a", script="<script src=lib/a.js></script>", page=True, files=files))))
    assert texts(tab, ".program h3") == ["Page", "lib/a.js", "notes.txt"]
    assert texts(tab, ".program .k") == ["script", "script", "const"]


def test_a_long_log_opens_at_its_wrong_line(tab, show):
    lines = [f"line {number}" for number in range(1, 1001)]
    long = result("b", "fail", log=lines[:700], nearest=lines, line=701)
    show(file(run(result("a"), long)))
    assert texts(tab, "tr.wrong > *") == ["701", "end of the log", "line 701"]
    assert is_in_sight(tab, "#causes tr.wrong")
    click(tab, "nav [href='#results']")
    click(tab, "#list summary")
    texts_soon(tab, "#list tr.wrong")
    assert is_in_sight(tab, "#list tr.wrong")


def test_more_results_take_the_focus(tab, show):
    show(file(run(*(result(f"{number:03}") for number in range(120)))))
    assert len(names(tab)) == 50
    for first in ("050", "100"):
        click(tab, "#more")
        assert texts(tab, ":focus .name") == [first]
        assert is_in_sight(tab, ":focus")
    assert names(tab) == [f"{number:03}" for number in range(120)]
    assert texts(tab, "#more") == []


@pytest.mark.parametrize("width", [1280, 390])
def test_the_head_of_a_matrix_stays_in_sight_and_breaks_no_word(tab, show, width):
    tab.size(width, 600)
    show(crowd())
    assert box(tab, "#filters")["bottom"] < 400
    tab.run("document.querySelector(arguments[0]).focus()", cell("section-25", 9))
    painted(tab)
    head = '#sections th[data-target="9"]'
    assert box(tab, "#sections")["top"] < 0
    assert (is_in_sight(tab, head), is_in_sight(tab, ":focus")) == (True, True)
    assert box(tab, head)["x"] == pytest.approx(box(tab, "td:has(:focus)")["x"], abs=1)
    broken = tab.run(
        """const texts = document.createTreeWalker(document.querySelector("#sections thead"), 4);
        const broken = [];
        for (let node; (node = texts.nextNode()); ) {
          for (const { 0: word, index } of node.data.matchAll(/[^\\s-]+/g)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            const room = node.parentNode.closest("th").offsetWidth;
            const parts = range.getClientRects();
            if (parts.length > 1 || parts[0].width > room) broken.push(word);
          }
        }
        return broken"""
    )
    assert broken == []
    assert fits_a_phone(tab)


def test_every_text_has_contrast_and_every_control_a_name(tab, show):
    results = every_standing()
    code = "// A comment.\nconst a = f(1, 'text');"
    results.runs[0].results += [
        result("doubts/a", "undecided", log=["x"], suspects=["idle"], script=code)
    ]
    results.runs[0].results += [failure("known/a", "old", known="listed")]
    results.runs[0].problems = ["A stale entry."]
    old = file(
        run(result("timers/hang"), result("promises/then", "fail"), result("events/click", "fail"))
    )
    show(results, old, "#target=sim&versus=good")
    tab.run("for (const row of document.querySelectorAll('details')) row.open = true")
    soon(tab, lambda: not texts(tab, "details:not(:has(.detail))"))
    try:
        for scheme in ("dark", "light"):
            tab.colour_scheme(scheme)
            assert tab.run(CONTRAST) == [], scheme
    finally:
        tab.colour_scheme("light")

    command = {"cmd": "Accessibility.getFullAXTree", "params": {}}
    nodes = tab.driver.execute("devtools", command)["value"]["nodes"]
    roles = {"button", "link", "combobox", "searchbox", "radio", "table", "columnheader"}
    named = [
        (node["role"]["value"], node["name"]["value"])
        for node in nodes
        if not node["ignored"] and node["role"]["value"] in roles
    ]
    assert {role for role, _ in named} == roles
    assert [role for role, name in named if not name and role != "table"] == []
    assert ("button", "sim, timers: 2 failed, 1 passed unexpectedly, 2 regressed") in named
    assert (
        "button",
        "sim, idle: in doubt, since 1 result may have broken it, 1 regressed",
    ) in named


def test_reload_back_and_forward_restore_each_view(tab, show):
    results = crowd()
    path = show(results, results)
    steps = [
        lambda: click(tab, "#more"),
        lambda: (choose(tab, "target", "node"), click(tab, "#causes summary")),
        lambda: choose(tab, "versus", "loops/hasty.py:Loop"),
        lambda: click(tab, "[value=failures]"),
        lambda: (click(tab, "[type=search]"), tab.keys("section b"), click(tab, "#list summary")),
        lambda: (click(tab, cell("section-00", 3)), click(tab, "#list summary")),
        lambda: (click(tab, "[value=changed]"), click(tab, "nav [href='#rules']")),
    ]
    views = []
    for step in steps:
        step()
        painted(tab)
        views.append((tab.driver.current_url, tab.run(VIEW)))
    assert len({str(view) for _, view in views}) == len(steps)

    def is_at(url, view):
        soon(tab, lambda: (tab.driver.current_url, tab.run(VIEW)) == (url, view))

    tab.driver.get("about:blank")
    for view in reversed(views):
        tab.driver.back()
        is_at(*view)
    for view in views[1:]:
        tab.driver.forward()
        is_at(*view)
        tab.driver.refresh()
        is_at(*view)
    tab.open(path, "#" + views[4][0].partition("#")[2])
    is_at(*views[4])
    assert is_in_sight(tab, "#list [open] summary")


def test_an_address_from_another_report_shows_what_it_can(tab, show):
    fragment = "#target=gone&versus=x&show=constructor&of=y&rule=z&rows=-1&open=119"
    show(file(run(*(result(f"{number:03}") for number in range(120)))), fragment=fragment)
    assert texts(tab, "#count") == ["120 results"]
    assert texts(tab, "label:has(:checked), [open] .name") == ["All", "119"]
    assert is_in_sight(tab, "[open] summary")


@pytest.mark.parametrize("coloured", [9, 0])
def test_hostile_text_stays_text(tab, show, monkeypatch, coloured):
    monkeypatch.setattr(listing, "COLOURED", coloured)
    results = hostile()
    first = results.runs[0].results[0]
    first.page, first.files = True, {first.name: first.script}
    results.runs.append(run(result("a")))
    show(results, file(run(result(first.name), target=results.runs[0].target)))
    assert texts(tab, "tr.wrong td")[0].startswith("</script><img src=x")
    assert r"\x00\x1b[31m\u202e\ud800" in texts(tab, ".detail .line")[0]
    click(tab, ".pick")
    click(tab, "#sections .cell")
    tab.driver.refresh()
    assert len(names(tab)) == 1
    assert is_unharmed(tab)
    assert fits_a_phone(tab)


def test_a_stand_alone_page_is_still_that_page_and_tests_its_log(tab, tmp_path):
    markup = """<!-- A remark. --><!DOCTYPE html><html lang="fr"><meta charset="utf-8"><p>é</p>
        <script>
        const { compatMode, documentElement, scripts, body } = document;
        const { lang } = documentElement;
        console.log(compatMode, lang, scripts.length, body.innerText, "<\\/script>");
        </script>"""
    # A negative wait takes back most of the second for which the test would linger.
    repro = Repro(orders=[["CSS1Compat fr 1 é </script>"]]).model_copy(update={"wait": -700})
    test = stand_alone(result("a", script=markup, page=True, repro=repro), "</script><!--<script>")
    path = tmp_path / f"test{test.suffix}"
    spy = "<script>window.lines = []; console.log = (line) => lines.push(line);"
    spy += "document.currentScript.remove()</script>"
    path.write_text(test.text.replace("<script>\n//", spy + "<script>\n//", 1), encoding="utf-8")
    tab.open(path)
    soon(tab, lambda: len(tab.run("return lines")) == 2)
    assert tab.run("return lines") == [*repro.orders[0], "PASS"]
