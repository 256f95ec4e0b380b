"""Shrinking ends at the few lines that matter, and passes only through valid programs."""

from itertools import count, islice
from pathlib import Path

import spec_model
from conformance.generate.drawing import Drawer
from conformance.generate.grammar import context_for
from conformance.generate.shrink import shrink
from conformance.generate.tree import render, size
from spec_model.features import CORE, FEATURES


def smallest(holds, features=FEATURES, number=8):
    """What becomes of the first large trees that have a property."""
    context = context_for(features, "virtual", "html")
    drawer = Drawer(context)
    grown = (drawer.tree(0, number) for number in count())
    large = (tree for tree in grown if size(tree) >= 10 and holds(render(tree)))
    return [
        render(shrink(tree, context, lambda tree: holds(render(tree)))).script
        for tree in islice(large, number)
    ]


def test_a_statement_is_lifted_out_of_whatever_holds_it():
    assert set(smallest(lambda program: "queueMicrotask(" in program.script)) == {
        'queueMicrotask(() => console.log("microtask 1"));\n'
    }


def test_declarations_go_with_their_last_use():
    assert set(
        smallest(lambda program: "postMessage(" in program.script and '"*"' in program.script)
    ) == {
        'addEventListener("message", (event) => console.log(event.data));\n'
        'postMessage("message 1", "*");\n'
    }


def test_a_promise_chain_loses_its_other_steps():
    for script in smallest(lambda program: ".finally(" in program.script):
        assert script.count("\n") == 1
        assert script.startswith("Promise.resolve().finally(")


def test_every_try_is_a_valid_program_for_the_target():
    features = CORE | {"async-generators"}
    tried = []

    def holds(program):
        tried.append(program)
        return "await" in program.script and "Error" in program.script

    smallest(holds, features, number=4)
    assert len(tried) > 100
    for program in tried:
        profile = spec_model.profile(program)
        assert profile.verdict is None and profile.features <= features, program.script


def test_hypothesis_shrinks_a_numbered_program_and_leaves_no_folder(in_an_empty_folder):
    drawer = Drawer(context_for(CORE, "virtual", "html"))

    def holds(tree):
        return "queueMicrotask" in render(tree).script

    number = next(n for n in count() if size(tree := drawer.tree(1, n)) > 8 and holds(tree))
    tried = []
    drawer.shrink(1, number, lambda tree: tried.append(tree) or holds(tree))
    assert tried[0] == drawer.tree(1, number)
    assert min(size(tree) for tree in tried if holds(tree)) <= 2
    assert list(Path().iterdir()) == []
