"""Whole pages, their files and their workers. As in test_harness.py, the harness gets no hint."""

import http.client

import pytest
from loading_chains import CHAINS, page

from conformance.targets.base import Job
from conformance.targets.browsers import pages
from conformance.targets.browsers.server import HarnessServer
from spec_model.features import WITH_FILES
from spec_model.folder import Folder
from spec_model.program import Program, Response


def attempt(browser, program, timeout=20):
    return browser.run(Job(program, frozenset(), horizon=0, lines=0, timeout=timeout))


def run(browser, program, timeout=20):
    outcome = attempt(browser, program, timeout)
    assert outcome.status == "ok", outcome
    return outcome.log


def test_reports_the_features(browser):
    assert browser.features >= WITH_FILES | {"port-transfer"}


@pytest.mark.parametrize("name", CHAINS)
def test_waits_for(browser, name):
    program, lines = CHAINS[name]
    assert run(browser, program) == lines


def test_waits_for_the_requests_of_a_worker_that_sees_rejections(browser):
    files = {"w.js": "onunhandledrejection = null; fetch('/').then(() => console.log('end'))"}
    assert run(browser, page("new Worker('w.js')", files)) == ["end"]


SAME_AS_PARSED = """<script>onload = async () => {
  const parsed = new DOMParser().parseFromString(await (await fetch("")).text(), "text/html");
  const text = (page) => page.compatMode + new XMLSerializer().serializeToString(page);
  console.log(text(parsed) === text(document) || text(parsed), location.href.slice(origin.length));
}</script>"""


@pytest.mark.parametrize(
    "start",
    [
        "text",
        "<!-- <head> -->\n<!DOCTYPE html>\n<html lang='a>'>\n<!--b-->\n<HEAD id=c>\n<meta>",
        "<?xml?><html></p>\n<header>",
    ],
)
def test_a_page_has_its_own_tree_mode_and_path(browser, start):
    markup, path = start + SAME_AS_PARSED, "a b/é.html"
    program = Program(markup, page=True, path=path)
    assert run(browser, program) == ["true /a%20b/%C3%A9.html"]


def test_each_kind_of_script_runs_in_its_turn_and_on_its_own_lines(browser):
    markup = """<!doctype html><script>onerror = (_, file, line) => console.log(line)</script>
      <script type="module">import d from "/d.json" with { type: "json" }; console.log(d)</script>
      <script defer src="a%20b?query"></script>
      <script src="/answered.js"></script>
      <script>throw new Error()</script>"""
    files = {
        "d.json": "[1]",
        "lib/a b": "\nthrow new Error()",
        "answered.js": "console.log('file')",
    }
    responses = {"/answered.js": Response(body="console.log('response')")}
    program = Program(markup, page=True, path="lib/p.html", files=files, responses=responses)
    assert run(browser, program) == ["response", "5", "[ 1 ]", "2"]


def test_nothing_is_cached(browser):
    for n in "12":
        files = {"a.js": f"console.log({n})"}
        assert run(browser, page("import('/a.js'); new Worker('a.js')", files)) == [n, n]


def test_a_preloaded_module_is_not_kept_for_the_next_program(browser):
    markup = '<link rel="modulepreload" href="a.js"><script type="module" src="a.js"></script>'
    for n in "12":
        program = Program(markup, page=True, path="p.html", files={"a.js": f"console.log({n})"})
        assert run(browser, program) == [n]


@pytest.mark.parametrize("lost", ["(", ";"], ids=["with-an-error", "in-silence"])
def test_a_worker_that_fails_to_start_gets_one_more_try(browser, monkeypatch, lost):
    """As though the browser had lost its script the first time."""
    scripts = iter([lost])
    written = pages.worker_script
    monkeypatch.setattr(pages, "worker_script", lambda text: next(scripts, None) or written(text))
    script = "new Worker('a.js').onerror = () => console.log('error')"
    assert run(browser, page(script, {"a.js": "console.log('started')"}), 5) == ["started"]


@pytest.mark.parametrize(
    ("network", "seen"), [("open", "text/plain "), ("fixed", "application/json 1")]
)
def test_a_bare_script_fetches_files_only_from_a_fixed_network(browser, network, seen):
    script = """fetch("a.json").then(async (response) => {
      console.log(response.headers.get("Content-Type").split(";")[0], await response.text());
      import("./b.js");
    })"""
    files = {"a.json": "1", "b.js": "console.log('b')"}
    assert run(browser, Program(script, files=files, network=network)) == [seen, "b"]


WORKER = """#!/usr/bin/env node
/* é */ "use strict";
const URL = 1, Map = 2; var performance; function setTimeout() {}
console.log({ strict: !function () { return this }() }, name, "é");
addEventListener("message", ({ data }) => { postMessage(location.href); throw new Error() }, true);
"""


