"""Modules under the bare host. Node 24 prints each of these logs for the same files."""

import pytest
from bare_host import run

from spec_model.errors import BadProgram, Unsupported

TICKS = "let p = Promise.resolve(); for (const n of [1, 2, 3]) p = p.then(() => L(n));"
GRAPHS = {
    "bindings are live, and cannot be assigned": (
        """import { n, add } from "a"; import * as all from "a"
        add(); L(n, all.n)
        for (const f of [() => n++, () => ([n] = [5]), () => (all = 0), () => (all.n = 0)])
          try { f() } catch (e) { L(e.name) }""",
        {"a": "export let n = 1; export function add() { n++ }"},
        "2 2|TypeError|TypeError|TypeError|TypeError",
    ),
    "functions exist before their module runs, and the rest does not": (
        """import "a"; export function f() { return "f" } export async function g() {}
        export default function () {} export var v = 1; export let l; export class C {}""",
        {
            "a": """import d, { f, g, v, l, C } from "entry"
            L(f(), g() instanceof Promise, d.name, v)
            try { typeof l } catch (e) { L(e.name) } try { C } catch (e) { L(e.name) }"""
        },
        "f true default undefined|ReferenceError|ReferenceError",
    ),
    "nothing has a this": (
        """import { f } from "a"
        L(this, f(), f?.(), (f)(), f``, eval("f()"), typeof arguments,
          import.meta === import.meta)""",
        {"a": "export function f() { return this }"},
        "undefined undefined undefined undefined undefined undefined undefined true",
    ),
    "a default export is named default": (
        """import a from "a"; import b from "b"; import c from "c"; import d from "d"
        import e from "e"; L(a.name, b.name, c.name, d.name, e.name)""",
        {
            "a": "export default class { static { L(this.name) } } [1].map(() => L('next'))",
            "b": "export default async function* () {} L('same line')",
            "c": "export default async () => {}",
            "d": "export default (function () {})",
            "e": "export default function own() {}\n(L('not a call'))",
        },
        "default|next|same line|not a call|default default default default own",
    ),
    "names may be any word or string": (
        """import * as all from "b"; import { "a b" as x, await as y, null as z } from "b"
        L(Object.keys(all).join(), x, y, z, all.inner.default, "import q from 'q'")""",
        {
            "a": "const { a, b: [c] } = { a: 1, b: [2] }; export { a as 'a b', c as default }",
            "b": """export * /* all */ from "a" with {}; export * as inner from "a"
            export { default as await, // export {
              default as null } from "a" """,
        },
        "a b,await,inner,null 1 2 2 2 import q from 'q'",
    ),
    "a module that waits holds up its importer, and not its sibling": (
        'import "a"; import "b"; L("entry")',
        {"a": f"{TICKS} L('a'); await 0; L('a again')", "b": "L('b')"},
        "a|b|1|a again|2|entry|3",
    ),
    "importers go on in the order in which they were reached": (
        'import "c"; import "d"; L("entry")',
        {
            "a": "for await (const x of [1]);",
            "b": "import 'a'; L('b')",
            "c": "import 'b'; L('c')",
            "d": "import 'a'; L('d')",
        },
        "b|c|d|entry",
    ),
    "an error stops every importer": (
        'import "a"; import "b"; L("entry")',
        {"a": "await 0; throw new RangeError()", "b": "L('b')"},
        "b|RangeError",
    ),
}


def run_graph(entry, files, **options):
    files = {name: f"const L = console.log; {text}" for name, text in files.items()}
    return run(f"const L = console.log; {entry}", goal="module", files=files, **options)


@pytest.mark.parametrize("options", [{}, {"native": True}, {"mode": "decisions"}], ids=str)
@pytest.mark.parametrize("name", GRAPHS)
def test_graph(name, options):
    entry, files, log = GRAPHS[name]
    assert run_graph(entry, files, **options).log == log.split("|")


def test_an_import_call_takes_two_jobs_once_the_host_has_answered():
    """From ContinueDynamicImport: one to link and evaluate, and one to resolve."""
    source = f"const L = console.log; import('a').then(({{ a }}) => L(a)); {TICKS}"
    outcome = run(source, files={"a": "console.log('runs'); export const a = 'a'"})
    assert outcome.log == ["runs", "1", "2", "a", "3"]


def test_an_open_value_stays_open_across_an_import():
    entry = "import { t } from 'a'; { let t = 1 } L(typeof t, t === null)"
    assert run_graph(entry, {"a": "export const t = Date.now()"}, mode="tracked").log == [
        "number false"
    ]


@pytest.mark.parametrize(
    "source",
    [
        "import { a } from 'a'; { var a }",
        "export { missing }",
        "export let a; export { a }",
        "function f() {} function f() {}",
        "{ export {} }",
        "new.target",
        "var await",
        "with ({});",
        "return",
    ],
)
def test_early_errors(source):
    with pytest.raises(BadProgram, match="SyntaxError"):
        run(source, goal="module", files={})


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("import defer * as a from 'a'", "import defer"),
        ("import source a from 'a'", "import source"),
        ("import.source('a')", "import source"),
    ],
)
def test_proposals_are_unsupported(source, name):
    with pytest.raises(Unsupported, match=name):
        run(source, goal="module", files={})


def test_every_line_stays_where_it_was():
    entry = "import {\nt\n} from\n'a'\nexport\ndefault\nclass\n{}\nif (t > 5);"
    outcome = run_graph(entry, {"a": "export const t = Date.now()"}, mode="tracked")
    assert outcome.calls["steer"] == [("a clock reading", 9)]
