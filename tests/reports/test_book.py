import re
import shutil
from html.parser import HTMLParser
from urllib.parse import urlencode

import pytest
from click.testing import CliRunner
from made_up_results import HOSTILE, file, hostile, result, run
from page_reading import fits_a_phone, is_unharmed, texts, texts_soon
from selenium.webdriver import Keys

from conformance import scenario
from conformance.cli.main import loopspec
from conformance.departures import CATALOGUE
from conformance.suite import book, known
from reports import storage
from reports.book import site
from reports.book.documents import Case
from reports.book.titles import Titles
from spec_model import steps_reached

SCENARIOS = {
    "timers/interval": """
        title = "An interval waits for the timer that it set"
        script = '''
        let runs = 0;
        const id = setInterval(() => {
          console.log("interval");
          if (++runs === 2) clearInterval(id);
          else setTimeout(() => console.log("timeout"), 10);
        }, 10);
        '''
    """,
    "promises/first": """
        title = "A promise goes before a timer"
        claim = "Callbacks run in the order they were written."
        why = "The checkpoint follows the script."
        script = '''
        setTimeout(() => console.log("timer"));
        Promise.resolve().then(() => console.log("promise"));
        '''
        permitted = [["what the author got wrong"]]
        forbidden = [["timer", "promise"], ["promise", "timer"]]
    """,
    "timers/shorter": """
        claim = "The shorter delay goes first."
        script = 'setTimeout(() => console.log(5), 5); setTimeout(() => console.log(0), 0);'
    """,
    "events/click": """
        title = "A user's click comes after the script"
        claim = "A click interrupts the script."
        html = '<button id="go">Proceed</button>'
        clicks = ["#go"]
        script = 'go.onclick = () => fetch("/menu").then(() => console.log("answered"));'
        spec = ["https://wicg.github.io/scheduling-apis/#sec-patches-html-hostmakejobcallback"]
        responses = { "/menu" = { status = 404, body = "no soup" } }
    """,
    "scripts/page": """
        title = "A deferred script waits for the parser"
        claim = "Scripts run where they stand."
        page = '<script defer src="lib/late.js"></script><p>Paragraph</p>'
        files = { "lib/late.js" = 'console.log("tardy");' }
    """,
    "workers/lacking": "script = 'new SharedWorker(\"w.js\")'",
}
RESULTS = file(
    run(result("promises/first", log=["promise", "timer"]), target="good"),
    run(result("promises/first", log=["promise", "timer"]), target="also good"),
    run(result("promises/first", "fail", log=["timer", "promise"], line=1), target="bad"),
    run(result("promises/first", "fail", script="another program"), target="old"),
    run(
        result(
            "scripts/page",
            script='<script defer src="lib/late.js"></script><p>Paragraph</p>',
            files={"lib/late.js": "another file"},
        ),
        target="older",
    ),
)


