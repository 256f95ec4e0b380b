"""A result in plain words, for the formats that hold only text."""

from reports.results import NamedDeparture, Result
from reports.tally import standing
from reports.text import clip, lines_of, one_line, visible, web_address

CONTEXT = 8
"""How many lines of a log are shown on each side of the first wrong one."""
WITHOUT_CLEAN_UP = "In this run loopspec never called checkpoint(), so run() had to do it all."


def excuse(result: Result) -> str:
    """What the known failures say about the result, if anything."""
    if standing(result) == "unexpected":
        return "It passed, but is listed as a known failure: remove the entry."
    if not result.known or result.verdict == "pass":
        return ""
    if result.known == "rare":
        return "So few of the generated programs are undecided that the run allows for them."
    if result.verdict == "undecided" and result.known_departures:
        return "It is either right, or wrong only by a known departure."
    if result.known == "browsers":
        return "All three browsers share this departure from the standard."
    return "Listed as a known failure."


def cause(reason: str) -> str:
    """A reason without the rule and link that end it, for where those are shown apart."""
    start, found, end = reason.rpartition(" Rule: ")
    return start if found and web_address(end.rpartition(" ")[2]) else reason


def headline(result: Result) -> str:
    if standing(result) == "unexpected":
        return excuse(result)
    reason = cause(result.reason) if result.rule else result.reason
    return one_line(f"{result.verdict}: {reason}" if reason else result.verdict, 500)


def details(result: Result) -> str:
    """Everything needed to understand and repeat a result, in a bounded number of lines."""
    spec = [result.rule.url] if result.rule and result.rule.url else result.spec[:3]
    rows = [
        ("title", result.title),
        ("known", excuse(result) if standing(result) == "known" else ""),
        ("note", WITHOUT_CLEAN_UP if result.without_clean_up else ""),
        ("rule", result.rule and (result.rule.text or result.rule.name)),
        *(("diagnosis", _departure(departure)) for departure in result.diagnosis[:5]),
        *(("spec", url) for url in spec),
        ("rerun", result.rerun),
    ]
    parts = [
        headline(result),
        logs(result),
        "\n".join(f"{key:<10} {one_line(value, 2000)}" for key, value in rows if value),
        result.script and clip(_program(result), 3000),
        result.stderr and "stderr, last part:\n" + _block(result.stderr)[-2000:],
    ]
    return "\n\n".join(part for part in parts if part)


def _program(result: Result) -> str:
    parts = {
        "page" if result.page else "program": result.script,
        "body": result.html,
        "clicks": ", then ".join(result.clicks),
        **{f"file {one_line(name)}": text for name, text in result.files.items()},
    }
    return "\n\n".join(f"{name}:\n{_block(text)}" for name, text in parts.items() if text)


def _block(text: str) -> str:
    return visible(text.replace("\r\n", "\n")).strip("\n")


def _departure(departure: NamedDeparture) -> str:
    shared = f" (as in {', '.join(departure.browsers)})" if departure.browsers else ""
    return f"{departure.name}: {departure.text}".removesuffix(": ") + shared


def logs(result: Result, context: int = CONTEXT) -> str:
    """The printed log beside the nearest permitted one, around the first wrong line."""
    both = [lines_of(result.log), lines_of(result.nearest)]
    length = max(map(len, both))
    centre = min(result.line or 1, length)
    numbers = range(max(1, centre - context), min(length, centre + context) + 1)
    if not numbers:
        return ""
    rows = [("", "printed", "nearest permitted" if result.nearest else "")]
    for number in numbers:
        printed, nearest = (one_line("".join(log[number - 1 : number]), 100) for log in both)
        rows.append((f"{'>' if number == result.line else ' '} {number:>3}", printed, nearest))
    if numbers[-1] < length:
        rows.append(("", "…", ""))
    width = max(len(printed) for _, printed, _ in rows)
    return "\n".join(f"{a:<5}  {b:<{width}}  {c}".rstrip() for a, b, c in rows)
