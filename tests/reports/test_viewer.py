import json

import pytest
from made_up_results import HOSTILE
from page_reading import fits_a_phone, is_unharmed, texts
from selenium.webdriver import Keys

import spec_model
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
