"""The transcription as data, read from its own source.

An algorithm is a top-level function whose docstring starts with a link. A step is a numbered
comment in it, directly above the statements that carry it out, or one that says `Omitted:`.
"""

import ast
import textwrap
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from spec_model.overrides import ROOT, STEP


@dataclass(frozen=True)
class Step:
    id: str
    number: str
    text: str
    omitted: bool
    code: str
    line: int


@dataclass(frozen=True)
class Algorithm:
    name: str
    url: str
    file: str
    source: str
    steps: list[Step]


class _Listener(threading.local):
    note: Callable[[str], None]


listener = _Listener()
"""An instrumented copy calls `listener.note(step.id)` as it reaches each step."""


@cache
def algorithms() -> list[Algorithm]:
    """Every transcribed algorithm, those of the event loop first."""
    files = [
        file
        for package in ("html", "dom", "node")
        for file in sorted((ROOT / package).glob("*.py"))
    ]
    files.sort(key=lambda file: file != ROOT / "html" / "event_loop.py")
    return [
        algorithm
        for file in files
        for algorithm in _read(file.read_text(encoding="utf-8"), file.relative_to(ROOT).as_posix())
    ]


def instrument(source: str) -> str:
    """Turn each step's comment into a call to the listener, keeping the line numbers."""
    lines = source.split("\n")
    for algorithm in _read(source, ""):
        for step in algorithm.steps:
            if not step.omitted:
                indent = lines[step.line - 1].partition("#")[0]
                lines[step.line - 1] = f"{indent}_listener.note({step.id!r})"
    return "\n".join([*lines, "from spec_model.transcription import listener as _listener"])


def _read(source: str, file: str) -> Iterator[Algorithm]:
    lines = source.split("\n")
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            url = (ast.get_docstring(node) or "").partition("\n")[0]
            if url.startswith("https://"):
                body = lines[node.lineno - 1 : node.end_lineno]
                # Comments about omitted steps may follow the last statement.
                for line in lines[node.end_lineno :]:
                    if not line.startswith("    "):
                        break
                    body.append(line)
                steps = list(_steps(node.name, body, node.lineno))
                yield Algorithm(
                    node.name.replace("_", " ").strip(), url, file, "\n".join(body), steps
                )


def _steps(function: str, body: list[str], first_line: int) -> Iterator[Step]:
    found = [(i, match) for i, line in enumerate(body) if (match := STEP.match(line))]
    ends = [i for i, _ in found[1:]] + [len(body)]
    for (start, match), end in zip(found, ends, strict=False):
        words, rest = [body[start][match.end() :]], body[start + 1 : end]
        while rest and rest[0].lstrip().startswith("#"):
            words.append(rest.pop(0).lstrip("# "))
        text = " ".join(words).strip()
        code = textwrap.dedent("\n".join(rest)).strip("\n")
        number = match["numbers"]
        yield Step(
            f"{function}:{number}",
            number,
            text,
            text.startswith("Omitted"),
            code,
            first_line + start,
        )
