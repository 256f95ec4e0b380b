"""The timeline's answers against trying every value of every unknown."""

import random
from itertools import product

import pytest

from spec_model.moment import ORIGIN
from spec_model.oracle.timeline import Timeline

UNKNOWNS, SPAN = 4, 4


def satisfies(values, alternatives):
    return any(all(values[a] + gap <= values[b] for a, b, gap in each) for each in alternatives)


@pytest.mark.parametrize("seed", range(40))
def test_allows_exactly_what_has_a_solution(seed):
    choices = random.Random(seed)
    timeline = Timeline(lambda steps: None)
    moments = [ORIGIN] + [timeline.new([ORIGIN], ORIGIN.plus(SPAN)) for _ in range(UNKNOWNS)]
    solutions = [(0, *values) for values in product(range(SPAN + 1), repeat=UNKNOWNS)]

    def bound():
        return *choices.sample(range(UNKNOWNS + 1), 2), choices.randint(-2, 3)

    for _ in range(25):
        alternatives = [
            [bound() for _ in range(choices.randint(1, 2))] for _ in range(choices.randint(1, 3))
        ]
        left = [values for values in solutions if satisfies(values, alternatives)]
        assert timeline.allows(*alternatives) == bool(left)
        if left:
            timeline.require(*alternatives)
            solutions = left
        at_hand = tuple(timeline.value(each) - timeline.value(ORIGIN) for each in moments)
        assert at_hand in solutions
