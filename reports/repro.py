"""A result's program as a test that needs no loopspec. It prints PASS, or FAIL and throws."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from reports.markdown import MARK
from reports.pages import static
from reports.results import Repro, Result
from reports.text import lines_of, one_line

_GRACE = 1000
"""Milliseconds for which a test waits beyond its program's last timer."""
_FOR_A_CLICK = 5000
_STRICT = re.compile(r"""\s*(["'])use strict\1""")
_DOCTYPE = re.compile(r"(\s|<!--.*?-->)*+<!doctype[^>]*>", re.IGNORECASE | re.DOTALL)
_SERVED_SCRIPT = "loopspec-test.js"


class StandAlone(NamedTuple):
    suffix: str
    text: str
    use: str
    """What the file does: a sentence that lacks its subject."""


def stand_alone(result: Result, heading: str) -> StandAlone:
    if result.files:
        use = "serves the program and its files: run it with Node, and open the address it prints."
        return StandAlone(".cjs", _server(result, heading), use)
    if result.page:
        use = "is the page, with a test that writes its verdict to the console."
        return StandAlone(".html", _page(result, heading), use)
    suffix = ".cjs" if result.repro and result.repro.host == "node" else ".js"
    return StandAlone(suffix, _script(result, heading), "runs the program and tests its output.")


def conditions(result: Result) -> list[str]:
    needs = result.repro.needs if result.repro else []
    return [
        *([f"It needs {' and '.join(needs)}, which loopspec provides."] if needs else []),
        *([f"Click {', then '.join(result.clicks)} at once."] if result.clicks else []),
        *(["A timer that fires late also fails it."] if result.verdict == "late" else []),
    ]


def _script(result: Result, heading: str) -> str:
    parts = [_remarks(result, heading)]
    if result.repro and result.repro.host == "node":
        return "\n".join([*parts, _test(result)])
    parts += ['"use strict";'] if _STRICT.match(result.script) else []
    parts.append(_test(result))
    parts += [f"document.body.innerHTML = {json.dumps(result.html)};"] if result.html else []
    return "\n".join([*parts, result.script.strip("\n") + "\n"])


def _page(result: Result, heading: str) -> str:
    """The test follows the doctype, which must stay first, and takes itself out of the page."""
    markup = result.script.removeprefix("\ufeff")
    doctype = _DOCTYPE.match(markup)
    start = doctype.end() if doctype else 0
    code = f"{_remarks(result, heading)}\ndocument.currentScript.remove();\n{_test(result)}"
    # Only comments and strings can hold what would end the element, or hide its end.
    code = re.sub(r"<(?=/script|!--)", r"\\x3c", code, flags=re.IGNORECASE)
    before, rest = markup[:start], markup[start:]
    # The byte order mark says UTF-8, since the page's own word on that may now come too late.
    return f"\ufeff{MARK}\n{before}<script>\n{code}</script>{rest}"


def _server(result: Result, heading: str) -> str:
    """One file, so that the program's names for its files never become paths on this disk."""
    files = dict(result.files)
    if result.page:
        files[""] = _page(result, heading).removeprefix("\ufeff")
    else:
        files[""] = f'<!doctype html><body><script src="{_SERVED_SCRIPT}"></script>'
        files[_SERVED_SCRIPT] = _script(result, heading)
    listed = json.dumps([[name, text.split("\n")] for name, text in files.items()], indent=2)
    parts = [_remarks(result, heading), f"const files = Object.fromEntries({listed});\n"]
    return "\n".join([*parts, static("repro-server.js")])


def _remarks(result: Result, heading: str) -> str:
    remarks = ["Written by loopspec.", heading, *conditions(result)]
    return "\n".join(f"// {one_line(each, 500)}" for each in remarks)


def _test(result: Result) -> str:
    """A block that records what is printed, and gives the verdict."""
    repro = result.repro or Repro()
    rows = "".join(f"    {key}: {json.dumps(value)},\n" for key, value in _expected(result).items())
    code = static("repro-verdict.js", f"repro-{repro.host}.js").replace("\n", "\n  ").rstrip()
    return re.sub(r" +\n", "\n", f"{{\n  const test = {{\n{rows}  }};\n\n  {code}\n}}\n")


def _expected(result: Result) -> Mapping[str, object]:
    repro = result.repro or Repro()
    expected: dict[str, object] = {"permitted": [lines_of(order) for order in repro.orders]}
    if not repro.orders:
        expected = {"forbidden": lines_of(result.log)}
    if repro.host == "node":
        file = "program.mjs" if repro.module else "program.cjs"
        return expected | {"file": file, "program": result.script.split("\n")}
    return expected | {"wait": repro.wait + (_FOR_A_CLICK if result.clicks else _GRACE)}
