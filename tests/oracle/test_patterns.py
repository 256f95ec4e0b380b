"""A pattern gives each place where a match can end, and whether that match is sure."""

import pytest

from spec_model.oracle.logs.patterns import ANY_TEXT, each, literal, repeated


@pytest.mark.parametrize(
    ("pattern", "starts", "ends"),
    [
        (ANY_TEXT, {0: True}, {0: True, 1: True, 2: True}),
        (ANY_TEXT, {0: False, 1: True, 4: False}, {0: False, 1: True, 2: True, 4: False, 5: False}),
        (each(lambda text, at: [5]), {0: True, 1: False}, {5: True}),
        (each(lambda text, at: [5]), {0: False}, {5: False}),
    ],
)
def test_the_ends(pattern, starts, ends):
    assert pattern("aa\nbb", starts) == ends


def test_a_repetition_can_end_after_any_round():
    assert repeated(literal("a"))("aab", {0: True}) == {0: True, 1: True, 2: True}
