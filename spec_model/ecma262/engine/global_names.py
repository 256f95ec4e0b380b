"""What a realm must do about each global that a script can reach: load it, or stand in for it."""

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from spec_model.ecma262.engine.modules import name_of
from spec_model.ecma262.script import Script
from spec_model.program import Program

BROWSERS = ("chromium", "firefox", "webkit")
WORKERS = tuple(f"{browser} worker" for browser in BROWSERS)
NODES = ("node20", "node24")
_SOME_DEVICES = "some devices"
_IF_ISOLATED = ("SharedArrayBuffer",)
"""Of the globals that only some windows have, those that their workers then have too."""

_GATHERED = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))

_TYPES: dict[str, dict[str, str]] = {}
"""For each global beyond the engine's own, where it exists, and its type there."""
for _group in _GATHERED["globals"]:
    _types = dict.fromkeys(_group["in"], _group["type"])
    for _name in _group["names"]:
        _TYPES[_name] = _TYPES[_name] | _types if _name in _TYPES else _types

PLATFORM = frozenset(_TYPES)
NOT_IN_BROWSERS = frozenset(
    name for name, types in _TYPES.items() if types.keys().isdisjoint({*BROWSERS, _SOME_DEVICES})
)
_READ_ONLY = frozenset(_GATHERED["read_only"])
"""In a browser, assigning to one of these does nothing."""

_WITHHELD = "Error.prepareStackTrace", "Function.prototype.caller"
"""The engine has these, but they would show the model's frames."""

_MEMBERS: dict[str, list[str]] = {}
"""The built-in properties that the model lacks, by their last name."""
for _path in [*_GATHERED["members"], *_WITHHELD]:
    _MEMBERS.setdefault(_path.rpartition(".")[2], []).append(_path)

_BUILT_IN = {
    "console": "ecma262/engine/js/console.js",
    "Date": "ecma262/engine/js/date.js",
    "FinalizationRegistry": "ecma262/engine/js/weak-references.js",
    "WeakRef": "ecma262/engine/js/weak-references.js",
    "performance": "ecma262/engine/js/performance.js",
}
_TRANSCRIBED = {**_BUILT_IN, "Promise": "ecma262/js/promise.js"}


def engines_of(program: Program, in_a_worker: bool = False) -> tuple[str, ...]:
    """The implementations whose globals the program may meet."""
    if program.host == "node":
        return NODES
    browsers = (program.browser,) if program.browser else BROWSERS
    return tuple(f"{browser} worker" for browser in browsers) if in_a_worker else browsers


def class_of_the_global(engines: tuple[str, ...]) -> str:
    if engines[0] in WORKERS:
        return "DedicatedWorkerGlobalScope"
    return "Window" if engines[0] in BROWSERS else ""


@cache
def inherited_by(global_class: str) -> str:
    """The globals that are on its prototypes, which a script's `var` hides. Each is in spaces."""
    return f" {' '.join(_GATHERED['inherited'].get(global_class, ()))} "


def exists_in(name: str, engines: tuple[str, ...]) -> bool:
    return not _TYPES.get(name, {}).keys().isdisjoint(engines)


def plan(
    script: Script,
    host_globals: Mapping[str, Path],
    engines: tuple[str, ...],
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
    lazy, absent, stand_ins, members = [], [], [], []
    new = reached - seen
    for name in sorted(new & PLATFORM | new & host_globals.keys() | new & built_in.keys()):
        if name in host_globals:
            module = name_of(host_globals[name]) if name != "import" else None
        else:
            module = built_in.get(name)
        if module and len(engines) == 1 and name in PLATFORM and not exists_in(name, engines):
            absent.append(name)
        elif module and name in words:
            load.append(module)
        elif module:
            lazy.append((name, module))
        elif stand_in := _stand_in(name, engines):
            stand_ins.append(stand_in)
    for name in words & _MEMBERS.keys():
        for path in _MEMBERS[name]:
            if path not in seen and (".prototype." in path or path.partition(".")[0] in words):
                members.append(path)
    seen.update(reached, members)
    if not (lazy or absent or stand_ins or members):
        return _only_loading(tuple(load), script.declared)
    guards = {"lazy": lazy, "absent": absent, "standIns": stand_ins, "members": members}
    return json.dumps([load, guards, script.declared])


@lru_cache(maxsize=256)
def _only_loading(load: tuple[str, ...], declared: tuple[str, ...]) -> str:
    return json.dumps([load, None, declared])


def _stand_in(name: str, engines: tuple[str, ...]) -> tuple[str, str, bool, bool] | None:
    """Its name and type, whether all the engines agree on that, and whether it is read-only."""
    known, in_browser = _TYPES.get(name, {}), engines[0] in BROWSERS
    types = [known.get(engine) for engine in engines]
    if (in_browser or (engines[0] in WORKERS and name in _IF_ISOLATED)) and _SOME_DEVICES in known:
        types.append(known[_SOME_DEVICES])
    if type_ := next(filter(None, types), None):
        return name, type_, len(set(types)) == 1, engines[0] not in NODES and name in _READ_ONLY
    return None
