"""Changes to the transcription, each of which takes the place of one step or one algorithm.

Python and JavaScript are outlined alike, by the indentation that their formatters give them.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from textwrap import dedent, indent
from typing import NamedTuple

ROOT = Path(__file__).parent

STEP = re.compile(r" *(?:#|//) (?P<numbers>(?P<first>\d+(?:\.\w+)*)(?:(?:-|, )[\w.]+)*)\.(?: |$)")
"""The start of a step's comment."""
_HEAD = re.compile(r" *(?:(?:def|class|function\*?) (\w+)|(\w+)\(.*\) {$)")
_GOES_ON = re.compile(r" *(?:[)\]}]|(?:else|elif|except|finally)\b)")
_PLACEHOLDER = re.compile(r"^( *)(?:return )?(as_written|asWritten|substeps)\(\);?\n", re.MULTILINE)


class Override(NamedTuple):
    file: str
    """Relative to this package."""
    algorithm: str
    """The name of a function, or `Class.method`."""
    step: str
    """The first number of a step's comment, or nothing for the whole algorithm."""
    code: str
    """What runs instead. A line `as_written()` stands for the step, and `substeps()` for the block
    under its `if` or loop."""
    imports: str = ""

    @property
    def wraps(self) -> bool:
        return any(name != "substeps" for _, name in _PLACEHOLDER.findall(self.code))


def contradict(one: Override, other: Override) -> bool:
    """Whether both replace the same step, or one drops the lines that the other changes."""
    if (one.file, one.algorithm) != (other.file, other.algorithm) or one == other:
        return False
    inner, outer = sorted((one, other), key=_inside_out)
    if inner.step == outer.step:
        return not outer.wraps
    kept = _substeps(outer) if "substeps()" in outer.code else ()
    line = _place(inner).start
    return line in _place(outer) and line not in kept and not outer.wraps


def source(file: str, overrides: Iterable[Override] = ()) -> str:
    """The text of one of the model's files, with those of the overrides that are about it."""
    cells = list(_lines(file))
    untouched: dict[range, list[str]] = {}
    for override in sorted((each for each in overrides if each.file == file), key=_inside_out):
        # Emptied cells stay, so that every other override still finds its lines.
        place = _place(override)
        text = _filled(override, cells, untouched.setdefault(place, cells.copy()))
        cells[place.start : place.stop] = [text, *[""] * (len(place) - 1)]
        cells.append(override.imports)
    return "".join(cells)


def link(override: Override) -> str:
    """The first line of the docstring of the Python algorithm that it changes."""
    return _lines(override.file)[_body(override.file, override.algorithm).start].strip('" \n')


def _inside_out(override: Override) -> tuple[int, bool, bool]:
    return len(_place(override)), not override.step, override.wraps


def _filled(override: Override, cells: list[str], untouched: list[str]) -> str:
    """`untouched` are the cells before any override of this same step."""

    def kept(match: re.Match[str]) -> str:
        if match[2] == "substeps":
            return indent(dedent("".join(untouched[i] for i in _substeps(override))), match[1])
        return indent(dedent("".join(cells[i] for i in _place(override))), match[1])

    first = _lines(override.file)[_place(override).start]
    code = indent(_PLACEHOLDER.sub(kept, override.code), " " * _depth(first))
    # A step that is replaced keeps its number, for traces.
    return first + code if override.step and not override.wraps else code


@cache
def _lines(file: str) -> Sequence[str]:
    return (ROOT / file).read_text(encoding="utf-8").splitlines(keepends=True)


@cache
def _place(override: Override) -> range:
    """A step runs from its comment to the next statement with a step that is not its own."""
    lines, step = _lines(override.file), override.step
    body = _body(override.file, override.algorithm)
    if not step:
        quotes = [i for i in body for _ in range(lines[i].count('"""'))]
        last = max(i for i in body if not lines[i].startswith("    #"))
        return range(_next(lines, quotes[1] + 1) if quotes else body.start, last + 1)
    numbers = {i: match["first"] for i in body if (match := STEP.match(lines[i]))}
    start = _only([i for i in numbers if numbers[i] == step], f"{override.algorithm} step {step}")
    stop = start + 1
    while (at := _next(lines, stop)) in body and _depth(lines[at]) == _depth(lines[start]):
        statement = _statement(lines, at)
        if any(not numbers[i].startswith(f"{step}.") for i in statement if i in numbers):
            break
        stop = statement.stop
    return range(start, stop)


def _substeps(override: Override) -> range:
    lines = _lines(override.file)
    heads = (i for i in _place(override) if re.match(r" *(?:if|for|while) ", lines[i]))
    return _block(lines, next(heads))


@cache
def _body(file: str, algorithm: str) -> range:
    lines = _lines(file)
    body = range(len(lines))
    for name in algorithm.split("."):
        heads = ((i, _HEAD.match(lines[i])) for i in body if name in lines[i])
        body = _block(lines, _only([i for i, m in heads if m and name in m.groups()], algorithm))
    return body


def _block(lines: Sequence[str], head: int) -> range:
    """The lines that are indented under a head, which may itself take several."""
    start = stop = next(i for i in count(head) if lines[i].endswith((":\n", "{\n"))) + 1
    depth = _depth(lines[head])
    while (at := _next(lines, stop)) < len(lines) and _depth(lines[at]) > depth:
        stop = at + 1
    return range(start, stop)


def _statement(lines: Sequence[str], start: int) -> range:
    stop, depth = start + 1, _depth(lines[start])
    while (at := _next(lines, stop)) < len(lines):
        if _depth(lines[at]) + bool(_GOES_ON.match(lines[at])) <= depth:
            break
        stop = at + 1
    return range(start, stop)


def _next(lines: Sequence[str], at: int) -> int:
    while at < len(lines) and lines[at].isspace():
        at += 1
    return at


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _only(found: list[int], what: str) -> int:
    if len(found) != 1:
        raise LookupError(f"The transcription does not have exactly one {what}")
    return found[0]