@pytest.mark.parametrize("kind", ["classic", "module"])
@pytest.mark.parametrize(
    "url",
    [
        "new URL('w.js?q', location)",
        "URL.createObjectURL(new Blob([text], { type }))",
        "URL.createObjectURL(new Blob([new TextEncoder().encode(text)], { type }))",
        "`data:${type},${encodeURIComponent(text)}`",
    ],
    ids=["file", "blob", "bytes", "data"],
)
def test_a_worker_is_as_written_and_no_message_of_the_harness_shows(browser, url, kind):
    script = f"""fetch("w.js").then((response) => response.text()).then((text) => {{
      const type = "text/javascript", url = `${{{url}}}`;
      const worker = new Worker(url, {{ type: "{kind}", name: "mine" }});
      worker.addEventListener("message", ({{ data }}) => console.log(data === url), true);
      worker.onerror = (event) => console.log("line", event.lineno);
      worker.postMessage(0);
    }})"""
    log = run(browser, page(script, {"w.js": WORKER}))
    assert sorted(log) == ["line 5", "true", "{ strict: true } mine é"]


def test_what_a_worker_imports_prints_too(browser):
    files = {
        "lib/m.js": "export * from './a.js'; console.log('module'); new Worker('c.js')",
        "lib/a.js": "console.log('imported')",
        "lib/c.js": "importScripts('a.js'); console.log('classic'); close()",
    }
    log = run(browser, page("new Worker('lib/m.js', { type: 'module' })", files))
    assert log == ["imported", "module", "imported", "classic"]


def test_a_terminated_worker_is_not_waited_for(browser):
    script = "const w = new Worker('w.js'); w.onmessage = () => setTimeout(() => w.terminate(), 20)"
    files = {"w.js": "console.log('up'); postMessage(0); setInterval(() => {}, 5)"}
    assert run(browser, page(script, files)) == ["up"]


@pytest.mark.parametrize(
    ("rest", "status"),
    [("", "ok"), ("setInterval(() => {}, 50)", "timeout")],
    ids=["end", "timeout"],
)
def test_workers_die_with_their_program(browser, rest, status):
    files = {
        "a.js": "new Worker('b.js')",
        "b.js": "const c = new BroadcastChannel('c'); c.onmessage = () => c.postMessage(0)",
    }
    call = """const c = new BroadcastChannel("c"), calls = setInterval(() => c.postMessage(0), 5);
      c.onmessage = () => { console.log("alive"); clearInterval(calls); c.close() };"""
    outcome = attempt(browser, page(f"{call} new Worker('a.js'); {rest}", files), timeout=4)
    assert (outcome.status, outcome.log) == (status, ["alive"])
    # A browser may take a moment to end them.
    later = f"setTimeout(() => {{ {call} setTimeout(clearInterval, 100, calls) }}, 500)"
    assert run(browser, page(later)) == []


@pytest.mark.parametrize("browser", ["firefox"], indirect=True)
def test_being_driven_hangs_no_worker_that_starts_another(browser):
    """Under WebDriver BiDi, a few in a hundred hang."""
    files = {
        "a.js": "new Worker('b.js').onmessage = () => postMessage(0)",
        "b.js": "postMessage(0)",
    }
    script = """(function start(left) {
      if (!left) return console.log("end");
      const worker = new Worker("a.js");
      worker.onmessage = () => { worker.terminate(); start(left - 1) };
    })(150)"""
    assert attempt(browser, page(script, files), timeout=90).log == ["end"]


def test_what_cannot_be_run_is_unsupported(browser, tmp_path):
    (tmp_path / "latin.js").write_bytes(b"'\xe9'")
    (tmp_path / "named.js").write_text("function name() {}")
    for file, reason in [("latin.js", "not UTF-8"), ("named.js", "function called name")]:
        outcome = attempt(browser, page(f"new Worker('{file}')", Folder(tmp_path)))
        assert (outcome.status, reason in outcome.reason) == ("unsupported", True)


def test_the_server_gives_only_the_folder_and_only_to_its_browser(tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    (root / "inside.js").write_text("inside")
    (tmp_path / "outside.js").write_text("outside")
    (root / "link.js").symlink_to(tmp_path / "outside.js")
    server = HarnessServer()
    server.admit(Program("", page=True, files=Folder(root)), "")

    def status(path, host=server.host):
        connection = http.client.HTTPConnection(server.address)
        connection.request("GET", path, headers={"Host": host, "Sec-Fetch-Dest": "script"})
        with connection.getresponse() as response:
            connection.close()
            return response.status

    try:
        assert (status("/inside.js"), status("/inside.js", server.address)) == (200, 403)
        for path in [
            "/../outside.js",
            "/..%2Foutside.js",
            "/link.js",
            f"/%2F{tmp_path}/outside.js",
        ]:
            assert status(path) == 404
    finally:
        server.close()
