"""For each cause, what to give a target's maintainers: a script that tests for it, and a text."""

import json
import re

from reports import wording
from reports.causes import Group, groups_of
from reports.markdown import MARK, escape, fenced
from reports.pages import static
from reports.results import Repro, Result, TargetRun
from reports.text import clip, file_names, lines_of, one_line, visible, web_address

_GRACE = 1000
"""Milliseconds for which a script waits beyond its program's last timer."""
_FOR_A_CLICK = 5000
_LONGEST_PROGRAM = 5000
_ORDERS_SHOWN = 3
_STRICT = re.compile(r"""\s*(["'])use strict\1""")


def files(run: TargetRun) -> dict[str, str]:
    """Texts by file name."""
    groups = [group for group in groups_of(run.results) if group.smallest.script]
    texts = {}
    for stem, group in zip(file_names(group.name for group in groups), groups, strict=True):
        result = group.smallest
        in_node = result.repro and result.repro.host == "node"
        name = f"{stem}.cjs" if in_node else f"{stem}.js"
        texts[name] = script(result, _heading(group))
        texts[f"{stem}.md"] = _text(run, group, name)
    return texts


def script(result: Result, heading: str) -> str:
    """The program, behind a few lines that print PASS, or else print FAIL and throw."""
    repro = result.repro or Repro()
    expected: dict[str, object] = {"permitted": [lines_of(order) for order in repro.orders]}
    if not repro.orders:
        expected = {"forbidden": lines_of(result.log)}
    remarks = [heading, *_conditions(result)]
    parts = ["// Written by loopspec.", *(f"// {one_line(each, 500)}" for each in remarks)]
    if repro.host == "node":
        expected |= {"file": "program.mjs" if repro.module else "program.cjs"}
        expected |= {"program": result.script.split("\n")}
    else:
        expected["wait"] = repro.wait + (_FOR_A_CLICK if result.clicks else _GRACE)
        parts += ['"use strict";'] if _STRICT.match(result.script) else []
    rows = "".join(f"    {key}: {json.dumps(value)},\n" for key, value in expected.items())
    code = static("repro-verdict.js", f"repro-{repro.host}.js").replace("\n", "\n  ").rstrip()
    parts.append(re.sub(r" +\n", "\n", f"{{\n  const test = {{\n{rows}  }};\n\n  {code}\n}}\n"))
    if repro.host == "html":
        parts += [f"document.body.innerHTML = {json.dumps(result.html)};"] if result.html else []
        parts.append(result.script.strip("\n") + "\n")
    return "\n".join(parts)


def _heading(group: Group) -> str:
    texts = [re.split(r"(?<=\.) ", each.text or each.name)[0] for each in group.departures]
    return " ".join(texts) or (group.rule.text if group.rule else "") or group.smallest.reason


def _conditions(result: Result) -> list[str]:
    needs = result.repro.needs if result.repro else []
    return [
        *([f"It needs {' and '.join(needs)}, which loopspec provides."] if needs else []),
        *([f"Click {', then '.join(result.clicks)} at once."] if result.clicks else []),
        *(["A timer that fires late also fails it."] if result.verdict == "late" else []),
    ]


def _text(run: TargetRun, group: Group, script_name: str) -> str:
    result, target = group.smallest, f"{run.target} {run.version}".strip()
    orders = (result.repro.orders if result.repro else []) or [result.nearest][: bool(result.line)]
    if result.nearest in orders:
        orders = [result.nearest, *(order for order in orders if order != result.nearest)]
    broken = "" if group.departures or not group.rule else "This does not hold: "
    blocks = [
        MARK,
        f"# {broken}{escape(_heading(group))}",
        f"In {escape(target)}, this program:",
        _code(result.script, "js"),
        *(["in a page with this body:", _code(result.html, "html")] if result.html else []),
        *(["prints:", _code("\n".join(result.log))] if result.log else ["prints nothing."]),
    ]
    for number, order in enumerate(orders[:_ORDERS_SHOWN]):
        blocks += ["or:" if number else "It should print:", _code("\n".join(order) or "(nothing)")]
    if len(orders) > _ORDERS_SHOWN:
        blocks.append(f"or one of {len(orders) - _ORDERS_SHOWN:,} more orders.")
    blocks.append(escape(wording.cause(result.reason)))
    if group.rule and group.rule.text:
        links = dict.fromkeys([group.rule.url, *(each.url for each in group.departures)])
        addresses = [f"<{url}>" for url in links if web_address(url)]
        blocks.append(" ".join([f"The rule: {escape(group.rule.text)}", *addresses]))
    found = f"Found with loopspec {run.loopspec}".strip()
    sentences = [f"{script_name} runs the program and tests its output.", *_conditions(result)]
    blocks.append(" ".join(map(escape, [*sentences, f"{found}: {group.extent}."])))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _code(text: str, language: str = "text") -> str:
    return fenced(clip(visible(text.replace("\r\n", "\n")).strip("\n"), _LONGEST_PROGRAM), language)
