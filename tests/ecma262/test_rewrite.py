"""Rewritten code means what the source means. The expected logs are Node's, and a test says so."""

# ruff: noqa: E501

import shutil

import pytest
import syntax_fuzz
from bare_host import run
from needs import require

from spec_model.ecma262.lowering.lower import lower
from spec_model.errors import BadProgram, Undecided, Unsupported
from spec_model.limits import Budget, Limits

LOG = "const log = (...values) => console.log(values.map(String).join(' '));\n"

CASES = {
    "(async () => log(await (await (() => ({ g: () => 1 }))()).g()))()": "1",
    "(async () => log(await [1].map((x) => x + 1)))()": "2",
    "(async () => { for await (let [x] of [[1]]) log(x) })()": "1",
    "(async () => { let a = log\nawait 0\na(1) })()": "1",
    "(async () => log(await\n1))()": "1",
    "(async () => { let x = 1; await x++\n(log)(x) })()": "2",
    "let x = 1, f = async () => x++\n(log)(x)": "1",
    "const f = async () => {}\n[1].map((x) => log(x))": "1",
    "const f = () => {}\n[...[1]].map((x) => log(x))": "1",
    "function f() { return\n(1) } log(f())": "undefined",
    "(async function* () { yield\n[1] })().next().then((r) => log(r.value))": "undefined",
    "var async = 1; async\nfunction f() { return 2 }\nlog(f())": "2",
    "class A { static\nasync f() { return 1 } } A.f().then(log)": "1",
    "class A { get\nx() { return 1 } async\nf() { return 2 } } log(new A().x, new A().f())": "1 2",
    "class A { x\nasync *[`g`]() {} } log(typeof new A().g)": "function",
    "for (var k\nin { a: 1 }) log(k)": "a",
    "var in1 = 1, a = 2\nin1 = 3\nlog(a, in1)": "2 3",
    "var await = 1, yield = 2; (async () => log(await yield))(); log(await)": "1|2",
    "(async () => log(Object.keys({ [await 'k']() {}, async [await 'l']() {} })))()": "k,l",
    "function F() { (async () => log(new.target === F, arguments[0]))(2) } new F(1)": "true 1",
    "(function () { (async () => log({ arguments }.arguments[0]))() })(1)": "1",
    "({ __proto__: { m() { return this.v } }, v: 1, async f() { await 0; log(super.m()) } }).f()": "1",
    "({ __proto__: { v: 1 }, f() { (async () => log(super.v))() } }).f()": "1",
    "({ async f() { 'use strict'; log(this) } }).f.call(undefined)": "undefined",
    "function f() { 'use strict'\n log(this) } f()": "undefined",
    "(async (a = missing) => {})().catch((e) => log(e.name))": "ReferenceError",
    "f().then(log); async function f() { return 1 }": "1",
    "async function f() {} function f() { return 1 } log(f())": "1",
    "switch (1) { case 1: f().then(log); async function f() { return 1 } }": "1",
    "(async function f(n) { n ? f(0).then(() => log(1)) : (f = 0, log(typeof f)) })(1)": "function|1",
    "const f = async (a, b = 1) => {}; log(f.name, f.length, f.constructor.name)": "f 1 AsyncFunction",
    "log(({ async m(a) {} }).m.constructor.name)": "AsyncFunction",
    "try { new (async function () {})() } catch (e) { log(e.name) }": "TypeError",
    "(async () => { a: for await (x of [1, 2]) { for (;;) { log(x); continue a } } })()": "1|2",
    "if (0) while (0) log(1); else log(2)": "2",
    "function F() { return function () { log(!!new.target) } } new new F()()": "true",
    "const é = async (𠮷) => `${await 𠮷}ü`; é('ß').then(log)": "ßü",
    "log(eval('1; for (var i = 0; i < 2; i++) i + 5'), i, (0, eval)('typeof log'))": "6 2 function",
    "(function (a) { eval('(async () => log(await a))()') })(1)": "1",
    "new (async () => {}).constructor('a', 'return await a')(1).then(log)": "1",
    "try { Function('}, function () {') } catch (e) { log(e.name) }": "SyntaxError",
    "let $fuel = 1, $runtime = 2, realm = 3; log($fuel + $runtime + realm, typeof python)": "6 undefined",
    "class A extends Promise {} A.resolve().then().finally().constructor === A && log(1)": "1",
    "for (;;) { break\n(log)(1) } log(2)": "2",
    # Patched and shadowed built-ins.
    "Promise.prototype.then = () => log('then'); (async () => log(await Promise.resolve(1)))()": "1",
    "const { then } = Promise.prototype; Promise.prototype.then = function (...a) { log('then');"
    " return then.apply(this, a) }; Promise.resolve().finally(() => {})": "then|then|then",
    "Object.defineProperty(Array.prototype, 0, { set() { log('set') } });"
    " Promise.all([1]).then((v) => log(v[0]))": "1",
    "Array.prototype[Symbol.iterator] = Array.prototype.push = Function.prototype.call ="
    " Function.prototype.apply = Reflect.apply = null; (async (a) => log(await a))(1)": "1",
    "Object.prototype.get = Object.prototype.next = Object.prototype.value = () => log('bad');"
    " (async function* () { yield* [1] })().next().then((r) => log(r.value))": "1",
    "Object.prototype.then = function (r) { delete Object.prototype.then; r({ value: 2 }) };"
    " (async function* () { yield 1 })().next().then((r) => log(r.value))": "2",
    "const G = Object.getPrototypeOf(function* () {}).prototype; G.next = G.throw = G.return = null;"
    " (async () => { for await (const x of (async function* () { yield 1 })()) log(x) })()": "1",
    "class Promise {} let Symbol, TypeError, Object; (async () => { for await (x of [1]) log(x) })()": "1",
}


