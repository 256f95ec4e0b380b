"""Rewrites spec_model/ecma262/global_names.json from the Chromium, Firefox and Node on PATH.

Run it by hand: python tests/ecma262/gather_global_names.py
"""

import json
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import _quickjs
import psutil

OUT = Path(__file__).parents[2] / "spec_model/ecma262/global_names.json"

SURVEY = """(() => {
  const chain = (object, end) => object && object !== end
    ? [...Object.getOwnPropertyNames(object), ...chain(Object.getPrototypeOf(object), end)] : [];
  const globals = chain(globalThis, Object.prototype);
  const readOnly = globals.filter((name) => {
    const field = Object.getOwnPropertyDescriptor(globalThis, name);
    return field && !field.set && !field.writable;
  });
  const members = [];
  for (const name of OWNERS) {
    const owner = globalThis[name];
    if (Object(owner) !== owner || owner === globalThis) continue;
    const plain = name === "performance" || name === "console";
    const own = plain ? chain(owner, Object.prototype) : Object.getOwnPropertyNames(owner);
    for (const key of own) members.push(`${name}.${key}`);
    for (const key of Object.getOwnPropertyNames(owner.prototype ?? {})) {
      members.push(`${name}.prototype.${key}`);
    }
  }
  return JSON.stringify({ globals, readOnly, members });
})()"""

# The engine has these, but a realm removes or replaces them.
REMOVED = {"queueMicrotask", "performance", "DOMException", "atob", "btoa", "InternalError"}
REMOVED |= {"SharedArrayBuffer", "AsyncDisposableStack"}
# Node's module scope, workers, other runtimes, and what only some devices or builds have.
ELSEWHERE = """require module exports __dirname __filename importScripts Deno Bun gc setImmediate
clearImmediate webkitRequestAnimationFrame mozRequestAnimationFrame ontouchstart ontouchend
ontouchmove ontouchcancel orientation onorientationchange safari ShadowRealm AsyncContext"""
MODELLED = {f"console.{name}" for name in ("log", "info", "debug", "warn", "error")}
MODELLED |= {"performance.now", "performance.timeOrigin"}


def in_browser(command, survey):
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            page = f"<script>fetch('/', {{method: 'POST', body: {survey}}})</script>"
            self.wfile.write(page.encode())

        def do_POST(self):
            answers.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            threading.Thread(target=server.shutdown).start()

    with HTTPServer(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as profile:
        arguments = [part.format(profile) for part in command]
        browser = psutil.Popen(
            [*arguments, f"http://127.0.0.1:{server.server_port}/"], stderr=subprocess.DEVNULL
        )
        server.serve_forever()
        processes = [browser, *browser.children(recursive=True)]
        browser.terminate()
        for process in psutil.wait_procs(processes, timeout=10)[1]:
            process.kill()
    return answers[0]


def main():
    context = _quickjs.Context()
    engine = json.loads(context.eval("JSON.stringify(Object.getOwnPropertyNames(globalThis))"))
    kept = set(engine) - REMOVED
    survey = SURVEY.replace("OWNERS", json.dumps([*sorted(kept), "console", "performance"]))
    ours = set(json.loads(context.eval(survey))["members"])
    node = subprocess.run(["node"], input=f"console.log({survey})", capture_output=True, text=True)
    browsers = [
        in_browser(["chromium", "--headless", "--no-sandbox", "--user-data-dir={}"], survey),
        in_browser(["firefox-esr", "--headless", "--profile", "{}"], survey),
    ]
    surveys = [*browsers, json.loads(node.stdout)]

    def union(key, among):
        return {name for each in among for name in each[key]}

    names = (union("globals", surveys) | set(ELSEWHERE.split()) | REMOVED) - kept
    members = union("members", surveys) - ours - MODELLED
    lists = {
        "globals": names - {"constructor", "InternalError"},
        "read_only": union("readOnly", browsers) - kept,
        "members": {path for path in members if not path.endswith(".constructor")},
    }
    OUT.write_text(json.dumps({key: sorted(lists[key]) for key in lists}, indent=2) + "\n")


if __name__ == "__main__":
    main()
