"""What the scenarios in modules/ do not show: limits, referrers and the search's shortcut."""

import pytest
from reduction_check import compare

from spec_model import Program, check, orders
from spec_model.html.graph_fetches import GraphFetches

HEAR = "<script>addEventListener('error', (e) => console.log(e.error.name))</script>"


def page(markup, **files):
    return Program(markup, page=True, files={f"{name}.js": text for name, text in files.items()})


def module(text, attributes=""):
    return f"<script type=module {attributes}>{text}</script>"


def test_a_dozen_imports_do_not_multiply_the_search():
    names = [f"m{i}" for i in range(12)]
    files = {name: f"console.log('{name}')" for name in names}
    answer = orders(page(module("".join(f"import './{name}.js';" for name in names)), **files))
    assert (answer.orders, answer.complete) == ([names], True)


def test_the_first_fault_to_arrive_is_the_one_that_is_reported():
    program = page(HEAR + module("import './a.js'; import './b.js'"), a="import 'x'", b="let let")
    assert sorted(orders(program).orders) == [["SyntaxError"], ["TypeError"]]
    assert check(program, ["SyntaxError"]).verdict == "pass"


def test_an_import_call_may_find_a_later_import_of_a_graph_that_is_loading(monkeypatch):
    probe = "import('./b.js'); queueMicrotask(() => console.log('next microtask'))"
    markup = module("import './a.js'; import './b.js'", "async") + f"<script>{probe}</script>"
    program = page(markup, a="console.log('a')", b="console.log('b')")
    only_b_has_come = ["b", "next microtask", "a"]
    assert check(program, only_b_has_come).verdict == "pass"
    found = orders(program).orders
    monkeypatch.setattr(GraphFetches, "may_arrive", lambda self, key: True)
    assert sorted(found) == sorted(orders(program).orders)


@pytest.mark.parametrize(
    "call", ["eval(code)", "(0, eval)(code)", "Function(code)()", "setTimeout(code)"]
)
def test_code_from_text_imports_from_the_script_that_evaluates_it(call):
    files = {
        "lib/main.js": f"const code = 'import(`./a.js`)'; {call}",
        "lib/a.js": "console.log('lib')",
        "a.js": "console.log('top')",
    }
    program = Program("<script src=lib/main.js></script>", page=True, files=files)
    assert orders(program).orders == [["lib"]]


def test_an_error_names_the_importers_file_and_line():
    program = page(
        "<script type=module src=a.js></script>",
        a="import './b.js';\nexport let x",
        b="import { x } from './a.js';\n\nx",
    )
    [error] = orders(program).errors
    assert (error.name, error.file, error.line) == ("ReferenceError", "b.js", 3)


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        (module("import './a.js' with { type: 'css' }"), "css"),
        (module("import './a.js'") + "<script type=importmap>{}</script>", "import map"),
        ("<script type=importmap>[]</script>", "malformed"),
        (module("import 'https://example.com/a.js'"), "no network"),
    ],
)
def test_what_is_unsupported(markup, name):
    answer = orders(page(markup, a=""))
    assert answer.verdict == "unsupported"
    assert name in answer.reason


@pytest.mark.parametrize(
    ("imports", "read"), [("{ last }", "last"), ("* as all", "all.last")], ids=["name", "namespace"]
)
def test_footprints_see_a_read_through_an_import(imports, read):
    main = f"""import {imports} from './a.js'; let seen
    setTimeout(() => {{ seen = {read} }}); setTimeout(() => console.log(seen), 50)"""
    writer = "export let last = 'before'; fetch('/a.js').then(() => { last = 'after' })"
    program = page(module(main), a=writer)
    assert sorted(orders(program).orders) == [["after"], ["before"]]
    assert compare(program, 0, with_logs=False) == "agrees"


@pytest.mark.parametrize(("imports", "verdict"), [("import './b.js'", "pass"), ("", "fail")])
def test_a_preloaded_modules_imports_may_be_there_too(imports, verdict):
    markup = """<script>async function race() {
      import("./b.js").then(() => console.log("b"));
      for (let i = 0; i < 20; i++) await 0;
      console.log("microtasks");
    }</script><link rel=modulepreload href=a.js onload="setTimeout(race)">"""
    program = page(markup, a=imports, b="")
    assert check(program, ["b", "microtasks"]).verdict == verdict
    assert check(program, ["microtasks", "b"]).verdict == "pass"
