"""The model's JavaScript files, made ready for a realm to compile.

Each is the body of a strict function of `realm`, and what it returns is what `require` gives.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

from spec_model.ecma262.script import FUEL, MODEL_LINES, RUNTIME
from spec_model.overrides import ROOT, Override, source

_PADDING = "\n" * MODEL_LINES

_COMMENT_OR_INDENT = re.compile(r"^[ ]*(?://.*|/\*[\s\S]*?\*/)?", re.MULTILINE)
_INTRINSICS = frozenset(
    "AggregateError Array BigInt Boolean Error JSON Map Math Number Object Proxy RangeError "
    "ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError WeakMap "
    "WeakSet globalThis".split()
)
_LIKE_AN_INTRINSIC = re.compile(r"[A-Zg](?<![\w.$].)\w+")
"""With a letter first, a search can skip ahead."""


@lru_cache(maxsize=256)
def name_of(module: Path) -> str:
    """The name by which `realm.require` knows a file."""
    return (module.relative_to(ROOT) if module.is_relative_to(ROOT) else module).as_posix()


@cache
def module_called(stem: str) -> Path:
    """One of the transcribed files, or one of the engine's."""
    (file,) = (ROOT / "ecma262").rglob(f"{stem}.js")
    return file


def _text(name: str, overrides: tuple[Override, ...]) -> str:
    """Without lines of comment and indents, for where every realm has to compile it afresh."""
    return _COMMENT_OR_INDENT.sub("", source(name, overrides)).strip()


def source_of(name: str, overrides: tuple[Override, ...]) -> str:
    """Code that sets `runtime.loaded` to a function from the primordials to the module's.

    A script may declare its own `Map` or `Symbol`; the module still sees the realm's.
    """
    return _source_of(name, overrides and tuple(each for each in overrides if each.file == name))


@lru_cache(maxsize=256)
def _source_of(name: str, overrides: tuple[Override, ...]) -> str:
    text = _text(name, overrides)
    if not text.startswith("(function"):  # Those that targets evaluate too bring their own.
        text = f'(function(realm){{"use strict";{text}\n}})'
    intrinsics = ",".join(sorted(_INTRINSICS.intersection(_LIKE_AN_INTRINSIC.findall(text))))
    return f"{_PADDING}{RUNTIME}.loaded=({{{intrinsics}}})=>{text}"


@cache
def prelude() -> str:
    """realm.js, with the names that lowered code calls it by."""
    text = _text("ecma262/engine/js/realm.js", ())
    return _PADDING + text.replace("$fuel", FUEL).replace("$runtime", RUNTIME)
