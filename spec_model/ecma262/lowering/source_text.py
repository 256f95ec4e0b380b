"""From a function's lowered text back to what was written. Lowering leaves every line in place."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from spec_model.ecma262.lowering import syntax

_KINDS = (*sorted(syntax.FUNCTIONS), "class", "class_declaration")
_CALLABLES = " ".join(f"({kind})" for kind in _KINDS)


class Compiled(NamedTuple):
    first_line: int
    source: str
    code: str


@lru_cache(maxsize=64)
def source_text(lowered: str, scripts: tuple[Compiled, ...]) -> str | None:
    """None unless its first and last lines leave only one answer."""
    texts = {text for script in scripts for text in _candidates(lowered, script)}
    return texts.pop() if len(texts) == 1 else None


def _candidates(lowered: str, script: Compiled) -> Iterator[str | None]:
    at = script.code.find(lowered)
    if at < 0:
        return
    text = syntax.clean(script.source)
    callables = syntax.find(syntax.tree(text), _CALLABLES)
    while at >= 0:
        first = script.code.count("\n", 0, at) - script.first_line + 1
        rows = first, first + lowered.count("\n")
        for node in callables:
            if (node.start_point[0], node.end_point[0]) == rows:
                # A method's node may have more words, and cleaning may have changed a character.
                written = text[node.start_byte : node.end_byte].decode()
                spellings = (written, written.replace("\n", "\r\n"))
                found = (each for each in spellings if each in script.source)
                yield None if node.type == "method_definition" else next(found, None)
        at = script.code.find(lowered, at + 1)
