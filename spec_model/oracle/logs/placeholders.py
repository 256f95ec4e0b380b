"""What may stand in a log where the model prints text with open values in it."""

import math
import re
from decimal import Decimal

from spec_model.oracle.logs.patterns import (
    ANY_LINES,
    ANY_TEXT,
    Pattern,
    each,
    either,
    literal,
    regex,
    repeated,
    sequence,
    unsure,
)
from spec_model.printed import Placeholder, pieces_of

STACK_LINE = (
    r"[ \t]*(?:at .+?|.*@.*:\d+(?::\d+)?|.* \S+(?: eval code)?:\d+(?::\d+)?|\.\.\. .+ \.\.\.)"
)
"""A frame of a stack trace, as Node and the browsers' consoles show it."""
STACK_LINES = repeated(regex(rf"\n{STACK_LINE}(?=(?: \{{)?(?:\n|\Z))"))

_NUMBER = re.compile(r"-?\d[\d.e+-]{0,60}")
_DURATION = re.compile(r"(\d+(?:[.,]\d+)?) ?(m)?s|\d+(?::\d\d)+\.\d+ \((?:h:m)?m:ss\.mmm\)")
_WITH_A_DIGIT = sequence(ANY_TEXT, regex(r"\d"), ANY_TEXT)
_SHAPES = {
    "text": ANY_TEXT,
    "lines": ANY_LINES,
    "stack": sequence(ANY_TEXT, STACK_LINES),
    "date": _WITH_A_DIGIT,
    # A part of a date or of a number, which mostly has a digit.
    "piece": either(_WITH_A_DIGIT, unsure(ANY_TEXT)),
    "iso": regex(r"[+-]?\d{4,6}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"),
}


def text_pattern(text: str, typed: bool) -> Pattern:
    return sequence(
        *(
            _fixed(piece, typed) if isinstance(piece, str) else _open(piece)
            for piece in pieces_of(text)
            if piece
        )
    )


def _fixed(text: str, typed: bool) -> Pattern:
    text = text.replace("\r\n", "\n")
    if not typed:
        return literal(text)
    # A typed line has lost the spaces at its ends. One in a group has all its own, and an indent.
    gaps = {True: r"[^\S\n]*\n\s*", False: r"(?:[^\S\n]+|(?<!\S)|(?![^\n]))"}
    words = re.split(r"(\s+)", text)
    return regex("".join(gaps["\n" in w] if i % 2 else re.escape(w) for i, w in enumerate(words)))


def _open(placeholder: Placeholder) -> Pattern:
    """The placeholder's own word matches too, so that a listed order is a log that passes."""
    shape = _duration if placeholder.shape == "duration" else _number
    return either(literal(str(placeholder)), _SHAPES.get(placeholder.shape) or shape(placeholder))


def _duration(placeholder: Placeholder) -> Pattern:
    """As `console.timeEnd` prints it."""

    def ends(text: str, at: int) -> list[int]:
        if not (match := _DURATION.match(text, at)):
            return []
        taken = (
            float(match[1].replace(",", ".")) * (1 if match[2] else 1000) if match[1] else math.inf
        )
        return [match.end()] if taken >= float(placeholder.least) else []

    return each(ends)


def _number(placeholder: Placeholder) -> Pattern:
    """The shape is `number`, or else how many decimals it has."""
    decimals = {"number": r"(?:\.\d+)?", "0": ""}.get(placeholder.shape)
    fraction = rf"\.\d{{{placeholder.shape}}}" if decimals is None else decimals
    spelling = re.compile(rf"-?(?:0|[1-9]\d*){fraction}|-?\d(?:\.\d+)?e[+-]\d+")
    least = Decimal(placeholder.least or "-Infinity")
    most = Decimal(placeholder.most or "Infinity")

    def ends(text: str, at: int) -> list[int]:
        longest = _NUMBER.match(text, at)
        return [
            end
            for end in range(at + 1, longest.end() + 1 if longest else 0)
            if spelling.fullmatch(text, at, end) and least <= Decimal(text[at:end]) <= most
        ]

    return each(ends) if placeholder.least else either(each(ends), regex(r"NaN|-?Infinity"))
