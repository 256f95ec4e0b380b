"""Rewrites spec_model/ecma262/engine/global_names.json from the three browsers, their workers
and two Nodes.

Run it by hand: python tests/ecma262/gather_global_names.py NODE_20 NODE_24
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import _quickjs

from conformance.suite.runner import started
from conformance.targets import registry
from conformance.targets.base import Job
from spec_model import Program

OUT = Path(__file__).parents[2] / "spec_model/ecma262/engine/global_names.json"
BROWSERS = ("chromium", "firefox", "webkit")

# The engine has these, but a realm removes or replaces them.
REMOVED = {"queueMicrotask", "performance", "DOMException", "atob", "btoa", "InternalError"}
REMOVED |= {"SharedArrayBuffer", "AsyncDisposableStack"}
# What no survey shows, by where it exists and its type.
ELSEWHERE = {
    ("commonjs", "function"): "require",
    ("commonjs", "object"): "module exports",
    ("commonjs", "string"): "__dirname __filename",
    ("other runtimes", "object"): "Deno Bun",
    ("some devices", "null"): "ontouchstart ontouchend ontouchmove ontouchcancel "
    "onorientationchange",
    ("some devices", "number"): "orientation",
    ("some devices", "object"): "safari",
    ("some devices", "function"): "SharedArrayBuffer",
}
MODELLED = {"performance.now", "performance.timeOrigin"} | {
    f"console.{name}"
    for name in "assert clear count countReset debug dir dirxml error group groupCollapsed "
    "groupEnd info log profile profileEnd table time timeEnd timeLog timeStamp trace warn".split()
}


def in_browser(name, survey):
    with started(registry.resolve(name)) as browser:
        return json.loads(browser.run(Job(Program(survey), frozenset(), 1000, 1)).log[0])


def in_worker(name, survey):
    source = json.dumps(f"const console = {{ log: (text) => postMessage(text) }}; {survey}")
    worker = f"new Worker(URL.createObjectURL(new Blob([{source}])))"
    return in_browser(name, f"{worker}.onmessage = (event) => console.log(event.data)")


def in_node(node, survey):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "survey.cjs")).write_text(survey)
        return json.loads(subprocess.run([node, file], capture_output=True, check=True).stdout)


def inherited_in(surveys):
    return sorted({name for found in surveys for name in found["inherited"]} - {"constructor"})


def main(node20, node24):
    context = _quickjs.Context()
    engine = json.loads(context.eval("JSON.stringify(Object.getOwnPropertyNames(globalThis))"))
    kept = set(engine) - REMOVED
    owners = json.dumps([*sorted(kept), "console", "performance"])
    survey = Path(__file__).with_name("survey.js").read_text().replace("of OWNERS", f"of {owners}")
    ours = set(
        json.loads(context.eval(f"const console = {{ log: (x) => x }}; {survey}"))["members"]
    )
    surveys = {name: in_browser(name, survey) for name in BROWSERS}
    surveys |= {"node20": in_node(node20, survey), "node24": in_node(node24, survey)}

    workers = {f"{name} worker": in_worker(name, survey) for name in BROWSERS}

    places = defaultdict(list)
    for place, found in (surveys | workers).items():
        for name in found["types"].keys() - kept - {"constructor", "InternalError"}:
            if name.startswith("cdc_"):  # ChromeDriver's own.
                continue
            # The harness runs a program in a frame.
            places[name, "null" if name == "frameElement" else found["types"][name]].append(place)
    for (place, type_), names in ELSEWHERE.items():
        for name in names.split():
            places[name, type_].append(place)
    groups = defaultdict(list)
    for (name, type_), where in sorted(places.items()):
        groups[tuple(where), type_].append(name)
    members = {path for found in surveys.values() for path in found["members"]} - ours - MODELLED
    in_browsers = [*(surveys[name] for name in BROWSERS), *workers.values()]
    document = {
        "globals": [{"in": k[0], "type": k[1], "names": v} for k, v in sorted(groups.items())],
        "read_only": sorted({n for found in in_browsers for n in found["readOnly"]} - kept),
        "inherited": {
            "Window": inherited_in(surveys[name] for name in BROWSERS),
            "DedicatedWorkerGlobalScope": inherited_in(workers.values()),
        },
        "members": sorted(path for path in members if not path.endswith(".constructor")),
    }
    OUT.write_text(json.dumps(document, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
