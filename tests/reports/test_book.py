import re
import shutil
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from made_up_results import HOSTILE, file, hostile, result, run
from page_reading import fits_a_phone, is_unharmed, texts, texts_soon
from selenium.webdriver import Keys

from conformance import scenario
from conformance.cli.main import loopspec
from conformance.suite import book
from reports import storage
from reports.book import site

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
    "workers/lacking": "script = 'new Worker(\"w.js\")'",
}
RESULTS = file(
    run(result("promises/first", log=["promise", "timer"]), target="good"),
    run(result("promises/first", log=["promise", "timer"]), target="also good"),
    run(result("promises/first", "fail", log=["timer", "promise"], line=1), target="bad"),
    run(result("promises/first", "fail", script="another program"), target="old"),
)


def build(*arguments):
    return CliRunner().invoke(loopspec, ["book", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    for name, text in SCENARIOS.items():
        path = folder / "scenarios" / f"{name}.toml"
        path.parent.mkdir(parents=True)
        path.write_text(text)
    (folder / "results.json").write_text(storage.dumps(RESULTS))
    done = build(folder, "--scenarios", folder / "scenarios", "--out", folder / "site")
    assert "A book of 3 edge cases" in done.output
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
                assert not fragment or fragment in target.ids, (page, link)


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
    assert "Worker" in texts(tab, ".note")[0]


def test_the_index_is_searched_from_the_keyboard(tab, built):
    tab.open(built / "index.html")
    assert texts(tab, "#sections h2") == ["Timers", "Promises", "Workers"]
    tab.keys("/")
    tab.keys("CLEARINTERVAL")
    assert texts(tab, "#sections h2") == ["Timers"]
    tab.keys(Keys.ENTER)
    assert texts_soon(tab, "h1.case") == ["An interval waits for the timer that it set"]


def test_a_step_links_to_the_scenarios_that_reach_it(tab, built):
    tab.open(built / "transcription/event-loop.html")
    for step, count in (("3.1", 1), ("2", 2)):
        row = f'[id="perform_a_microtask_checkpoint:{step}"]'
        tab.click(f"{row} summary")
        assert texts_soon(tab, f"{row} li:nth-child({count})")
        assert "A promise goes before a timer" in texts(tab, f"{row} li")
        assert len(texts(tab, f"{row} li")) == count


def test_a_claim_and_a_departure_each_come_with_a_program(tab, built):
    tab.open(built / "claims.html")
    assert texts(tab, "q") == ["Callbacks run in the order they were written."]
    tab.open(built / "departures.html")
    entry = "#interval-rearms-early"
    assert texts(tab, f"{entry} .outcome > .sequence li") == ["interval", "interval", "timeout"]
    assert texts(tab, f"{entry} .diff .in")


def test_every_kind_of_page_fits_a_phone(tab, built):
    for page in [
        *built.glob("*.html"),
        *built.glob("cases/*"),
        built / "transcription/timers.html",
    ]:
        tab.open(page)
        assert fits_a_phone(tab), page


def test_hostile_text_stays_text(tab, tmp_path):
    words = dict.fromkeys(["name", "title", "why", "claim"], HOSTILE)
    script = "console.log('</script><img src=x>')"
    subject = scenario.Scenario(
        **words, script=script, html="<p>x</p>", spec=["javascript:x"], forbidden=[[HOSTILE]]
    )
    results = hostile()
    results.runs[0].results[1].script = script
    site.write(book.gather(book.cases([subject]), results), tmp_path)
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
