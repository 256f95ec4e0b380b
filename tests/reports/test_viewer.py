import json
from contextlib import closing
from pathlib import Path

import pytest
from command_line import loopspec
from made_up_results import HOSTILE
from needs import require
from page_reading import fits_a_phone, is_unharmed, texts
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from trace_truths import faults

import spec_model
from conformance.scenario import load, locate
from conformance.targets.browsers.browser import NotInstalled
from conformance.targets.browsers.firefox import Firefox
from conformance.targets.browsers.server import HarnessServer
from conformance.targets.browsers.webkit import WebKit
from reports import viewer

RACE = """\
setTimeout(() => console.log("timer"), 5);
requestAnimationFrame(() => console.log("frame"));
queueMicrotask(function soon() {
  console.log("microtask");
});
console.log("script");
"""


@pytest.fixture(scope="module")
def race():
    return spec_model.trace(RACE)


@pytest.fixture
def show(tab, tmp_path):
    def show(trace, title="", fragment=""):
        path = tmp_path / "trace.html"
        path.write_text(viewer.render(trace, title), encoding="utf-8")
        tab.open(path, fragment)

    return show


def position(tab):
    return int(texts(tab, "#position")[0].split()[1])


def scenario(name):
    return spec_model.trace(load(locate(Path(name))).program)


def stops(tab, *selectors):
    """At each stop of Next, the texts of the action and of what each selector matches."""
    return tab.run(
        """const next = document.querySelector('[data-move=change][data-by="1"]');
        const read = (selector) => [...document.querySelectorAll(selector)]
          .filter((node) => node.checkVisibility()).map((node) => node.textContent.trim());
        const seen = [];
        while (next.ariaDisabled !== "true") {
          next.click();
          seen.push([read("#action .what")[0], ...arguments[0].map(read)]);
        }
        return seen""",
        selectors,
    )


def shows(tab, order, step):
    """Waits until the picker, the position and the address all agree on this view."""

    def view(_):
        picked = texts(tab, "#orders label:has(:checked) b")
        address = tab.run("return location.hash") or "#order=1&step=1"
        return (picked, position(tab), address) == (
            [str(order)],
            step,
            f"#order={order}&step={step}",
        )

    return WebDriverWait(tab.driver, 15, 0.02).until(view)


def test_stepping_by_printed_line_shows_the_state_of_the_loop(tab, show, race):
    show(race)
    tab.keys("l")
    assert texts(tab, "#console .added") == ["script"]
    assert texts(tab, ".current") == ['console.log("script");']
    assert len(texts(tab, "[data-part=microtasks] .item:not(.aside)")) == 1
    assert "due at 5 ms" in texts(tab, "[data-part=parallel]")[0]
    assert texts(tab, "[data-part=flag]") == ["performing a checkpoint: false"]

    tab.click('[data-move=line][data-by="1"]')
    assert texts(tab, "#console li") == ["script", "microtask"]
    assert texts(tab, "[data-part=stack] li") == ["soon"]
    assert texts(tab, "[data-part=microtasks] li") == ["empty"]
    assert texts(tab, "[data-part=flag]") == ["performing a checkpoint: true"]

    tab.keys("l")
    assert texts(tab, "[data-part=clock]") == ["clock: 5 ms"]
    tab.keys("L")
    assert texts(tab, "#console li") == ["script", "microtask"]
    assert fits_a_phone(tab)