@pytest.mark.parametrize(("source", "log"), CASES.items())
def test_the_model_prints_what_node_prints(source, log):
    assert run(LOG + source).log == log.split("|")


def test_the_expected_logs_are_nodes():
    require(shutil.which("node"), "install Node.js")
    logs = syntax_fuzz.in_node([LOG + source for source in CASES])
    assert dict(zip(CASES, map("|".join, logs), strict=True)) == CASES


@pytest.mark.parametrize("mode", ["plain", "decisions"])
def test_generated_programs_agree_with_engines_that_need_no_rewrite(mode):
    require(shutil.which("node"), "install Node.js")
    outcomes = syntax_fuzz.compare([syntax_fuzz.program(seed) for seed in range(150)], mode)
    assert "different" not in outcomes
    assert outcomes.count("same") > 75


def test_a_native_realm_prints_what_the_engine_alone_does():
    for seed in range(0, 60, 2):
        source = syntax_fuzz.program(seed)
        assert syntax_fuzz.in_model(source, native=True) == syntax_fuzz.in_quickjs(source)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: "#!/usr/bin/env node\n" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "\u2003"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(save):
    source = "const f = async x => { // note\n  await x\n  console.log(`a\nb`)\n}\nf(1)"
    assert run(save(source)).log == ["a\nb"]


def test_odd_characters_in_literals_are_kept():
    source = "console.log('a\u00a0b', `\u00a0`.length, /\u00a0/.test(' '), 'a\0b', '\ud800'.length)"
    assert run(source).log == ["a\u00a0b 1 false a\0b 1"]


def test_every_line_stays_where_it_was():
    for seed in range(0, 40, 2):
        source = syntax_fuzz.program(seed)
        if syntax_fuzz.in_quickjs(source) is not None:
            code = lower(source, Budget(Limits())).code
            lines = zip(source.split("\n"), code.split("\n"), strict=True)
            assert all(before.count("show") == after.count("show") for before, after in lines)


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("1\nlet a = ;", 2, "SyntaxError"),
        ("let a\n\nlet a", 3, "redefinition"),
        ("1\n}\n2\n3", 2, "SyntaxError"),
        ("function f() {\n", 1, "SyntaxError"),
        ("function f() {\n  await g()\n}", 2, "SyntaxError"),
        ("1\nimport fs from 'fs'", 2, "import works only in a module"),
        ("1\nexport const a = 1", 2, "export works only in a module"),
        ("1\nreturn", 2, "return outside a function"),
        ("() => new.target", 1, "new.target"),
    ],
)
def test_a_syntax_error_has_its_line_and_cause(source, line, cause):
    with pytest.raises(BadProgram, match=cause) as error:
        run(source)
    assert error.value.line == line


@pytest.mark.parametrize("source", ["(async => 1)", "a: b: for (;0;) continue a"])
def test_valid_code_that_the_engine_refuses_is_not_called_bad(source):
    with pytest.raises(Unsupported):
        run(source)


def test_comments_between_any_two_tokens_change_nothing():
    source = "( async ( ) => { for await ( const x of [ 1 ] ) console . log ( await x ) } ) ( )"
    assert run(source.replace(" ", " /* await */ ")).log == ["1"]
    assert run("console.log('//', /[/*]/.source) <!-- await").log == ["// [/*]"]


def test_deep_nesting_works_up_to_its_limit():
    depth = 300
    source = "(async () => {" * depth + "console.log(1)" + "})()" * depth
    assert run(source).log == ["1"]
    with pytest.raises(Undecided, match="--max-nesting"):
        run("[" * 100_000 + "]" * 100_000)


def test_a_source_past_the_limit_is_refused():
    with pytest.raises(Undecided, match="--max-source-size"):
        run(" " * 1_000_001)


def test_commonjs_is_a_function_body():
    source = "var a = 1; console.log(globalThis.a, typeof this, this === globalThis); return; bad"
    outcome = run(source, goal="commonjs")
    assert (outcome.log, outcome.threw) == (["undefined object false"], False)