def build(*arguments):
    return CliRunner().invoke(loopspec, ["book", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    for name, text in SCENARIOS.items():
        path = folder / "scenarios" / f"{name}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (folder / "results.json").write_text(storage.dumps(RESULTS))
    done = build(folder, "--scenarios", folder / "scenarios", "--out", folder / "site")
    assert "A book of 6 edge cases" in done.output
    return folder / "site"


class References(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.ids, self.links, self.loads = [], [], []
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        for name, value in attrs:
            if name == "id":
                self.ids.append(value)
            elif name in ("href", "src") and value != "data:,":
                (self.links if tag == "a" else self.loads).append(value)


def test_every_link_leads_somewhere_and_nothing_loads_from_the_network(built):
    pages = {page.resolve(): References(page) for page in built.rglob("*.html")}
    assert len(pages) > 10
    for page, found in pages.items():
        assert len(set(found.ids)) == len(found.ids), page
        assert all((page.parent / path).is_file() for path in found.loads), page
        for link in found.links:
            path, _, fragment = link.partition("#")
            if not link.startswith("https://"):
                target = pages[(page.parent / path).resolve() if path else page]
                wanted = "viewer" if fragment.startswith("order=") else fragment
                assert not fragment or wanted in target.ids, (page, link)


def test_a_page_gives_the_oracles_orders_and_what_targets_printed(tab, built):
    tab.open(built / "cases/promises-first.html")
    assert texts(tab, "#permitted .sequence li") == ["promise", "timer"]
    assert texts(tab, "#forbidden .sequence li") == ["timer", "promise"]
    assert texts(tab, "#forbidden .wrong") == ["timer"]
    assert "microtask" in texts(tab, "#forbidden a")[0].lower()
    assert "Rule:" not in texts(tab, "#forbidden")[0]
    assert texts(tab, ".printed-orders .tag") == ["pass", "fail"]
    assert texts(tab, ".who span") == ["good 1.0", "also good 1.0", "bad 1.0"]
    assert "another version of this program: old" in texts(tab, "main")[0]
    tab.keys("l")
    assert texts(tab, "#console li") == ["promise"]

    tab.click("[rel=next]")
    assert texts_soon(tab, "h1.case") == ["A user's click comes after the script"]
    tab.open(built / "cases/scripts-page.html")
    assert "another version of this program: older" in texts(tab, "main")[0]
    tab.open(built / "cases/workers-lacking.html")
    assert "Worker" in texts(tab, ".note")[0]


def test_the_orders_of_a_perfect_clock_are_not_passed_off_as_all(tab, built):
    tab.open(built / "claims.html")
    for name, more in (("timers-shorter", True), ("promises-first", False)):
        assert ("held back" in texts(tab, f"#{name} .permitted")[0]) == more
    tab.open(built / "cases/timers-shorter.html")
    assert texts(tab, "#permitted small") == ["1 order, unless a timer is held back"]


def fragment(tab):
    return tab.driver.current_url.partition("#")[2]


def test_a_search_is_typed_kept_in_the_address_and_come_back_to(tab, built):
    title = "A deferred script waits for the parser"
    sections = ["Timers", "Promises", "Events", "Scripts", "Workers"]
    tab.open(built / "index.html")
    assert texts(tab, "#sections h2") == sections
    tab.click("[href='#section-timers']")
    tab.click("[href='#section-events']")
    tab.keys("/")
    tab.keys("DEFERR")
    assert (fragment(tab), texts(tab, "#sections h2")) == ("q=DEFERR", [])
    tab.keys(Keys.ENTER)
    assert texts_soon(tab, "h1.case") == [title]
    for go in (tab.driver.back, tab.driver.refresh):
        go()
        assert texts_soon(tab, "#hits .title")[0] == title
        assert tab.run("return search.value") == "DEFERR"
    tab.driver.back()
    assert texts_soon(tab, "#sections h2") == sections
    assert tab.run("return search.value") == ""


@pytest.fixture(scope="module")
def shipped_index(tmp_path_factory):
    """The front page for the shipped scenarios. Searching them needs no answer of the oracle's."""
    nothing = {"permitted": [], "rejected": [], "trace": None, "remark": "", "departures": {}}
    cases = [
        Case(
            **each.model_dump(include={"name", "title", "why", "claim", "spec"}),
            program=book._listing(each),
            steps=frozenset(),
            complete=False,
            more_if_late=False,
            **nothing,
        )
        for each in scenario.load_all()
    ]
    return site.write(book.gather(cases, file()), tmp_path_factory.mktemp("shipped"))


def search(tab, query):
    """The names of what is found."""
    return tab.run(
        """search.value = arguments[0];
        search.dispatchEvent(new Event("input"));
        return [...hits.children].map((hit) => hit.dataset.name)""",
        query,
    )


def test_a_search_ranks_the_answer_near_the_top(tab, shipped_index):
    tab.open(shipped_index)
    assert search(tab, "real click")[0] == "events/real-click-runs-microtasks-between-listeners"
    # A whole topic has no one answer, but nothing from another topic may come first.
    first = search(tab, "async/await")[:5]
    assert {name.split("/")[0] for name in first} == {"async-functions", "tutorials"}
    answers = {
        "element.click()": "events/scripted-click-runs-microtasks-afterwards",
        "setTimeout(0)": "tutorials/zero-delay-means-now",
        "promise vs setTimeout": "tutorials/timer-in-a-promise-and-promise-in-a-timer",
        "await in a loop": "async-functions/awaiting-in-a-loop-is-sequential",
        "4ms clamp": "timers/clamp-starts-with-the-seventh-timer",
        "event bubbling microtasks": "events/microtask-stops-a-real-click",
        "rAF": "tutorials/frame-before-zero-timer",
        "safari nested timers": "clamp-from-the-eleventh-timer",
    }
    assert [query for query, name in answers.items() if name not in search(tab, query)[:5]] == []


def test_a_search_owns_up_to_what_it_lacks_and_shows_more_on_request(tab, shipped_index):
    tab.open(shipped_index)
    for query in ("zzz", "(", "qqq.zzz"):
        assert (search(tab, query), texts(tab, "#found")) == ([], ["Nothing found."])
    assert len(search(tab, "timer zzz")) == 20
    assert texts(tab, "#found")[0].endswith("Nothing here mentions “zzz”.")
    tab.click("#more")
    assert tab.run("return hits.children[20].contains(document.activeElement)")
    tab.open(shipped_index, "#q=timer&shown=40")
    assert len(texts(tab, "#hits > li")) == 40


PARTS = {
    "events-click": [
        '<button id="go">Proceed</button>',
        'console.log("answered")',
        "A user clicks #go.",
        "/menu gives status 404 and the body “no soup”.",
    ],
    "scripts-page": ["<p>Paragraph</p>", "lib/late.js", 'console.log("tardy");'],
}


@pytest.mark.parametrize("name", PARTS)
def test_a_program_is_whole_wherever_it_is_shown_and_is_found_by_each_part(tab, built, name):
    tab.open(built / f"cases/{name}.html")
    [whole] = texts(tab, ".listing")
    assert [part for part in PARTS[name] if part not in whole] == []
    tab.open(built / "claims.html")
    assert texts(tab, f"#{name} .listing") == [whole]
    tab.open(built / "index.html")
    for part in PARTS[name]:
        assert search(tab, part)[0] == name.replace("-", "/"), part
    tab.click("#hits summary")
    assert texts(tab, "#hits .listing") == [whole]


def test_a_step_links_to_the_place_in_each_trace_that_reaches_it(tab, built):
    row = '[id="perform_a_microtask_checkpoint:3.1"]'
    for link in (".seen-in a", "li:last-child a"):
        tab.open(built / "transcription/event-loop.html")
        tab.click(f"{row} summary")
        assert "A promise goes before a timer" in texts_soon(tab, f"{row} li")
        assert "An interval waits for the timer that it set" not in texts(tab, f"{row} li")
        tab.click(f"{row} {link}")
        assert "perform a microtask checkpoint, step 3.1" in texts_soon(tab, "#action")[0]
        assert tab.run("return action.getBoundingClientRect().bottom < innerHeight")


def test_each_log_under_a_browsers_name_is_its_evidence_for_the_program_shown(tab, built):
    tab.open(built / "departures.html")
    shown = tab.run(
        """const all = (node, selector) => [...node.querySelectorAll(selector)];
        const texts = (node, selector) => all(node, selector).map((each) => each.textContent);
        return all(document, ".sighting").map((seen) => ({
          departure: seen.closest("article").id,
          browser: seen.previousElementSibling.textContent.toLowerCase(),
          log: texts(seen, "li:not(.aside)"),
          remark: seen.querySelector("p").innerText,
          code: texts(seen.closest(".exhibit"), ".listing pre"),
          setting: texts(seen.closest(".exhibit"), ".setting code"),
          standard: seen.closest(".exhibit").querySelector(".standard").textContent,
        }))"""
    )
    evidence = [(name, seen) for name in sorted(CATALOGUE) for seen in CATALOGUE[name].seen]
    shown.sort(key=lambda each: each["departure"])
    assert len(texts(tab, ".outcome .tag:not(.passed)")) == len(evidence)
    for each, (name, seen) in zip(shown, evidence, strict=True):
        assert (each["departure"], each["browser"]) == (name, seen.browser)
        subject = scenario.load(scenario.SHIPPED / f"{seen.scenario}.toml")
        listed = known.load(known.SHIPPED / f"{seen.browser}.toml")
        code = [*filter(None, [subject.html, subject.source]), *subject.files.values()]
        assert each["code"] == [text.rstrip("\n") + "\n" for text in code]
        assert each["setting"] == [*subject.clicks, *subject.responses]
        assert each["log"] == list(seen.log)
        assert f"{listed.version} printed this in {seen.times} of 100 runs" in each["remark"]
        unsteady = seen.times < 100 or each["departure"] in listed.intermittent
        assert ("Intermittent" in each["remark"]) == unsteady
        assert f"{subject.title}. {subject.why}".replace("`", "") in each["standard"]
    # This one has three programs, two of which always show it.
    thrice = "#each-import-call-has-its-own-task"
    assert [label.lower() for label in texts(tab, f"{thrice} .happens .label")] == ["in chromium"]
    assert texts(tab, f"tr:has([href='{thrice}']) .tag") == ["100%"]
    tab.click("#interval-rearms-early .model summary")
    assert texts(tab, "#interval-rearms-early .diff .in")


def test_a_log_that_no_browser_printed_is_called_the_models(tab, built):
    tab.open(built / "cases/timers-interval.html")
    assert texts(tab, ".sighting") == []
    assert set(texts(tab, ".predicted .tag")) == {"the model"}
    assert texts(tab, ".predicted li")[:3] == ["interval", "interval", "timeout"]
    assert not re.search("(?i)chromium|firefox|webkit", texts(tab, "main")[0])


def test_a_departure_is_tried_on_the_programs_that_reach_what_it_changes():
    def may_show(name, script):
        return book._may_be_reached(CATALOGUE[name], steps_reached(script))

    listened = "const t = new EventTarget(); t.addEventListener('a', () => {});"
    dispatched = listened + "t.dispatchEvent(new Event('a'));"
    assert may_show("plain-targets-ignore-capture", dispatched)
    assert not may_show("plain-targets-ignore-capture", listened)
    # A trace has no steps of the JavaScript that this one changes.
    assert may_show("unused-then-ignores-its-result", "0")


def test_a_case_shows_what_browsers_are_on_record_as_printing_for_it(tab, shipped_index):
    tab.open(shipped_index.parent / "cases/messaging-ports-share-one-order.html")
    assert texts(tab, ".recorded .tag") == ["Chromium", "Firefox", "WebKit"]
    assert texts(tab, ".sighting:last-child li") == ["a1", "a2", "b1", "b2"]


def test_links_into_the_standards_have_titles(tab, built, shipped_index):
    tab.open(built / "cases/events-click.html")
    title = "Prioritized Task Scheduling: changes to HostMakeJobCallback"
    assert texts(tab, ".sources a[href^=https]") == [title]
    links = {
        link
        for page in shipped_index.parent.rglob("*.html")
        for link in re.findall(r'<a href="(https:[^"]*)">([^<]*)', page.read_text("utf-8"))
    }
    assert len(links) > 150
    garbled = [link for link in links if re.search(r"[a-z]{15}|\.(org|io|es|com)/", link[1])]
    assert garbled == [], "Add these to reports/book/titles.toml"


HTML = "https://html.spec.whatwg.org/multipage/page.html#"


@pytest.mark.parametrize(
    ("url", "title"),
    [
        (f"{HTML}prepare-the-script-element", "HTML: prepare the script element"),
        (f"{HTML}message-ports:transfer-steps", "HTML: message ports, transfer steps"),
        (f"{HTML}attr-script-defer", "HTML: the defer attribute of <script>"),
        (f"{HTML}dom-worker-postmessage", "HTML: Worker.postMessage"),
        (f"{HTML}dom-workerglobalscope-close", "HTML: WorkerGlobalScope.close"),
        (f"{HTML}hostloadimportedmodule", "HTML: HostLoadImportedModule"),
        ("https://tc39.es/ecma262/#sec-execute-async-module", "ECMAScript: ExecuteAsyncModule"),
        ("https://example.org/a#b", "example.org/a#b"),
    ],
)
def test_a_new_link_gets_its_title_from_the_words_in_use(url, title):
    text = "A worker's global scope. postMessage. The host loads, load, imported ExecuteAsyncModule"
    assert Titles(text, {})(url) == title


def test_a_fragile_test_is_shown_with_where_its_schedules_part(tab, built):
    tab.open(built / "web-platform-tests.html")
    [entry] = [text for text in texts(tab, "article") if "085.html" in text]
    assert "arrival of include-2.js" in entry
    assert "assert_array_equals" in entry
    assert "?pipe=trickle" in entry


def test_every_kind_of_page_fits_a_phone(tab, built):
    for page in [
        *built.glob("*.html"),
        *built.glob("cases/*"),
        built / "transcription/timers.html",
    ]:
        tab.open(page, "#q=click" * (page.name == "index.html"))
        tab.run("for (const each of document.querySelectorAll('details')) each.open = true")
        assert fits_a_phone(tab), page


def test_hostile_text_stays_text(tab, tmp_path):
    words = dict.fromkeys(["name", "title", "why", "claim"], HOSTILE)
    script = "console.log('</script><img src=x>')"
    subject = scenario.Scenario(
        **words, script=script, html="<p>x</p>", spec=["javascript:x"], forbidden=[[HOSTILE]]
    )
    results = hostile()
    results.runs[0].results[1].script = script
    results.runs[0].results[1].html = subject.html
    site.write(book.gather(book.cases([subject]), results), tmp_path)
    tab.open(tmp_path / "index.html", "#" + urlencode({"q": "<img src=x onerror=zzz> heading"}))
    assert texts(tab, "#hits .title")[0].startswith("</script><img src=x")
    assert is_unharmed(tab)
    [case] = tmp_path.glob("cases/*")
    for page in (*tmp_path.glob("*.html"), tmp_path / "transcription/event-loop.html", case):
        tab.open(page)
        assert is_unharmed(tab), page
    assert texts(tab, "h1")[0].startswith("</script><img src=x")
    assert texts(tab, ".printed-orders .wrong")[0].startswith("</script><img src=x")


def test_a_book_replaces_a_book_but_no_other_site(built, tmp_path):
    arguments = ("--scenarios", built.parent / "scenarios/workers", "--out", tmp_path)
    (tmp_path / "index.html").write_text("My home page")
    refused = build(*arguments)
    assert (refused.exit_code, "index.html" in refused.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My home page"]
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    assert build(*arguments).exit_code == 0


def test_a_syntax_error_names_the_scenario(tmp_path):
    (tmp_path / "bad.toml").write_text("script = '''\nlet (;\n'''")
    done = build("--scenarios", tmp_path, "--out", tmp_path / "site")
    assert (done.exit_code, "bad.toml:2" in done.stderr) == (2, True)


def test_the_suite_answers_the_best_known_claims():
    claims = "\n".join(each.claim for each in scenario.load_all())
    topics = ["one macrotask queue", "renders the page", "requestAnimationFrame", "shorter delay"]
    topics += ["fifth", r"await.*then", "thread"]
    assert [topic for topic in topics if not re.search(topic, claims)] == []
