"""Generated pages: who gets them, and that they end, shrink and are kept as scripts are."""

from itertools import count

import pytest
from click.testing import CliRunner
from departed_model import DepartedModel

import spec_model
from conformance import scenario
from conformance.cli.main import loopspec
from conformance.generate import sample
from conformance.generate.drawing import Drawer
from conformance.generate.fuzz.programs import RandomPrograms
from conformance.generate.grammar import OF_PAGES, context_for
from conformance.generate.shrink import shrink
from conformance.generate.tree import render, walk
from spec_model.features import FEATURES, WITH_FILES

CONTEXT = context_for(FEATURES, "real", "html", pages=True)


@pytest.mark.parametrize(
    "absent", [set(), {"modules"}, {"workers", "port-transfer"}, {"pages", "script-elements"}]
)
def test_a_page_ends_and_needs_only_the_given_features(absent):
    features = FEATURES.keys() - absent
    used = set()
    for program in sample(25, 1, features, "real", pages=True):
        profile = spec_model.profile(program)
        assert profile.verdict is None, profile.reason
        assert program.page == ("pages" in features)
        used |= profile.needs(features)
    assert WITH_FILES - absent <= used <= features


def test_a_page_throws_only_its_own_errors():
    """A form in a global that lacks what it uses would throw a ReferenceError."""
    limits = spec_model.Limits(schedules=1)
    for program in sample(25, 2, FEATURES, "real", pages=True):
        names = {error.name for error in spec_model.orders(program, limits=limits).errors}
        assert "ReferenceError" not in names, program


def test_features_alone_bring_no_page():
    assert sample(50, 1, FEATURES) == sample(50, 1, FEATURES.keys() - OF_PAGES)


def test_every_fifth_program_of_a_run_is_a_page_and_no_script_loses_its_turn():
    def run(context, number, **keys):
        return [render(RandomPrograms(3, **keys).tree(context, n)) for n in range(number)]

    mixed = run(CONTEXT, 20)
    assert mixed[4::5] == run(CONTEXT, 4, only_pages=True)
    assert [each for each in mixed if not each.page] == run(CONTEXT - OF_PAGES, 16)


def test_a_page_shrinks_to_a_script_if_that_is_enough():
    def holds(tree):
        return any(node.form.name == "microtask" and node.form.size for node in walk(tree))

    grown = (Drawer(CONTEXT).tree(0, number) for number in count())
    tree = next(each for each in grown if holds(each) and render(each).files)
    smallest = render(shrink(tree, CONTEXT, holds))
    assert smallest.script == 'queueMicrotask(() => console.log("microtask 1"));\n'
    assert not smallest.files


def run(*words):
    return CliRunner().invoke(loopspec, words, catch_exceptions=False)


def test_a_fault_with_files_is_named_shrunk_saved_and_remembered(monkeypatch, in_an_empty_folder):
    target = DepartedModel("unparsable-worker-throws")
    target.features = frozenset(
        {"workers", "events", "window-events", "error-events", "uncaught-errors"}
    )
    monkeypatch.setattr("conformance.targets.registry.resolve", lambda *_: target)
    context = context_for(target.features, target.clock, "html", pages=True)

    def is_a_short_case(seed):
        program = render(RandomPrograms(seed, only_pages=True).tree(context, 0))
        is_heard = "once" in program.script and "terminate" not in program.script
        return list(program.files) == ["broken1.js"] and is_heard

    seed = next(filter(is_a_short_case, range(500)))
    ended = run("fuzz", "departed", "--pages", "--programs", "1", "--seed", str(seed))
    assert ended.exit_code == 1
    assert "Cause 1: unparsable-worker-throws" in ended.output
    assert f"loopspec fuzz departed --seed {seed} --pages --programs 1" in ended.output
    [kept] = scenario.load_all("loopspec-out/found")
    assert kept.files == {"broken1.js": "(\n"}
    assert kept.source.count("\n") <= 5
    assert run("test", "departed", "--scenarios", "loopspec-out/found").exit_code == 1
    assert "1 of them had failed" in run("fuzz", "departed", "--programs", "1").output


@pytest.mark.parametrize(
    ("words", "message"), [([], "takes no page"), (["--exhaustive", "2"], "leave out --pages")]
)
def test_pages_are_refused_where_there_can_be_none(words, message):
    ended = run("fuzz", "example", "--pages", *words)
    assert ended.exit_code == 2
    assert message in ended.output
