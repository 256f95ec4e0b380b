"""The page that a program gets, in each browser. No job has a horizon or a count of lines, so
every end is found by the harness alone."""

import json
import socket

import pytest
from silent_chains import ROUTES, chain

from conformance.targets.base import Job
from spec_model.features import FEATURES
from spec_model.program import Program, Response


def attempt(browser, script, *, features=(), timeout=20, **page):
    program = Program("const log = console.log;" + script, **page)
    return browser.run(Job(program, frozenset(features), horizon=0, lines=0, timeout=timeout))


def run(browser, script, **more):
    outcome = attempt(browser, script, **more)
    assert outcome.status == "ok", outcome
    return outcome.log


def test_reports_its_version_and_features(browser):
    assert browser.version.split(".")[0].isdigit()
    assert set(FEATURES) - browser.features >= {"task-sources", "runnable", "node"}
    assert {"timers", "clicks", "xhr"} <= browser.features <= set(FEATURES)
    has_idle = run(browser, "log(typeof requestIdleCallback)") == ["function"]
    assert ("idle-callbacks" in browser.features) == has_idle


def test_each_program_has_a_fresh_global(browser):
    run(browser, "var left = 1; Array.prototype.behind = 1")
    assert run(browser, "log(typeof left, typeof [].behind)") == ["undefined undefined"]


def test_the_page_is_the_markup_and_an_inline_script(browser):
    script = """
      log(document.readyState, document.currentScript.hasAttribute("src"));
      const all = { subtree: true, childList: true, characterData: true, attributes: true };
      new MutationObserver(() => log("mutation")).observe(document, all);
      addEventListener("message", () => log("message"));
      document.addEventListener("DOMContentLoaded", () => log("ready"));
      onload = () => log([...document.querySelectorAll("*")].map((e) => e.localName).join());
      queueMicrotask(() => log("microtask", document.body.lastChild.nodeName));
    """
    expected = ["loading false", "microtask SCRIPT", "ready", "html,head,body,p,script"]
    assert run(browser, script, html="<p>é</p>") == expected
    assert run(browser, script + "// </script>", html="<p>é</p>") == expected


@pytest.mark.parametrize("text", ["</ScRiPt>", "<!--<script>", "é😀\uffff", "a\0b", "\ud800"])
def test_text_arrives_and_returns_intact(browser, text):
    assert run(browser, f"log(String.raw`{text}`)") == [text]


def test_every_console_method_prints_as_in_the_model(browser):
    script = "console.warn(new TypeError('no'), [1, { a: 'b' }]); console.debug('%s!', 2)"
    assert run(browser, script) == ["TypeError: no [ 1, { a: 'b' } ]", "2!"]


def test_timers_convert_their_arguments_once_and_pass_the_rest(browser):
    script = """
      const spy = (name, value) => ({ [Symbol.toPrimitive]: () => (log(name), value) });
      setTimeout(spy("handler", "let late = 1; log('string')"), spy("delay", 20));
      clearTimeout(spy("id", setTimeout(() => log("cancelled"))));
      clearInterval(String(setTimeout(() => log("cancelled"), 1e6)));
      setTimeout(function (a, b) { "use strict"; log(this === window, a, b) }, -1, 2, 3);
      for (const bad of ["setTimeout()", "setTimeout(log, 1n)", "requestAnimationFrame(1)"])
        try { eval(bad) } catch (error) { log(error instanceof TypeError) }
      log(setTimeout.name, setTimeout.length);
    """
    first = ["handler", "delay", "id", "true", "true", "true", "setTimeout 1"]
    assert run(browser, script) == [*first, "true 2 3", "string"]


def test_errors_and_messages_belong_to_the_programs_window(browser):
    script = """
      onerror = (message, file, line, column, error) => { log(error); postMessage(0) };
      onmessage = (event) => log(event.source === window);
      setTimeout(() => { throw "thrown" });
    """
    assert run(browser, script) == ["thrown", "true"]


