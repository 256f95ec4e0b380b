"""The numbering of all small programs misses none and repeats none."""

from math import comb

import pytest

from conformance.files.inputs import BadInput
from conformance.generate.exhaustive import count_exactly, nth
from conformance.generate.fuzz.programs import AllPrograms
from conformance.generate.grammar import context_for
from conformance.generate.tree import fits, render, size
from spec_model.features import CORE, FEATURES


@pytest.mark.parametrize("operations", range(1, 9))
def test_the_count_is_that_of_ordered_forests(operations):
    """With a leaf that prints and a node that queues, each leaf has two forms: Narayana's sum."""
    n = operations
    expected = sum(comb(n, k) * comb(n, k - 1) // n * 2**k for k in range(1, n + 1))
    assert count_exactly(context_for({"queueMicrotask"}, "virtual", "html"), n) == expected


def test_the_programs_of_two_operations():
    context = context_for({"queueMicrotask"}, "virtual", "html")
    assert [" ".join(render(nth(context, n)).script.split()) for n in range(2, 8)] == [
        'console.log("sync 1"); console.log("sync 2");',
        'console.log("sync 1"); queueMicrotask(() => console.log("microtask 2"));',
        'queueMicrotask(() => console.log("microtask 1")); console.log("sync 2");',
        'queueMicrotask(() => console.log("microtask 1")); '
        'queueMicrotask(() => console.log("microtask 2"));',
        'queueMicrotask(() => { console.log("microtask 1"); console.log("sync 2"); });',
        'queueMicrotask(() => { console.log("microtask 1"); '
        'queueMicrotask(() => console.log("microtask 2")); });',
    ]


@pytest.mark.parametrize(("clock", "host"), [("virtual", "html"), ("real", "node")])
def test_each_number_is_another_valid_program(clock, host):
    context = context_for(FEATURES, clock, host)
    trees = [nth(context, number) for number in range(AllPrograms(3).count(context))]
    assert len({render(tree).script for tree in trees}) == len(trees)
    assert all(fits(tree, context) for tree in trees)
    assert size(trees[-1]) == 3
    assert size(nth(context, len(trees))) == 4


@pytest.mark.parametrize("features", [CORE, ()])
def test_an_absurd_size_is_refused(features):
    with pytest.raises(BadInput, match="the limit is"):
        AllPrograms(10**9).count(context_for(features, "virtual", "html"))
