"""The search of a page: it loses no order, by the tasks that it spares or by its footprints."""

import math

import pytest
from reduction_check import ARRIVALS, check_page, compare

import spec_model
from benchmarks.search import PAGES, page
from spec_model import Limits, Program
from spec_model.oracle.html import watching
from spec_model.oracle.html.before_load import BeforeLoad
from spec_model.oracle.html.prompt_files import PromptFiles
from spec_model.oracle.reduction import logs
from spec_model.overrides import Override


@pytest.mark.parametrize("first", range(0, 24, 8))
def test_it_finds_what_the_plain_search_finds(first):
    assert "agrees" in [check_page(seed) for seed in range(first, first + 8)]


def with_files(markup, **files):
    files = {f"{name}.js": text for name, text in files.items()}
    return Program(markup, page=True, files=files, network="fixed")


def requests(one, other, first):
    script = f'{first}; fetch("/").then(() => {{ {one} }}); fetch("/").then(() => {{ {other} }});'
    return with_files(f"<script>{script}</script>")


def scripts(one, other):
    """They are inserted too late for the load event, which would put them in both orders."""
    script = """onerror = () => console.log("threw"); onload = () => ["a.js", "b.js"].forEach(
        (src) => document.head.append(Object.assign(document.createElement("script"), { src })));"""
    return with_files(f"<script>{script}</script>", a=one, b=other)


def with_a_handler(code):
    return f"""const p = document.createElement("p"); p.setAttribute("onkeyup", "{code}");
        const press = () => p.dispatchEvent(new Event("keyup")); press()"""


@pytest.mark.parametrize(
    ("function", "subject"),
    [
        ("touchGlobal", requests("x = 1", "console.log(x)", "let x = 0")),
        ("declare", requests("x = 1", "console.log(x)", "let x = 0")),
        ("touchDeclared", scripts("console.log(typeof x)", "let x = 1")),
        ("touchDeclared", scripts("function x() {}", "console.log(typeof x)")),
        ("touchDeclared", scripts("let x", "var x; console.log('ran')")),
        ("touchDeclared", requests("console.log(typeof mine)", "document.head.id = 'mine'", "")),
        (
            "touchObjects",
            requests("p.mine = 1", "press()", with_a_handler("console.log(typeof mine)")),
        ),
    ],
)
def test_the_comparison_catches_a_footprint_that_the_engine_leaves_out(function, subject):
    assert compare(subject, math.inf, with_logs=False) == "agrees"
    nothing = Override("ecma262/engine/js/footprints.js", function, "", "return;\n")
    with pytest.raises(AssertionError, match="lost"):
        compare(subject, math.inf, (nothing,), with_logs=False)


def nothing(*_):
    return None


LATE_IMPORT = with_files(
    """<script>fetch("/").then(() => { import("./m.js").then(() => console.log("imported"));
    setTimeout(console.log, 0, "timer"); });</script><script type=module src=m.js></script>""",
    m="",
)
LATE_INSERTION = with_files(
    """<script>const s = document.createElement("script"); document.head.append(s);
    onload = () => console.log("load");
    addEventListener("DOMContentLoaded", () => setTimeout(() => (s.src = "b.js")));</script>
    <script src=a.js async></script>""",
    a="",
    b="console.log('inserted')",
)
BEHIND_A_MODULE = with_files(
    """<script>setTimeout(console.log, 0, "timer")</script>
    <script type=module async>console.log("module")</script><script src=a.js></script>""",
    a="console.log('blocking')",
)
TWO_IMPORTS = with_files(
    """<script>fetch("/").then(async () => { let m; import("./m.js").then(() =>
    (m = 1)); for (let i = 0; i < 9; i++) await 0; console.log(m); });
    import("./m.js");</script>""",
    m="",
)
PRINTERS = requests("console.log('a')", "console.log('b')", "setTimeout(console.log, 1, 'timer')")


@pytest.mark.parametrize(
    ("owner", "name", "instead", "subject"),
    [
        (PromptFiles, "asks_for", nothing, LATE_IMPORT),
        (BeforeLoad, "settle", nothing, LATE_INSERTION),
        (watching.ModuleMap, "_write", nothing, TWO_IMPORTS),
        (logs, "_times", nothing, PRINTERS),
    ],
)
def test_the_comparison_catches_what_the_window_leaves_out(
    monkeypatch, owner, name, instead, subject
):
    assert compare(subject, 0, with_logs=False) == "agrees"
    monkeypatch.setattr(owner, name, instead)
    with pytest.raises(AssertionError, match="lost"):
        compare(subject, 0, with_logs=False)


@pytest.mark.parametrize("observes", [(), ARRIVALS])
def test_a_file_waits_behind_an_older_networking_task(observes):
    assert compare(BEHIND_A_MODULE, 0, with_logs=False, observes=observes) == "agrees"


@pytest.mark.parametrize(
    "markup", ["<body onload=0>", "<details open ontoggle='self.onload = Object'>"]
)
def test_a_task_may_come_before_an_element_that_acts(markup):
    script = "setTimeout(() => console.log(typeof onload), 9)"
    found = spec_model.orders(with_files(f"<script>{script}</script>{markup}"))
    assert sorted(found.orders) == [["function"], ["object"]]


def test_a_task_may_come_between_a_script_and_what_its_observer_hears():
    script = """new MutationObserver(() => console.log("heard")).observe(document.body,
        { childList: true }); setTimeout(console.log, 0, "timer");"""
    found = spec_model.orders(with_files(f"<body><script>{script}</script><p>"))
    assert sorted(found.orders) == [["heard", "timer"], ["timer", "heard"]]


def test_a_handler_calls_its_elements_method_on_that_element():
    first = with_a_handler("console.log(hasChildNodes())")
    assert compare(requests("p.append('')", "press()", first), 0) == "agrees"


def test_ids_that_are_kept_do_not_end_the_reduction():
    script = "let id = setTimeout(console.log, 1, 't'); fetch('/').then(() => clearTimeout(id))"
    subject = with_files(f"<script>{script}</script>")
    assert compare(subject, 0, with_logs=False) == "agrees"


def test_a_transferred_port_is_left_to_the_plain_search():
    """Its twin's message moves to a queue of its own, where the other port's may overtake it."""
    script = """const a = new MessageChannel(), b = new MessageChannel();
        a.port1.onmessage = b.port1.onmessage = (e) => console.log(e.data);
        a.port2.postMessage("a"); b.port2.postMessage("b");
        fetch("/").then(() => structuredClone(0, { transfer: [a.port2] }));"""
    assert compare(Program(script, network="fixed"), 0).startswith("left to the plain search")


def test_a_page_takes_few_schedules():
    """The timer has 7 places after the last inline script, and the import 4 after its module."""
    subject, few = page(next(iter(PAGES))), Limits(schedules=100, seconds=60)
    found = spec_model.orders(subject, limits=few)
    assert (found.complete, len(found.orders)) == (True, 7 * 4)
    assert spec_model.check(subject, found.orders[0][:-1], limits=few).verdict == "fail"
