"""Reads and writes that a footprint could easily miss, and loops that could be cut too soon."""

import math
from itertools import islice
from pathlib import Path

import pytest
import tomli
from reduction_check import compare

import spec_model
from spec_model import Limits, Program
from spec_model.oracle.questions import ask, new_search

CASES = tomli.loads(Path(__file__).with_name("footprints.toml").read_text(encoding="utf-8"))


def program(setup, *tasks):
    requests = "".join(f"fetch('/').then(async () => {{ {task} }});\n" for task in tasks)
    return Program(f"const log = (x) => console.log(x); {setup};\n{requests}", network="fixed")


@pytest.mark.parametrize(("setup", "change", "look"), CASES["tracked"])
def test_both_orders_are_found(setup, change, look):
    assert len(spec_model.orders(program(setup, change, look)).orders) > 1
    for tasks in ((change, look), (look, change)):
        assert compare(program(setup, *tasks), 0, with_logs=False) == "agrees"


@pytest.mark.parametrize(("setup", "change", "look"), CASES["untracked"])
def test_it_is_left_to_the_plain_search(setup, change, look):
    assert compare(program(setup, change, look), 0).startswith("left to the plain search")


def test_a_click_that_waits_for_its_element_is_left_to_the_plain_search():
    """Two tasks that share nothing can make a selector match only between them."""
    script = 'fetch("/").then(() => (document.querySelector("p").id = "a"));'
    subject = Program(script, html="<p></p>", clicks=("#a",), network="fixed")
    assert compare(subject, 0) == "left to the plain search: a click that waits for its element"


def test_a_chain_of_built_ins_is_not_taken_for_a_loop():
    script = """let n = 0, chain = () => console.log(n);
        for (let i = 0; i < 5; i++) chain = setTimeout.bind(null, chain, 5);
        chain();
        require("fs").readFile(__filename, () => (n = 1));"""
    assert compare(Program(script, host="node"), math.inf) == "agrees"


@pytest.mark.parametrize(
    "loop",
    [
        "let [a, b, c, d] = ids; (function f() { const t = a; a = b; b = c; c = d; d = t;"
        " over ? end(a) : requestAnimationFrame(f); })();",
        "(function f(a, b, c, d) { over ? end(a) : requestAnimationFrame(() =>"
        " f(b, c, d, a)); })(...ids);",
    ],
)
def test_a_loop_that_passes_old_ids_around_is_not_cut(loop):
    setup = "let over; const ids = [1, 2, 3, 4].map(() => requestAnimationFrame(() => {}));"
    setup += "const end = (id) => log(ids.indexOf(id));"
    search = new_search(program(setup + loop, "over = true"), None, Limits())
    search.wants_tracking = True

    def logs():
        return {tuple(run.log) for run in islice(search.reduced_runs(0), 8)}

    assert len(ask(search, logs)) == 4


def test_no_chain_of_guarantees_goes_through_a_line_that_may_be_missing():
    script = """let n = 0;
        for (let i = 0; i < 6; i++) fetch("/").then(() => (n = n === i ? i + 1 : -1));
        setTimeout(() => [...(n === 5 ? "ca" : "abc")].forEach((line) => console.log(line)));"""
    found = spec_model.Orders([["a", "b", "c"]], False)
    summary = spec_model.guarantees(Program(script, network="fixed"), found)
    assert (summary.always, summary.races) == ([], [("a", "c")])
