"""A target's badge, as a shields.io endpoint and as a picture."""

import json
import unicodedata

from reports import pages
from reports.results import TargetRun
from reports.tally import Tally
from reports.text import one_line

COLOURS = {
    "passed": ("brightgreen", "#1a7f37"),
    "known": ("yellow", "#9a6700"),
    "failed": ("red", "#cf222e"),
    "undecided": ("orange", "#bc4c00"),
    "unjudged": ("lightgrey", "#6e7781"),
}


def endpoint(run: TargetRun) -> str:
    label, message, (colour, _) = _content(run)
    badge = {"schemaVersion": 1, "label": label, "message": message, "color": colour}
    return json.dumps(badge) + "\n"


def svg(run: TargetRun) -> str:
    label, message, (_, colour) = _content(run)
    return pages.render(
        "badge.svg",
        label=label,
        message=message,
        colour=colour,
        left=_width(label),
        right=_width(message),
    )


def _content(run: TargetRun) -> tuple[str, str, tuple[str, str]]:
    tally = Tally.of_runs(run)
    message = f"{tally.passes} passed, {tally.judged}/{tally.total} judged"
    if tally.undecided:
        message += f", {tally.undecided} undecided"
    worst = "failed" if run.problems else tally.worst
    if run.interrupted:
        message += ", interrupted"
        worst = "failed" if worst == "failed" else "unjudged"
    return f"event loop: {one_line(run.target, 40)}", message, COLOURS[worst]


def _width(text: str) -> int:
    """Roughly, in 11 px Verdana. The picture stretches the text to fit exactly."""
    return sum(
        11
        if unicodedata.east_asian_width(c) in "WF" or c in "mwMW"
        else 4
        if c in " ,.:/fijlt"
        else 7
        for c in text
    )
