"""What a realm must do about each global that a script can reach: load it, or guard it."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from spec_model.ecma262.modules import name_of
from spec_model.ecma262.script import Script

_GATHERED = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))

PLATFORM: frozenset[str] = frozenset(_GATHERED["globals"])
"""The globals of browsers and Node, other than the ones that the engine has itself."""
_READ_ONLY: frozenset[str] = frozenset(_GATHERED["read_only"])
"""Those that a `var` of the same name does not simply replace in a browser."""

_WITHHELD = "Array.fromAsync", "Error.prepareStackTrace", "Function.prototype.caller"
"""The engine has these, but they use its own job queue or show the model's frames."""

_MEMBERS: dict[str, list[str]] = {}
"""The built-in properties that the model lacks, by their last name."""
for _path in [*_GATHERED["members"], *_WITHHELD]:
    _MEMBERS.setdefault(_path.rpartition(".")[2], []).append(_path)

_BUILT_IN = {
    "console": "ecma262/js/console.js",
    "Date": "ecma262/js/date.js",
    "FinalizationRegistry": "ecma262/js/weak-references.js",
    "WeakRef": "ecma262/js/weak-references.js",
    "performance": "ecma262/js/performance.js",
}
_TRANSCRIBED = {**_BUILT_IN, "Promise": "ecma262/js/promise.js"}


def plan(
    script: Script,
    host_globals: Mapping[str, Path],
    missing: Callable[[str], str | None] | None,
    seen: set[str],
    native: bool,
) -> str:
    """What `prepare` in realm.js takes. `seen` holds the names that earlier scripts settled."""
    built_in = _BUILT_IN if native else _TRANSCRIBED
    words = script.words
    reached = words
    if script.reflective:
        reached = words.union(PLATFORM, built_in, host_globals)
    load = list(script.modules)
    lazy, guarded, declared, members = [], [], [], []
    new = reached - seen
    for name in sorted(new & PLATFORM | new & host_globals.keys() | new & built_in.keys()):
        if name in host_globals:
            module = name_of(host_globals[name]) if name != "import" else None
        else:
            module = built_in.get(name)
        if module and name in words:
            load.append(module)
        elif module:
            lazy.append((name, module))
        elif name in PLATFORM and not (missing and missing(name) == ""):
            if name in script.variables:
                declared.append((name, name in _READ_ONLY))
            else:
                guarded.append(name)
    for name in words & _MEMBERS.keys():
        for path in _MEMBERS[name]:
            if path not in seen and (".prototype." in path or path.partition(".")[0] in words):
                members.append(path)
    seen.update(reached, members)
    if not (lazy or guarded or declared or members):
        return json.dumps([load, None])
    guards = {"lazy": lazy, "guarded": guarded, "declared": declared, "members": members}
    return json.dumps([load, guards])