def test_keys_move_forward_and_back(tab, show, race):
    show(race)
    tab.keys(Keys.SHIFT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    assert position(tab) == 2
    tab.keys(Keys.ARROW_RIGHT)
    [script] = texts(tab, ".changed [data-part=queues] .added")
    tab.keys(Keys.ARROW_RIGHT)
    assert texts(tab, "[data-part=queues] .removed") == [script]
    assert texts(tab, "#action a") == ["event loop processing model, step 2.3"]
    tab.keys(Keys.END, Keys.ARROW_RIGHT)
    assert position(tab) == len(race["orders"][0]["steps"])
    tab.keys(Keys.HOME, Keys.ARROW_LEFT)
    assert position(tab) == 1


def test_jumping_by_task_passes_over_microtasks(tab, show, race):
    show(race)
    tab.keys("tt")
    assert "timer" in texts(tab, "[data-part=running] .added")[0]
    assert texts(tab, "#console li") == ["script", "microtask"]


def test_another_order_comes_with_the_choice_that_leads_to_it(tab, show, race):
    show(race)
    tab.click("#orders label:nth-child(2)")
    assert "frame" in texts(tab, "#decisive b")[0]
    tab.click("#decisive button")
    assert texts(tab, "#action .tag") == ["choice"]
    tab.keys(Keys.END)
    assert texts(tab, "#console li") == ["script", "microtask", "frame", "timer"]


def test_a_rejected_log_is_not_mistaken_for_the_order_shown(tab, show, race):
    show(race | {"verdict": "fail", "reason": "Line 1 is wrong."})
    shown = " ".join(texts(tab, "#verdict")[0].split())
    assert shown == "The given log: fail. Line 1 is wrong. The nearest permitted order is below."


def test_a_note_says_what_browsers_print(tab, tmp_path, race):
    note = {
        "parts": [{"heading": "webkit prints instead:", "orders": [["frame", HOSTILE]]}],
        "remarks": [],
        "departures": [{"name": "hasty", "text": "It hurries.", "url": "", "may": True}],
    }
    (tmp_path / "trace.html").write_text(viewer.render(race, "", [note]), encoding="utf-8")
    tab.open(tmp_path / "trace.html")
    assert texts(tab, ".browsers p") == [
        "webkit prints instead:",
        "hasty (may happen): It hurries.",
    ]
    assert texts(tab, ".browsers li")[0] == "frame"
    assert is_unharmed(tab)
    assert fits_a_phone(tab)


def test_each_order_names_its_own_errors(tab, show):
    script = """let ready;
    setTimeout(() => console.log(ready.length));
    requestAnimationFrame(() => { ready = "yes"; });"""
    show(spec_model.trace(script))
    [error] = texts(tab, "#errors p")
    assert error.startswith("Uncaught on line 2: TypeError")
    tab.keys("o")
    assert texts(tab, "#errors p") == []


def test_the_compact_form_is_small_and_loses_nothing(tab, show, race):
    assert len(json.dumps(viewer.compact(race))) * 4 < len(json.dumps(race))
    show(race)
    expanded = tab.run(
        """const trace = JSON.parse(byId("trace").textContent);
        return trace.orders.map((order) =>
          expand(trace, order).map(({ action, ...state }) => ({ ...action, ...state })))"""
    )
    for steps, order in zip(expanded, race["orders"], strict=True):
        for shown, step in zip(steps, order["steps"], strict=True):
            assert shown == step | {"queues": {k: v for k, v in step["queues"].items() if v}}


@pytest.mark.parametrize(
    ("before", "after", "marked"),
    [
        ("ab", "abc", "a b +c"),
        ("abc", "bc", "-a b c"),
        ("abc", "ac", "a -b c"),
        ("ac", "abc", "a +b c"),
        ("ab5yz", "bc4yz", "-a b c 4 y z"),
        ("ab5yz", "ab6zw", "a b 6 z +w"),
        ("abcyz", "ab2zw", "a b 2 z +w"),
        ("a", "b", "-a +b"),
    ],
)
def test_what_changed_in_a_list(tab, show, race, before, after, marked):
    """A digit is a gap of so many entries."""
    show(race)
    entries = [
        [
            {"id": None, "label": c, "count": int(c)} if c.isdigit() else {"id": c, "label": c}
            for c in text
        ]
        for text in (before, after)
    ]
    signs = {"": "", "added": "+", "removed": "-"}
    shown = tab.run("return difference(...arguments)", *entries)
    assert " ".join(signs[each["mark"]] + each["label"] for each in shown) == marked


def test_hostile_text_stays_text(tab, show):
    text = json.dumps(HOSTILE.replace("\ud800", ""))
    source = (
        f"$loop.queueTask({text}, () => console.log({text}));\n$loop.queueTask('__proto__', Date);"
    )
    trace = spec_model.trace(source)
    trace["orders"][0]["steps"][0] |= {"url": "javascript:window.broken=1", "text": HOSTILE}
    show(trace, HOSTILE)
    assert is_unharmed(tab)
    tab.keys("l")
    assert texts(tab, "#console li")[0].startswith("</script><img src=x")
    assert "__proto__" in texts(tab, "[data-part=queues] dt")
    assert is_unharmed(tab)
    assert fits_a_phone(tab)


def test_the_view_is_in_the_address(tab, show, race, tmp_path):
    show(race)
    tab.keys("l")
    first = position(tab)
    tab.click("#orders label:nth-child(2)")
    tab.keys("lll")
    second = position(tab)
    tab.driver.refresh()
    assert shows(tab, 2, second)

    (tmp_path / "away.html").write_text("<p>Away</p>")
    tab.driver.get((tmp_path / "away.html").as_uri())
    tab.driver.back()
    assert shows(tab, 2, second)
    assert texts(tab, "#console li") == ["script", "microtask", "frame"]
    tab.driver.back()
    assert shows(tab, 1, first)
    tab.driver.forward()
    assert shows(tab, 2, second)


def test_a_wrong_address_gives_the_nearest_view(tab, show, race):
    show(race, fragment="#order=9&step=99999&against=x")
    assert texts(tab, "#orders label:has(:checked) b") == ["1"]
    assert position(tab) == len(race["orders"][0]["steps"])
    show(race, fragment="#order=2&step=-3&against=2")
    assert (position(tab), texts(tab, "#decisive b")) == (1, ["frame, from line 2"])


def test_a_step_of_the_transcription_has_a_place(tab, show, race):
    show(race, fragment=viewer.places(viewer.compact(race))["perform_a_microtask_checkpoint:3.1"])
    assert texts(tab, "#action a") == ["perform a microtask checkpoint, step 3.1"]


def test_the_page_opens_on_the_order_that_was_asked_for(tab, tmp_path):
    (tmp_path / "race.js").write_text(RACE)
    loopspec("explain", tmp_path / "race.js", "--order", 2, "--html", tmp_path / "race.html")
    tab.open(tmp_path / "race.html")
    tab.keys(Keys.END)
    assert texts(tab, "#console li") == ["script", "microtask", "frame", "timer"]


def test_the_page_has_the_markup_and_the_clicks_that_the_orders_depend_on(tab, tmp_path):
    script, body, page = (tmp_path / name for name in ("go.js", "body.html", "go.html"))
    script.write_text("go.onclick = () => console.log('clicked');")
    body.write_text("<button id=go>Go</button>")
    loopspec("explain", script, "--html-body", body, "--click", "#go", "--html", page)
    tab.open(page)
    assert texts(tab, "#setting summary")[0].endswith("A user clicks #go.")
    tab.click("#setting summary")
    assert texts(tab, "#setting .line") == ["<button id=go>Go</button>"]
    assert fits_a_phone(tab)


def test_what_is_struck_out_was_taken_and_the_stack_is_true(tab, show):
    show(scenario("events/scripted-click-runs-microtasks-afterwards"))
    microtasks = "[data-part=microtasks] "
    seen = stops(
        tab,
        "[data-part=stack] :not(.removed)",
        microtasks + "li",
        microtasks + ".removed:first-child",
    )
    first, second = "microtask callback, from line 4", "microtask callback #2, from line 4"
    assert [stop[2:] for stop in seen if stop[0] == "Take the oldest."] == [
        [[first, second], [first]],
        [[second], [second]],
    ]
    no_checkpoint = [stack for what, stack, *_ in seen if "there is no checkpoint" in what]
    assert no_checkpoint == [["(script)"], ["(script)"]]


def test_next_stops_at_choices_and_checkpoints(tab, show, race):
    show(race, fragment="#order=2")
    words = [what for (what,) in stops(tab)]
    assert any("This order takes: frame, from line 2." in what for what in words)
    assert "Raise the flag." in words
    assert any(what.endswith("so this checkpoint is skipped.") for what in words)


def test_calls_awaits_and_errors_are_shown_on_their_lines(tab, show):
    show(spec_model.trace("async function main() {\n  await 0;\n  throw 'no';\n}\nmain();"))
    assert texts(tab, "#action .what")[0].startswith("Nothing has run yet.")
    seen = stops(tab, ".current", "[data-part=running] .added")
    assert [stop[:2] for stop in seen if stop[1]][:3] == [
        ["Line 5 runs.", ["main();"]],
        ["main is called.", ["async function main() {"]],
        ["main awaits, on line 2.", ["await 0;"]],
    ]
    assert ["promise job that resumes main, from line 2"] in [stop[2] for stop in seen]
    tab.click("#errors button")
    assert texts(tab, "#action .what") == ["A promise is rejected, and never gets a handler: no"]
    assert texts(tab, ".current") == ["throw 'no';"]


def test_an_order_that_check_passes_is_not_denied(tab, show):
    timers = "setTimeout(() => console.log(5), 5); setTimeout(() => console.log(0), 0);"
    show(spec_model.trace(timers))
    assert texts(tab, "#claim")[0].startswith("2 permitted orders. One needs a timer to be")
    assert texts(tab, "#orders label:nth-child(2) :is(li, .tag)") == ["5", "0", "late timer"]
    show(spec_model.trace(timers, slack=0))
    assert texts(tab, "#claim") == ["The one permitted order, if no timer is late."]
    show(spec_model.trace(timers.replace("5", "50")))
    assert texts(tab, "#claim") == [
        "The one permitted order, unless a timer is held back for long."
    ]
    show(spec_model.trace("setTimeout(() => console.log(0), 0); setTimeout(() => {}, 50);"))
    assert texts(tab, "#claim") == ["The one permitted order."]


def test_any_two_orders_are_told_apart(tab, show):
    script = "for (const n of 'abc') require('fs').readFile('x', () => console.log(n))"
    trace = spec_model.trace(script, host="node")
    number = {"".join(order["log"]): at for at, order in enumerate(trace["orders"], 1)}
    show(trace, fragment=f"#order={number['abc']}")
    against = Select(tab.driver.find_element("id", "against"))
    against.select_by_visible_text(f"order {number['acb']}")
    assert texts(tab, "#decisive li > span") == [
        "file read #2, from line 1 rather than file read #3, from line 1",
        "Printed line 2 is b here, and c there.",
    ]
    against.select_by_visible_text(f"order {number['cab']}")
    tab.driver.refresh()
    assert texts(tab, "#decisive li > span")[1] == "Printed line 1 is a here, and c there."


def test_a_long_chain_is_folded_and_reaches_its_line(tab, show):
    script = "(async () => { for (let i = 0; i < 400; i++) await 0; console.log('end'); })()"
    trace = spec_model.trace(script)
    fold = [step["kind"] for step in trace["orders"][0]["steps"]].index("fold")
    show(trace, fragment=f"#step={fold + 1}")
    assert texts(tab, "#action .what")[0].endswith("steps are left out.")
    assert texts(tab, ".state :is(.added, .removed)") == []
    tab.keys("l")
    assert texts(tab, "#action .what") == ["The console prints: end"]


def test_a_phone_shows_the_whole_line_with_the_console(tab, show):
    tab.size(390, 664)
    line = "for (const word of ['one', 'two', 'three', 'four', 'five', 'six']) console.log(word);"
    show(spec_model.trace("\n" * 30 + line + "\n" + RACE))
    tab.keys("lllll")
    assert texts(tab, "#console .added") == ["five"]
    assert tab.run(
        """return [".current", "#console .added", "[data-move]"].every((selector) => {
          const node = document.querySelector(selector);
          const { left, right, top, bottom } = node.getBoundingClientRect();
          const x = (left + right) / 2;
          const y = (top + bottom) / 2;
          const edges = [[left + 2, y], [x, top + 2], [x, bottom - 2], [right - 2, y]];
          return node.scrollWidth <= node.clientWidth &&
            edges.every((point) => node.contains(document.elementFromPoint(...point)));
        })"""
    )


@pytest.mark.parametrize("kind", [Firefox, WebKit])
def test_other_browsers_open_an_address_and_step(kind, tmp_path, race):
    path = tmp_path / "trace.html"
    path.write_text(viewer.render(race), encoding="utf-8")
    kinds = [step["kind"] for step in race["orders"][1]["steps"]]
    first, second, *_ = (number for number, each in enumerate(kinds, 1) if each == "log")

    def ask(expression):
        function = f"(async () => JSON.stringify(await ({expression})))"
        return json.loads(browser.session.call(function, ""))

    view = """[location.hash, ...["#console ol", ".current", "[data-part=stack]"].map(
        (selector) => document.querySelector(selector).textContent.trim())]"""
    with closing(HarnessServer()) as proxy:
        browser = kind(proxy.address)
        try:
            browser.start(f"{path.as_uri()}#order=2&step={first}")
        except NotInstalled as error:
            require(False, str(error))
        try:
            assert ask(view)[1:] == ["script", 'console.log("script");', "(script)"]
            button = ask(
                """document.querySelector('[data-move=line][data-by="1"]').getBoundingClientRect()"""
            )
            browser.session.click(int(button["x"]) + 10, int(button["y"]) + 10)
            assert ask(view) == [
                f"#order=2&step={second}",
                "scriptmicrotask",
                'console.log("microtask");',
                "soon",
            ]
        finally:
            browser.stop()


@pytest.fixture(scope="module")
def with_a_worker():
    files = {
        "a.js": """const worker = new Worker("w.js");
            worker.onmessage = ({ data }) => console.log("got", data);
            worker.postMessage(1);""",
        "w.js": """onmessage = function reply({ data }) {
              queueMicrotask(() => console.log("in the worker"));
              postMessage(data + 1);
              close();
            };""",
    }
    page = """<script defer src="a.js"></script>
        <script>console.log("inline")</script>"""
    return spec_model.Program(page, page=True, files=files)


def test_the_file_of_the_current_line_is_shown(tab, show, with_a_worker):
    show(spec_model.trace(with_a_worker))
    tab.keys("l")
    assert texts(tab, ".current") == ['<script>console.log("inline")</script>']
    assert texts(tab, ".current .k") == ["script", "script"]
    seen = stops(tab, ".current", ".current .k", "#action .where span:nth-child(2)")
    line = 'const worker = new Worker("w.js");'
    assert ["Line 1 of a.js runs.", [line], ["const", "new"], ["line 1 of a.js"]] in seen
    Select(tab.driver.find_element("id", "file")).select_by_visible_text("w.js")
    assert texts(tab, "#program .line")[0] == "onmessage = function reply({ data }) {"


def test_each_loop_is_shown_and_the_running_one_is_marked(tab, show, with_a_worker):
    assert faults(with_a_worker) == []
    show(spec_model.trace(with_a_worker))
    assert texts(tab, ".loop-name") == ["window running", "worker w.js not started"]
    seen = stops(tab, ".loop-name", "[data-part=stack] li", "[data-part=microtasks] li")
    assert [
        "Line 3 of w.js runs.",
        ["window waiting", "worker w.js running"],
        ["reply"],
        ["microtask callback, from line 2 of w.js"],
    ] in seen
    sent = "message from worker w.js, from line 3 of w.js"
    tab.keys(Keys.HOME)
    waiting = stops(tab, "[data-status=waiting] [data-part=parallel] .added")
    assert any(entry.endswith(sent) for _, entries in waiting for entry in entries)
    assert texts(tab, ".loop-name") == ["window running", "worker w.js ended"]
    assert fits_a_phone(tab)
