"""A target's badge, as a shields.io endpoint and as a picture."""

import json
import unicodedata

from reports import pages
from reports.outcome import Outcome
from reports.results import TargetRun
from reports.text import count, one_line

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
    """The failures are what is judged and did not pass. Any other reason for its colour is said."""
    outcome = Outcome.of(run)
    tally = outcome.tally
    parts = [
        f"{tally.passes} passed, {tally.judged}/{tally.total} judged",
        tally.undecided and f"{tally.undecided} undecided",
        tally.unexpected and count(tally.unexpected, "unexpected pass", "unexpected passes"),
        outcome.problems and count(outcome.problems, "problem"),
        run.interrupted and "interrupted",
    ]
    message = ", ".join(str(part) for part in parts if part)
    return f"event loop: {one_line(run.target, 40)}", message, COLOURS[outcome.tone]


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
