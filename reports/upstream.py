"""For each cause, what to give a target's maintainers: a test for it, and a text."""

import re

from reports import repro, wording
from reports.causes import Group, groups_of
from reports.markdown import MARK, escape, fenced
from reports.results import Result, TargetRun
from reports.text import clip, file_names, language_of, visible, web_address

_LONGEST_PROGRAM = 5000
_ORDERS_SHOWN = 3
_FILES_SHOWN = 10


def files(run: TargetRun) -> dict[str, str]:
    """Texts by file name."""
    groups = [group for group in groups_of(run.results) if group.smallest.script]
    texts = {}
    for stem, group in zip(file_names(group.name for group in groups), groups, strict=True):
        test = repro.stand_alone(group.smallest, _heading(group))
        texts[stem + test.suffix] = test.text
        texts[f"{stem}.md"] = _text(run, group, f"{stem}{test.suffix} {test.use}")
    return texts


def _heading(group: Group) -> str:
    texts = [re.split(r"(?<=\.) ", each.text or each.name)[0] for each in group.departures]
    return " ".join(texts) or (group.rule.text if group.rule else "") or group.smallest.reason


def _text(run: TargetRun, group: Group, about_the_test: str) -> str:
    result, target = group.smallest, f"{run.target} {run.version}".strip()
    orders = (result.repro.orders if result.repro else []) or [result.nearest][: bool(result.line)]
    if result.nearest in orders:
        orders = [result.nearest, *(order for order in orders if order != result.nearest)]
    broken = "" if group.departures or not group.rule else "This does not hold: "
    blocks = [
        MARK,
        f"# {broken}{escape(_heading(group))}",
        f"In {escape(target)}, this {'page' if result.page else 'program'}:",
        *_program(result),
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
    sentences = [about_the_test, *repro.conditions(result)]
    blocks.append(" ".join(map(escape, [*sentences, f"{found}: {group.extent}."])))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _program(result: Result) -> list[str]:
    blocks = [_code(result.script, "html" if result.page else "js")]
    if result.html:
        blocks += ["in a page with this body:", _code(result.html, "html")]
    for name, text in list(result.files.items())[:_FILES_SHOWN]:
        blocks += [f"with the file {escape(name)}:", _code(text, language_of(name))]
    if len(result.files) > _FILES_SHOWN:
        blocks.append(f"and {len(result.files) - _FILES_SHOWN:,} more of them,")
    return blocks


def _code(text: str, language: str = "text") -> str:
    return fenced(clip(visible(text.replace("\r\n", "\n")).strip("\n"), _LONGEST_PROGRAM), language)