def test_the_harness_uses_no_built_in_that_a_program_replaced(browser):
    script = """
      for (const [owner, name] of [[Promise.prototype, "then"], [Function.prototype, "apply"],
          [Function.prototype, "call"], [Map.prototype, "set"]])
        owner[name] = () => log("used");
      Array.prototype[Symbol.iterator] = () => log("used");
      fetch("/"); new MessageChannel().port1.postMessage(0); setTimeout(() => log("timer"));
    """
    assert run(browser, script) == ["timer"]


@pytest.mark.parametrize("route", ROUTES)
def test_waits_for_a_silent_chain_of(browser, route):
    feature, _ = ROUTES[route]
    assert run(browser, chain(route, 6)) == (["end"] if feature in browser.features else [])


def test_a_task_whose_promise_never_settles_does_not_hold_up_the_end(browser):
    assert run(browser, "window.scheduler?.postTask(() => new Promise(() => {}))") == []


def test_requests_are_answered_by_path_on_any_host(browser):
    script = """
      const get = (url, init) => fetch(url, init).then(
        async (r) => log(r.status, await r.text(), r.url.replace(origin, "")), (e) => log(e.name));
      (async () => {
        for (const url of ["data?x=1", "https://api.example.invalid/data", "/other", "/down"])
          await get(url);
        await get("/data", { method: "PATCH", body: "sent" });
      })();
    """
    responses = {"/data": Response(404, "é"), "/down": Response(network_error=True)}
    assert run(browser, script, responses=responses) == [
        "404 é /data?x=1",
        "404 é https://api.example.invalid/data",
        "200  /other",
        "TypeError",
        "404 é /data",
    ]


def test_a_failed_fetch_is_still_an_unhandled_rejection(browser):
    script = "const p = fetch('/down'); onunhandledrejection = (e) => log(e.promise === p)"
    responses = {"/down": Response(network_error=True)}
    assert run(browser, script, responses=responses, features=["rejection-events"]) == ["true"]


def test_another_server_is_out_of_reach(browser):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        script = f"""
          let left = 0;
          const hold = setInterval(() => left || clearInterval(hold), 5);
          const failed = () => (log("failed"), left--);
          for (const host of ["127.0.0.1:{port}", "localhost:{port}"]) {{
            left += 4;
            for (const scheme of ["http", "https"])
              Object.assign(new Image(), {{ onerror: failed, src: `${{scheme}}://${{host}}/` }});
            for (const scheme of ["ws", "wss"])
              new WebSocket(`${{scheme}}://${{host}}/`).onerror = failed;
          }}
        """
        assert run(browser, script) == ["failed"] * 8
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_clicks_are_real_single_and_in_order(browser):
    script = """
      for (const element of document.querySelectorAll("div, span"))
        element.addEventListener("click", (event) => {
          log(element.id, event.target.id, event.isTrusted, event.detail);
          queueMicrotask(() => log("microtask"));
        });
      ondblclick = () => log("double");
    """
    html = '<div id="outer" hidden><span id="a"></span><span id="b"></span></div>'
    on_a = ["a a true 1", "microtask", "outer a true 1", "microtask"]
    on_outer = ["outer outer true 1", "microtask"]
    assert run(browser, script, html=html, clicks=("#a", "span", "#outer")) == on_a * 2 + on_outer


def test_a_click_waits_for_its_element_but_not_for_the_end(browser):
    script = """
      const id = setInterval(() => {}, 5);
      setTimeout(() => document.body.append(document.createElement("button")), 50);
      onclick = (event) => (clearInterval(id), log(event.target.localName));
    """
    assert run(browser, script, clicks=("button",)) == ["button"]


def test_a_click_on_nothing_is_unsupported(browser):
    outcome = attempt(browser, "", clicks=("#absent",))
    assert (outcome.status, json.dumps("#absent") in outcome.reason) == ("unsupported", True)


def test_endless_work_times_out_with_its_log(browser):
    outcome = attempt(browser, "log('start'); setInterval(() => {}, 10)", timeout=1)
    assert (outcome.status, outcome.log) == ("timeout", ["start"])
    assert run(browser, "log('next')") == ["next"]
