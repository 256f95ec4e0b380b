"""What browsers really do: `orders` by default, and `--as`. The orders are real browsers'."""

import json
from pathlib import Path

import pytest
from command_line import loopspec, write

import spec_model
from conformance.departures.catalogue import BROWSERS
from conformance.diagnosis import browser_model
from spec_model import Limits, Program

INTERVAL = """let ticks = 0;
const id = setInterval(() => {
  console.log("tick");
  if (ticks++) clearInterval(id);
  else setTimeout(() => console.log("timeout"), 10);
}, 10);
"""
CAPTURE = """const target = new EventTarget();
target.addEventListener("x", () => console.log("bubble"));
target.addEventListener("x", () => console.log("capture"), true);
target.dispatchEvent(new Event("x"));
"""


def answer(*arguments):
    return json.loads(loopspec(*arguments, "--json").stdout)


@pytest.mark.parametrize("browser", BROWSERS)
def test_each_browsers_departures_combine(browser):
    assert browser_model.overrides_of(browser)
    assert answer("orders", write("a.js", "console.log(1)"), "--as", browser)["orders"] == [["1"]]


def test_orders_says_what_browsers_print_and_why():
    document = answer("orders", write("a.js", INTERVAL))
    assert document["orders"] == [["tick", "timeout", "tick"]]
    assert list(document["browsers"]) == list(BROWSERS)
    for each in document["browsers"].values():
        assert ["tick", "tick", "timeout"] in each["orders"]
        assert each["departures"] == each["may"] == ["interval-rearms-early"]
    text = loopspec("orders", "a.js").stdout
    assert text.count("tick tick timeout") == 1
    assert "chromium, firefox and webkit depart" in text
    assert "interval-rearms-early (may happen)" in text


def test_only_a_browser_that_differs_is_named():
    assert answer("orders", write("a.js", CAPTURE))["browsers"] == {
        "chromium": {
            "orders": [["bubble", "capture"]],
            "departures": ["plain-targets-ignore-capture"],
            "may": [],
        }
    }
    text = loopspec("orders", "a.js").stdout
    assert "and prints instead:\n  bubble capture" in text
    assert "firefox" not in text


def test_nothing_is_said_where_no_departure_matters():
    write("a.js", "const id = setInterval(() => { console.log(1); clearInterval(id) })")
    assert "chromium" not in loopspec("orders", "a.js").stdout
    assert answer("orders", write("a.cjs", INTERVAL))["browsers"] == {}


def test_a_search_that_gives_out_is_no_difference():
    standard = spec_model.orders(INTERVAL)
    cut = browser_model.compare(Program(INTERVAL), 0, Limits(schedules=1), standard)
    assert (cut.differences, cut.unknown) == ([], list(BROWSERS))
    race = "for (const s of 'abc') $loop.queueTask(s, () => console.log(s))"
    document = answer("orders", write("a.js", race), "--max-schedules", 2)
    assert (document["browsers"], document["not_compared"]) == ({}, list(BROWSERS))
    assert answer("orders", "a.js", "--limit", 1)["browsers"] == {}


def test_the_clock_does_not_bound_the_comparison():
    comparison = browser_model.compare(Program(INTERVAL), 0, Limits(seconds=1e-9))
    assert [each.browsers for each in comparison.differences] == [list(BROWSERS)]


def test_orders_and_check_as_a_browser():
    write("a.js", CAPTURE)
    assert answer("orders", "a.js", "--as", "chromium")["orders"] == [["bubble", "capture"]]
    assert answer("orders", "a.js", "--as", "firefox")["orders"] == [["capture", "bubble"]]

    def check(log, browser):
        document = answer("check", "a.js", write("log", log), "--as", browser)
        names = [each["name"] for each in document["diagnosis"]]
        return document["verdict"], document["reason"], names

    verdict, reason, names = check("bubble\ncapture", "chromium")
    assert (verdict, names) == ("pass", ["plain-targets-ignore-capture"])
    assert "the standard does not permit it" in reason
    verdict, reason, names = check("capture\nbubble", "chromium")
    assert (verdict, names) == ("fail", ["plain-targets-ignore-capture"])
    assert reason.startswith("The standard permits this order, but chromium")
    assert check("capture\nbubble", "firefox")[::2] == ("pass", [])
    assert check("bubble\ncapture", "firefox")[0] == "fail"


ADD = """const add = (keys) =>
  document.head.append(Object.assign(document.createElement("script"), keys));"""
BAD_HASH = f"""<script>{ADD}
  const tell = (event) => console.log(event.type);
  const keys = {{ type: "module", src: "a.js", integrity: "sha256-{"A" * 43}=" }};
  for (const _ of "ab") add({{ ...keys, onload: tell, onerror: tell }});
</script>"""
BESIDE_A_CLASSIC_SCRIPT = f"""<script>{ADD}
  add({{ type: "module", async: false, text: "console.log('ordered')" }});
  add({{ src: "a.js" }});
</script><script type="module">console.log("deferred")</script>"""
TWO_INLINE = "".join(f"<script type=module async>console.log({n})</script>" for n in "12")


@pytest.mark.parametrize(
    ("browser", "page", "printed"),
    [
        ("webkit", BAD_HASH, ["error", "error"]),
        ("firefox", BESIDE_A_CLASSIC_SCRIPT, ["ordered", "deferred"]),
        ("chromium", TWO_INLINE, ["1", "2"]),
    ],
    ids=["bad-hash", "beside-a-classic-script", "two-inline"],
)
def test_a_departure_adds_no_order_beside_its_evidence(browser, page, printed):
    write("a.js", "")
    assert answer("orders", write("page.html", page), "--as", browser)["orders"] == [printed]


def test_node_is_no_browser():
    done = loopspec("orders", write("a.cjs", ""), "--as", "webkit")
    assert (done.exit_code, "--as webkit needs a page" in done.stderr) == (2, True)


def test_the_viewer_says_so_too():
    loopspec("explain", write("a.js", CAPTURE), "--html", "a.html")
    page = Path("a.html").read_text(encoding="utf-8")
    assert "chromium departs from the standard here" in page
    assert "plain-targets-ignore-capture" in page


def test_explain_as_a_browser():
    write("a.js", CAPTURE)
    assert "Log: bubble capture" in loopspec("explain", "a.js", "--as", "chromium").stdout
    assert "Log: capture bubble" in loopspec("explain", "a.js").stdout
    done = loopspec("explain", "a.js", write("log", "bubble\ncapture"), "--as", "chromium")
    assert (done.exit_code, "Log: bubble capture" in done.stdout) == (0, True)


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_browsers_departures_leave_a_trace_whole(browser):
    document = answer("explain", write("a.js", INTERVAL), "--as", browser)
    assert ["tick", "tick", "timeout"] in [order["log"] for order in document["orders"]]


def test_a_browser_that_lacks_a_feature():
    write("a.js", "console.log('a');\nrequestIdleCallback(() => console.log('idle'))")
    assert answer("orders", "a.js", "--as", "webkit")["orders"] == [["a"]]
    assert answer("orders", "a.js")["browsers"] == {
        "webkit": {"orders": [["a"]], "departures": [], "may": []}
    }
    assert "Uncaught on line 2: ReferenceError" in loopspec("orders", "a.js").stdout
    assert answer("check", "a.js", write("log", "a"), "--as", "webkit")["verdict"] == "pass"
    assert answer("check", "a.js", "log")["verdict"] == "fail"
