"""The trace viewer: a page that steps through a trace document."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from reports import pages
from reports.text import lines_of, web_address

Trace = Mapping[str, Any]

_ACTION = ("id", "algorithm", "number", "text", "remark", "kind", "error")
_LOOP = (
    "loop",
    "ended",
    "stack",
    "contexts",
    "queues",
    "microtasks",
    "flag",
    "running",
    "parallel",
    "clock",
)
_STATE = (*_LOOP, "others", "file", "line", "printed")


def render(
    trace: Trace, title: str = "", browsers: Sequence[Mapping[str, Any]] = (), first: int = 0
) -> str:
    """One self-contained page. The title is usually the program's file name.

    It opens on the order with the index `first`, unless its address names another.
    A trace of a given log may carry that log's `verdict` and `reason`, which head the page.
    It may also carry the `html` of the page's body, and the `clicks` of a user.
    An order may carry `notes`, which are shown in place of the plain list of its errors.
    Each of `browsers` is a note on how some depart from the standard: `parts`, each a `heading`
    with `orders`; `remarks`; and `departures`, each with a `name`, a `text`, a `url` and `may`.
    """
    return pages.render(
        "trace.html",
        title=title,
        source=trace["source"],
        verdict=trace.get("verdict"),
        reason=trace.get("reason", ""),
        html=trace.get("html", ""),
        clicks=trace.get("clicks", ()),
        browsers=browsers,
        trace=compact(trace) | {"first": first},
    )


def claim(trace: Trace) -> str:
    """How many orders are permitted, in words that hold for `check` with the same slack."""
    number, slack = len(trace["orders"]), trace["slack"]
    if not trace["complete"]:
        some = "One permitted order" if number == 1 else f"{number} permitted orders"
        text = f"{some}; there may be others."
    else:
        text = "The one permitted order" if number == 1 else f"{number} permitted orders"
        if trace["more_if_held_back"]:
            text += ", unless a timer is held back for long."
        elif slack is None or slack == "inf":
            text += "."
        else:
            text += f", if no timer is {f'more than {slack:g} ms late' if slack else 'late'}."
    if late := sum(order["late"] for order in trace["orders"]):
        text += (
            f" {'One needs' if late == 1 else f'{late} need'} a timer to be a few milliseconds "
            "late, as one may be on a real clock."
        )
    return text


def nearest(trace: Trace, index: int) -> int | None:
    """The order that this one keeps to for longest: an earlier one, if there is any."""
    partings = trace["orders"][index]["partings"]
    others = range(index) or range(1, len(partings))
    return max(others, key=lambda other: partings[other] or 0, default=None)


def _errors(order: Trace) -> list[str]:
    notes = []
    for error in order["errors"]:
        place = f" on line {error['line']}" if error["line"] else ""
        place += f" of {error['file']}" if place and error.get("file") else ""
        what = ": ".join(filter(None, [error["name"], error["message"]]))
        notes.append(f"Uncaught{place}: {what}")
    return notes


class _Table:
    """Distinct values, numbered as they come."""

    def __init__(self) -> None:
        self.values: list[object] = []
        self._numbers: dict[str, int] = {}

    def number(self, value: object) -> int:
        number = self._numbers.setdefault(json.dumps(value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


def compact(trace: Trace) -> dict[str, Any]:
    """The trace without its repetition, for `expand` in viewer-trace.js.

    A step is a number into `changes`. A change lists, in pairs, a number into `fields` and a
    number into `values`, for each field that differs from the step before.
    """
    values, changes = _Table(), _Table()
    orders = []
    for index, order in enumerate(trace["orders"]):
        steps = []
        before: list[object] = []
        for step in order["steps"]:
            action = {key: step[key] for key in _ACTION} | {"url": web_address(step["url"])}
            state = step | _loop(step) | {"others": [_loop(other) for other in step["others"]]}
            after = [action, *(state[key] for key in _STATE)]
            change = []
            for field, value in enumerate(after):
                if not before or value != before[field]:
                    change += [field, values.number(value)]
            steps.append(changes.number(change))
            before = after
        orders.append(
            {
                "log": lines_of(order["log"]),
                "choices": order["choices"],
                "partings": order["partings"],
                "nearest": nearest(trace, index),
                "late": order["late"],
                "truncated": order["truncated"],
                "notes": order["notes"] if "notes" in order else _errors(order),
                "steps": steps,
            }
        )
    return {
        "host": trace["host"],
        "page": trace["page"],
        "files": trace["files"],
        "names": {file["url"]: file["name"] for file in trace["files"]},
        "complete": trace["complete"],
        "claim": claim(trace),
        "first": 0,
        "fields": ["action", *_STATE],
        "values": values.values,
        "changes": changes.values,
        "orders": orders,
    }


def _loop(state: Trace) -> dict[str, Any]:
    queues = {source: tasks for source, tasks in state["queues"].items() if tasks}
    return {key: state[key] for key in _LOOP} | {"queues": queues}


def places(trace: Trace) -> dict[str, str]:
    """Where a `compact` trace first reaches each step of the transcription, by the step's id.

    A place is a fragment such as `#order=2&step=77`, for the page that has the viewer.
    """
    found: dict[str, str] = {}
    for order_number, order in enumerate(trace["orders"], 1):
        for step_number, change in enumerate(order["steps"], 1):
            pairs = trace["changes"][change]
            if pairs[:1] == [0] and (step_id := trace["values"][pairs[1]]["id"]):
                found.setdefault(step_id, f"#order={order_number}&step={step_number}")
    return found
