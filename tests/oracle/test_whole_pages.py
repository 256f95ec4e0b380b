"""A page's markup, its files, and scripts inside scripts."""

import pytest

from spec_model import Limits, Program, agreement, check, orders
from spec_model.oracle import wandering


def page(markup, **files):
    return Program(markup, page=True, files={f"{name}.js": text for name, text in files.items()})


def whole(program):
    found = orders(program)
    assert found.complete, found.reason
    return {" ".join(log) for log in found.orders}


def test_markup_is_repaired_as_a_browser_does():
    markup = "<p>a<div>b</p><table><td>c</table><script>console.log(document.body.innerHTML)"
    tree = "<p>a</p><div>b<p></p><table><tbody><tr><td>c</td></tr></tbody></table>"
    assert orders(page(markup + "</script>")).orders[0][0].startswith(tree)


@pytest.mark.parametrize(
    "markup",
    [
        "<script>console.log('unfinished')",
        "<template><p><script>console.log('template')</script></p></template>",
        "<noscript><script>console.log('noscript')</script></noscript>",
        "<textarea><script>console.log('text')</script></textarea>",
        "<!-- <script>console.log('comment')</script> -->",
    ],
)
def test_a_script_that_a_browser_does_not_run(markup):
    assert whole(page(markup)) == {""}


def test_a_late_body_tag_counts_from_where_it_stands():
    look = "<script>console.log(document.body.id || 'none')</script>"
    assert whole(page(f"<p></p>{look}<body id=late>{look}")) == {"none late"}


def test_a_timer_may_see_any_part_of_the_markup():
    script = "setTimeout(() => console.log(document.body?.childElementCount ?? 'no body'))"
    assert whole(page(f"<script>{script}</script><hr><hr>")) == {"no body", "0", "1", "2"}


def test_an_observer_may_get_parsed_nodes_in_any_batches():
    script = "new MutationObserver((r) => console.log(r.length))"
    script += ".observe(document.body, { childList: true })"
    markup = f"<body><script>{script}</script><hr><hr><hr>"
    assert whole(page(markup)) == {"3", "1 2", "2 1", "1 1 1"}


@pytest.mark.parametrize(
    ("markup", "named"),
    [
        ("<iframe></iframe>", "<iframe>"),
        ("<script src='https://example.org/a.js'></script>", "reaches no network"),
        ("<script>document.write('a')</script>", "write"),
        ("<img src=a.png onerror='console.log(1)'>", "images"),
        ("<script>addEventListener('error', () => {}, true)</script><img src=a.png>", "images"),
        ("<meta http-equiv=refresh content=0>", "http-equiv"),
        ("<table><script>0</script><hr></table>", "past a script"),
        ("<table><script>0</script>text</table>", "past a script"),
        ("<b><p><script>0</script></b></p>", "past a script"),
        ("<table><script></script><td><i><script>0</script></i></td><i><script>1</script>", "past"),
        ("<table><form><tr><td><button id=a></table></form><script>a.click()</script>", "<form>"),
    ],
)
def test_what_the_model_lacks_is_named(markup, named):
    found = orders(page(markup))
    assert (found.verdict, named in found.reason) == ("unsupported", True)


def test_a_data_url_is_a_file():
    urls = ["data:,console.log('plain%20text')", "data:;base64,Y29uc29sZS5sb2coNjQp"]
    assert whole(page("".join(f'<script src="{url}"></script>' for url in urls))) == {
        "plain text 64"
    }


def test_a_page_can_fetch_its_files():
    script = "fetch('a.js?v=2').then((r) => r.text()).then(console.log)"
    assert whole(page(f"<script>{script}</script>", a="text")) == {"text"}


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("\nmissing();", "2"),
        ("const error = new Error();\nthrow error;", "<position>"),
        ("null\n.member;", "<position>"),
        ("eval('missing()');", "<position>"),
    ],
)
def test_an_errors_line_is_fixed_only_where_browsers_agree(code, line):
    markup = "<script>onerror = (m, f, l) => console.log(l)</script><script src=a.js></script>"
    assert whole(page(markup, a=code)) == {line}


def test_only_the_end_of_a_files_url_is_fixed():
    markup = "<script>onerror = (m, url) => console.log(%s)</script><script src=a.js></script>"
    assert whole(page(markup % "url.endsWith('/a.js'), url.split('/').at(-1)", a="a")) == {
        "true a.js"
    }
    assert not orders(page(markup % "url.split('/').at(-2)", a="a")).complete


INSERT = """function insert(text) {
    const script = document.createElement('script');
    script.text = text;
    document.body.append(script);
}"""


def test_a_nested_scripts_exception_does_not_reach_the_outer_one():
    script = f"{INSERT} onerror = () => console.log('reported'); insert('throw 1'); throw 2"
    found = orders(script)
    assert found.orders == [["reported", "reported"]]
    assert [error.message for error in found.errors] == ["1", "2"]


@pytest.mark.parametrize(
    "script",
    [
        "(globalThis.again = () => insert('again()'))()",
        "const down = (n) => (n ? down(n - 1) : insert('down(40000)')); down(40000)",
    ],
)
def test_scripts_nested_without_end_do_not_overflow_the_real_stack(script):
    assert check(f"{INSERT} {script}", ["never"]).verdict == "undecided"


def test_a_scripts_last_value_may_be_anything():
    assert [orders(f"console.log(1); {last}").orders for last in ("1n", "'\\ud800'")] == [
        [["1"]]
    ] * 2


def test_a_deferred_script_before_its_turn_breaks_the_rule_of_scripts():
    markup = "<script defer src=a.js></script><script defer src=b.js></script>"
    program = page(markup, a="console.log('a')", b="console.log('b')")
    assert check(program, ["b", "a"]).rule.name == "script-order"


def test_a_script_deep_in_markup_that_no_later_tag_moves_is_taken():
    markup = """<table>stray \U0001f600\r\n<td><b><script>console.log(1)</script></b></table>\r
        <svg><script>console.log(2)</script></svg><template><script>0</script></template>
        <form><p><button id=a type=button><script>a.click()</script><body lang=en>"""
    assert orders(Program(markup, page=True)).orders == [["1", "2"]]


def test_chance_finds_a_schedule_that_a_short_search_misses(monkeypatch):
    """The files may arrive in any order, and nothing is printed until all have."""
    script = """const arrived = [];
        const wait = (name) => import(`./${name}.js`).then(() => arrived.push(name));
        Promise.all([..."abcde"].map(wait)).then(() => arrived.forEach((n) => console.log(n)));"""
    program = Program(script, files={f"{name}.js": "" for name in "abcde"})
    assert agreement(program, [*"decab"], limits=Limits(schedules=15)).witness
    monkeypatch.setattr(wandering, "_EVERY", 100)
    assert not agreement(program, [*"decab"], limits=Limits(schedules=15)).witness
