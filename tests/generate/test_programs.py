"""Generated programs keep their promises: valid, finite, within the features, and varied."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from needs import require

import spec_model
from conformance.generate import programs, sample
from conformance.generate.drawing import Drawer
from conformance.generate.grammar import FORMS, GUESTS, NODE_FEATURES, THEMES, context_for
from conformance.generate.tree import fits, render, size, walk
from conformance.targets.syntax import beyond_basic
from spec_model.features import CORE, FEATURES, TIMERS

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)
EVERY_SETTING = [("virtual", "html"), ("real", "html"), ("real", "node")]


def trees(
    number, features=FEATURES, clock="virtual", host="html", syntax="full", pages=False, **keys
):
    drawer = Drawer(context_for(features, clock, host, syntax, pages), **keys)
    return [drawer.tree(0, each) for each in range(number)]


@SEEDED
@given(st.data(), st.sets(st.sampled_from(sorted(FEATURES)), max_size=12))
def test_a_drawn_program_ends_and_needs_only_the_given_features(data, absent):
    features = FEATURES.keys() - absent
    profile = spec_model.profile(data.draw(programs(features, "real")))
    assert profile.verdict is None, profile.reason
    assert profile.needs(features) <= features


@pytest.mark.parametrize("features", [CORE, {"timers"}, {"promises"}, {"queueMicrotask"}])
def test_a_small_target_gets_no_more_than_it_has(features):
    for program in sample(40, features=features):
        assert spec_model.profile(program).features <= features, program.script


@pytest.mark.parametrize("host", ["html", "node"])
@pytest.mark.parametrize("absent", sorted(TIMERS))
def test_a_part_of_timers_that_is_absent_is_never_named(absent, host):
    drawn = sample(300, 1, FEATURES.keys() - {"timers", absent}, host=host)
    named = {name for name in TIMERS for program in drawn if name in program.script}
    assert named and absent not in named


@pytest.mark.parametrize(("clock", "host"), EVERY_SETTING)
def test_no_feature_leads_out_of_basic_syntax(clock, host):
    for program in sample(300, 1, FEATURES, clock, host, syntax="basic"):
        assert (beyond_basic(program), program.host) == (None, host), program.script


@pytest.mark.parametrize(("clock", "host"), EVERY_SETTING)
def test_a_wrong_log_is_decided(clock, host):
    """It would be `undecided` if the program had too many schedules, or branched on a time."""
    for program in sample(40, 1, FEATURES, clock, host):
        log = [*spec_model.profile(program).usual, "one line too many"]
        judgement = spec_model.check(program, log, 0 if clock == "virtual" else None)
        branches = '"soon"' in program.script
        assert judgement.verdict == ("undecided" if branches else "fail"), program.script


def test_node_programs_stay_within_the_node_model():
    drawn = sample(60, 2, FEATURES, "real", "node")
    assert {(program.host, program.module) for program in drawn} == {
        ("node", False),
        ("node", True),
    }
    for program in drawn:
        assert spec_model.profile(program).features <= NODE_FEATURES | {"node"}, program.script


def test_node_parses_every_program():
    require(shutil.which("node") is not None, "Node.js")
    scripts = [program.script for program in sample(1000, 3, FEATURES, "real")]
    parse = "for (const text of JSON.parse(fs.readFileSync(0))) new vm.Script(text)"
    subprocess.run(["node", "-e", parse], input=json.dumps(scripts), text=True, check=True)


def test_a_promise_with_its_own_then_can_be_chained():
    def own_then(tree):
        return any(node.form.name == "own-then" for node in walk(tree))

    for tree in filter(own_then, trees(400, CORE)):
        assert spec_model.profile(render(tree)).features <= CORE, render(tree).script


def test_every_form_is_used():
    grown = [tree for clock, host in EVERY_SETTING for tree in trees(1000, FEATURES, clock, host)]
    grown += [tree for host in ("html", "node") for tree in trees(20, host=host, syntax="basic")]
    grown += trees(500, pages=True)
    used = {node.form for tree in grown for node in walk(tree)}
    assert {form for forms in FORMS.values() for form in forms} - used == set()


def test_every_feature_has_a_form():
    needed = {need for forms in FORMS.values() for form in forms for need in form.needs}
    # These are other ways to name or print something, or are made of the features that have forms.
    assert FEATURES.keys() - needed == {
        *("window", "platform-globals", "top-level-page", "alert", "console", "node-stdio"),
        *("module-syntax", "Array.fromAsync", "timers"),
    }


def test_recipes_name_forms():
    def wishes(step):
        if isinstance(step, list):
            return [wish for inner in step for wish in wishes(inner)]
        name, *pins = step.split()
        return [["statement", name]] * (name not in ("script", GUESTS)) + [
            pin.split(".", 1) for pin in pins
        ]

    for sort, pattern in wishes([theme.recipes for theme in THEMES.values()]):
        for choice in pattern.split("|"):
            assert any(re.fullmatch(choice, form.name) for form in FORMS[sort]), (sort, choice)


def test_no_two_forms_share_a_name():
    names = [repr(form) for forms in FORMS.values() for form in forms]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("max_size", [1, 3, 40])
def test_max_size_holds(max_size):
    context = context_for(FEATURES, "virtual", "html")
    grown = trees(300, max_size=max_size)
    assert all(fits(tree, context) for tree in grown)
    assert min(map(size, grown)) >= 1
    assert max(map(size, grown)) == max_size


def test_most_programs_for_a_real_clock_are_quick():
    horizons = [spec_model.profile(p).horizon for p in sample(200, 4, CORE, "real")]
    assert sum(horizon < 25 for horizon in horizons) >= 170
    assert 50 <= max(horizons) < 1000


def test_a_sample_is_distinct_and_follows_its_seed():
    scripts = [program.script for program in sample(300, 5, FEATURES)]
    assert len(set(scripts)) == 300
    assert scripts != [program.script for program in sample(300, 6, FEATURES)]
    again = (
        "import json; from conformance.generate import sample;"
        "from spec_model.features import FEATURES;"
        "print(json.dumps([program.script for program in sample(300, 5, FEATURES)]))"
    )
    elsewhere = {**os.environ, "PYTHONHASHSEED": "12345"}
    assert (
        json.loads(subprocess.check_output([sys.executable, "-c", again], env=elsewhere)) == scripts
    )


def test_hypothesis_shrinks_to_the_statement_that_matters():
    program = find(programs(), lambda p: "queueMicrotask" in p.script, settings=SEEDED)
    assert program.script.count("console.log") <= 2  # Itself, and perhaps the callback around it.


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"features": ["timer"]}, "Unknown features"),
        ({"clock": "fake"}, "clock"),
        ({"host": "deno"}, "host"),
        ({"syntax": "simple"}, "syntax"),
        ({"max_size": 0}, "max_size"),
        ({"pages": True}, "one of the features modules, pages"),
        ({"pages": True, "features": FEATURES, "host": "node"}, "the html host"),
    ],
)
def test_bad_arguments_are_refused_at_once(keys, message):
    with pytest.raises(ValueError, match=message):
        programs(**keys)


def test_a_sample_larger_than_the_grammar_is_refused():
    with pytest.raises(ValueError, match="Found only 1 distinct"):
        sample(2, features=(), max_size=1)
