"""Every departure runs, combines with the others, and does not depend on how a step is worded."""

import re
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest
import tomli

import spec_model
from conformance import scenario
from conformance.departures import CATALOGUE
from conformance.departures.catalogue import combined_overrides
from spec_model.overrides import ROOT, Override, contradict, source

EXAMPLES = tomli.loads(Path(__file__).with_name("examples.toml").read_text())
each_departure = pytest.mark.parametrize("departure", CATALOGUE.values(), ids=CATALOGUE)


def examples(departure):
    names = [each.scenario for each in departure.seen] or EXAMPLES[departure.name].split()
    return [scenario.load(scenario.SHIPPED / f"{name}.toml").program for name in names]


def orders(program, overrides=()):
    answer = spec_model.orders(program, overrides=overrides)
    assert answer.complete
    return sorted(answer.orders)


@each_departure
def test_it_changes_the_orders_of_its_example(departure):
    program = examples(departure)[0]
    assert program.host in departure.hosts
    assert orders(program, departure.overrides) != orders(program)


@each_departure
def test_its_examples_reach_each_of_its_overrides(departure):
    for chosen in departure.overrides:
        if chosen.file.endswith(".py"):
            trap = chosen._replace(
                code=f"raise Unsupported('reached')\n{chosen.code}",
                imports=f"{chosen.imports}from spec_model import Unsupported\n",
            )
        else:
            trap = chosen._replace(code=f"realm.unsupported('reached');\n{chosen.code}")
        overrides = [trap if each == chosen else each for each in departure.overrides]
        answers = (spec_model.orders(each, overrides=overrides) for each in examples(departure))
        assert any("reached" in answer.reason for answer in answers), chosen


def test_only_those_that_give_one_step_two_values_cannot_combine():
    pairs = combinations(CATALOGUE.values(), 2)
    assert [(a.name, b.name) for a, b in pairs if combined_overrides([a, b]) is None] == [
        ("clamp-from-the-eleventh-timer", "clamp-from-the-fifth-timer"),
        ("clamp-from-the-eleventh-timer", "no-nesting-clamp"),
        ("clamp-from-the-fifth-timer", "no-nesting-clamp"),
        ("node-timers-ignore-their-delay", "node-zero-beats-one-millisecond"),
    ]


def test_two_that_change_one_algorithm_both_keep_all_their_code():
    for a, b in combinations(CATALOGUE.values(), 2):
        places = [{(each.file, each.algorithm) for each in d.overrides} for d in (a, b)]
        for file, _ in places[0] & places[1]:
            if overrides := combined_overrides([a, b]):
                text = source(file, overrides)
                if file.endswith(".py"):
                    compile(text, file, "exec")
                wanted = "".join(each.code for each in overrides if each.file == file)
                lost = set(map(str.strip, wanted.split("\n"))) - set(
                    map(str.strip, text.split("\n"))
                )
                assert all(re.search("as_written|asWritten|substeps", line) for line in lost)


@pytest.mark.parametrize(
    ("outer", "contradicts"), [("pass\n", True), ("substeps()\n", False), ("as_written()\n", False)]
)
def test_dropping_a_step_contradicts_a_change_inside_it(outer, contradicts):
    checkpoint = ("html/event_loop.py", "perform_a_microtask_checkpoint")
    pair = Override(*checkpoint, "3", outer), Override(*checkpoint, "3.1", "pass\n")
    assert contradict(*pair) == contradict(*reversed(pair)) == contradicts


@pytest.mark.parametrize("place", [("queue_a_task", "99"), ("queue_a_chore", "9")])
def test_a_place_that_is_not_there_is_an_error(place):
    with pytest.raises(LookupError, match=place[0]):
        source("html/event_loop.py", [Override("html/event_loop.py", *place, "pass\n")])


def test_every_step_can_be_reworded(tmp_path):
    copy = tmp_path / "spec_model"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns("__pycache__"))
    comment = re.compile(r"^( *(?:#|//) \d[\w.,-]*(?: \d[\w.,-]*)*\.)(?: .*)?$", re.MULTILINE)
    reworded = 0
    for file in [*copy.rglob("*.py"), *copy.rglob("*.js")]:
        text, count = comment.subn(r"\1 In other words.", file.read_text(encoding="utf-8"))
        file.write_text(text, encoding="utf-8")
        reworded += count
    assert reworded > 700
    tests = ["-q", "-pno:cacheprovider", __file__, "-k", "changes_the_orders"]
    code = f"""
import sys, pytest, spec_model
assert spec_model.__path__ == [{str(copy)!r}]
sys.exit(pytest.main({tests!r}))"""
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert f"{len(CATALOGUE)} passed" in run.stdout, run.stdout + run.stderr
