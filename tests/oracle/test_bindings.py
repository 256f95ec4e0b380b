"""The platform's objects behave for a script as a real browser's do."""

from pathlib import Path

import pytest
import tomli

from spec_model import Program, Response, check

CASES = tomli.loads(Path(__file__).with_name("bindings.toml").read_text(encoding="utf-8"))
PRELUDE = """const L = console.log;
function T(f) { try { L(String(f())); } catch (e) { L(e.name); } }
"""
PATH = "document.createElementNS('http://www.w3.org/2000/svg', 'path')"


@pytest.mark.parametrize("name", CASES)
def test_what_a_browser_printed_passes(name):
    case = CASES[name]
    responses = {path: Response(**fields) for path, fields in case.get("responses", {}).items()}
    program = Program(PRELUDE + case["script"], html=case.get("html", ""), responses=responses)
    judgement = check(program, case["log"])
    assert judgement.verdict == "pass", judgement.reason


def test_an_init_dictionary_is_converted():
    script = """const event = new ErrorEvent("error", { message: 5, lineno: "3" });
        console.log(typeof event.message, typeof event.lineno);"""
    assert check(script, ["string number"]).verdict == "pass"


@pytest.mark.parametrize(
    ("script", "printed", "verdict"),
    [
        (f"console.log({PATH}.constructor.name)", "SVGPathElement", "undecided"),
        (f"console.log({PATH}.__proto__ === SVGElement.prototype)", "false", "undecided"),
        (f"console.log({PATH} instanceof SVGPathElement)", "true", "unsupported"),
        ("console.log(EventTarget.prototype.isPrototypeOf(window))", "true", "undecided"),
        (
            "console.log(Object.getPrototypeOf(window.__proto__) === Object.prototype)",
            "false",
            "undecided",
        ),
        ("Event; console.log(Object.getPrototypeOf(window) === Object.prototype)", "false", "pass"),
        (
            "const up = Object.getPrototypeOf; console.log(up(up(window)) === Object.prototype)",
            "false",
            "undecided",
        ),
        ("console.log(typeof { ...window }.fetch)", "function", "unsupported"),
        ("console.log(typeof Object.assign({}, self).fetch)", "function", "unsupported"),
        ("try { Object.setPrototypeOf(self, {}) } catch { console.log(1) }", "1", "undecided"),
        ("console.log('offsetWidth' in document.body)", "true", "unsupported"),
        ("console.log(Object.hasOwn(Node.prototype, 'normalize'))", "true", "unsupported"),
        (
            "let n = 0; for (const k in new AbortController()) n++; console.log(n)",
            "2",
            "unsupported",
        ),
    ],
)
def test_what_the_bindings_cannot_match_is_no_failure(script, printed, verdict):
    assert check(script, [printed]).verdict == verdict


@pytest.mark.parametrize(
    "look",
    ["/* getPrototypeOf */ true", "({}).__proto__", "Object.getPrototypeOf(new Event('x'))"],
)
def test_a_look_at_a_true_prototype_casts_no_doubt(look):
    script = f"new EventTarget(); console.log({look} ? 'found' : 'none');"
    assert check(script, ["found"]).verdict == "pass"
    assert check(script, ["none"]).verdict == "fail"


LISTEN = "function listen(target, type) { target['on' + type] = () => console.log('heard') }"


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (LISTEN, "listen(window, 'load')", "pass"),
        ("var root = this", "root['on' + 'load'] = () => console.log('heard')", "pass"),
        (
            "function f(o) { for (const k in o) return console.log('heard') }",
            "f(self)",
            "unsupported",
        ),
        (
            "const has = (o, k) => k in o",
            "has(self, 'chrome') || console.log('heard')",
            "undecided",
        ),
        ("delete Object.prototype.__proto__", LISTEN + "; listen(this, 'load')", "pass"),
        ("Object.freeze(Object.prototype)", LISTEN + "; listen(this, 'load')", "unsupported"),
    ],
)
def test_two_scripts_reach_the_global_object_as_one_does(first, second, verdict):
    page = Program(f"<script>{first}</script><script>{second}</script>", page=True)
    assert check(page, ["heard"]).verdict == verdict
