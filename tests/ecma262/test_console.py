import json
import shutil
import subprocess

from bare_host import run
from needs import require

from spec_model.overrides import ROOT

LINES = [
    "",
    "'a', 1.5, true, null, undefined, NaN",
    "'100%'",
    "'50% of', 2",
    "'%s is %d', 'a', 3, 'more'",
    "'%s and %s', 'a'",
    "'é😀', -0",
    "'n', 1n, Symbol('s')",
    "'a %d', 1.5",
    "'%i%% %f', '12px', '1.5'",
    "'%cred', 'color: red'",
    "'v', [1, 'a', [2, [3, [4]]]], [], {}",
    "[1, , , 4, ,], Object.assign([1], { a: 2 })",
    "{ a: { b: { c: { d: 1 } } }, 'a-b': \"it's\\n\", [Symbol('s')]: 1 }",
    "{ get a() { throw 1 }, set b(v) {} }",
    "new Map([['a', { b: 1 }]]), new Set([1]), new Map()",
    "new (class A { x = 1 })(), Object.create(null)",
    "function f() {}, () => {}, async function g() {}, class A extends Map {}",
    "new Date(0), /a/g, new Number(1), new Uint8Array(2), new WeakSet()",
    "(() => { const o = {}; o.o = o; return o })()",
    "(function () { return arguments })(1), Math",
]


def test_lines_are_nodes_in_the_model_and_outside_it():
    require(shutil.which("node"), "install Node.js")
    formatter = (ROOT / "ecma262/engine/js/format.js").read_text(encoding="utf-8")
    program = f"""const {{ format }} = eval({json.dumps(formatter)})();
    const calls = [{",".join(f"[{arguments}]" for arguments in LINES)}];
    const nodes = (args) => require("util").formatWithOptions({{ compact: 9 }}, ...args);
    console.log(JSON.stringify([calls.map(nodes), calls.map((args) => format(args))]))"""
    node = subprocess.run(["node"], input=program.encode(), capture_output=True, check=True)
    expected, formatted = json.loads(node.stdout)
    assert formatted == expected
    assert [run(f"console.log({arguments})").log[0] for arguments in LINES] == expected


def test_errors_and_promises():
    source = """console.log(new RangeError("a"), [new Error("b")]);
    console.log(Promise.resolve([1]), new Promise(() => {}), Promise.reject(2))"""
    assert run(source).log == [
        "RangeError: a [ [Error: b] ]",
        "Promise { [ 1 ] } Promise { <pending> } Promise { <rejected> 2 }",
    ]


def test_printing_runs_no_patched_built_in():
    source = """Array.prototype.map = Array.prototype.join = Array.prototype[Symbol.iterator] =
      String.prototype.slice = Map.prototype.forEach = Reflect.ownKeys = null;
    console.log("%s", 1, [{ a: new Map().set(1, 2) }])"""
    assert run(source).log == ["1 [ { a: Map(1) { 1 => 2 } } ]"]
