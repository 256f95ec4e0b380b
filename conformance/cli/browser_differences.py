"""How browsers depart from the standard in one program: as text, as JSON and for the viewer."""

from collections.abc import Iterator, Sequence
from typing import Any

from conformance.cli.subject import Subject
from conformance.cli.text import in_full, printable
from conformance.diagnosis.browser_model import BrowserComparison, Difference, Log, compare
from reports.text import count
from spec_model.limits import Limits

_ORDERS_SHOWN = 6


def text(comparison: BrowserComparison, subject: Subject) -> str:
    lines = []
    for difference in comparison.differences:
        for heading, orders in _parts(difference):
            lines += [heading, *(f"  {in_full(order)}" for order in orders)]
        lines += [printable(f"  {remark}") for remark in _remarks(difference, subject)]
        for cause in difference.causes:
            may = " (may happen)" if cause.may else ""
            lines.append(
                printable(f"  Departure {cause.departure.name}{may}: {cause.departure.text}")
            )
    if comparison.unknown:
        lines.append(_not_known(comparison.unknown))
    return "\n".join(lines)


def keys(comparison: BrowserComparison) -> dict[str, object]:
    browsers = {
        browser: {
            "orders": each.orders,
            "departures": [cause.departure.name for cause in each.causes],
            "may": [cause.departure.name for cause in each.causes if cause.may],
        }
        for each in comparison.differences
        for browser in each.browsers
    }
    unknown = {"not_compared": comparison.unknown} if comparison.unknown else {}
    return {"browsers": dict(sorted(browsers.items())), **unknown}


def notes(subject: Subject, slack: float, limits: Limits) -> list[dict[str, Any]]:
    """What `reports.viewer.render` takes as `browsers`."""
    return [
        {
            "parts": [{"heading": heading, "orders": orders} for heading, orders in _parts(each)],
            "remarks": _remarks(each, subject),
            "departures": [
                {key: getattr(cause.departure, key) for key in ("name", "text", "url")}
                | {"may": cause.may}
                for cause in each.causes
            ],
        }
        for each in compare(subject.program, slack, limits).differences
    ]


def _parts(difference: Difference) -> Iterator[tuple[str, Sequence[Log]]]:
    """Headings, each with its orders."""
    who = _listed(difference.browsers)
    s = "" if difference.browsers[1:] else "s"
    extra, missing = difference.extra, difference.missing
    verb = "differ" if difference.lacks else "depart"
    if len(extra) == len(difference.orders):
        parts = [(f"{who} {verb}{s} from the standard here, and print{s} instead", extra)]
    else:
        parts = [
            (f"{who} {verb}{s} from the standard here, and may print instead", extra),
            (f"{who} never print{s}", missing),
        ]
    for heading, orders in parts:
        if len(orders) > _ORDERS_SHOWN:
            where = f"--as {difference.browsers[0]}"
            heading += f" {count(len(orders), 'order')} (see `loopspec orders {where}`), such as"
        elif orders[1:] and orders is extra:
            heading += " one of"
        if orders:
            yield f"{heading}:", orders[:_ORDERS_SHOWN]


def _remarks(difference: Difference, subject: Subject) -> list[str]:
    lacks = ["The program uses a feature that is missing there."] if difference.lacks else []
    return [*lacks, *subject.uncaught(difference.errors)]


def _not_known(browsers: list[str]) -> str:
    return (
        f"Not compared with the standard, for want of a whole answer: {_listed(browsers)}. "
        f"--as {browsers[0]} looks further."
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
