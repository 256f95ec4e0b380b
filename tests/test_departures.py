"""The catalogue, and the diagnoses that come from it."""

import pytest

import spec_model
from conformance.departures import CATALOGUE, diagnose, rules_exercised
from conformance.departures.catalogue import BROWSERS, combined_edits
from spec_model import Program
from spec_model.features import FEATURES


@pytest.mark.parametrize("departure", CATALOGUE.values(), ids=CATALOGUE)
def test_a_departure_fits_the_model(departure):
    assert combined_edits([departure]) == departure.edits
    assert departure.rule in spec_model.RULES
    assert departure.features <= FEATURES.keys()
    assert set(departure.browsers) <= set(BROWSERS)


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_browsers_departures_can_hold_together(browser):
    assert combined_edits(d for d in CATALOGUE.values() if browser in d.browsers)


INTERVAL = """
let ticks = 0;
const id = setInterval(() => {
  console.log('tick');
  if (ticks++) clearInterval(id);
  else setTimeout(() => console.log('timeout'), 10);
}, 10);
"""
AWAIT = """
(async () => { await Promise.resolve(); console.log('resumed'); })();
Promise.resolve().then(() => console.log('1'))
  .then(() => console.log('2')).then(() => console.log('3'));
"""


@pytest.mark.parametrize(
    ("script", "log", "names"),
    [
        (INTERVAL, "tick tick timeout", {"interval-rearms-early"}),
        (AWAIT, "1 2 resumed 3", {"await-takes-three-ticks"}),
        (
            AWAIT + INTERVAL,
            "1 2 resumed 3 tick tick timeout",
            {"await-takes-three-ticks", "interval-rearms-early"},
        ),
        (AWAIT, "3 2 1 resumed", set()),
    ],
)
def test_a_diagnosis_names_just_what_explains_the_log(script, log, names):
    assert {d.name for d in diagnose(Program(script), log.split(), 0)} == names


def test_a_program_exercises_only_rules_that_it_could_show_broken():
    rules = rules_exercised(Program(AWAIT))
    assert "promise-ticks" in rules
    assert not rules & {"checkpoint-flag", "timer-order", "source-order"}


def test_a_click_that_a_stopped_loop_never_delivers_is_no_fault_of_the_program():
    script = "go.onclick = () => console.log('click'); setTimeout(() => { throw 1; });"
    program = Program(script, html="<b id=go>go</b>", clicks=("#go",))
    edits = CATALOGUE["uncaught-error-stops-the-loop"].edits
    assert spec_model.orders(program, edits=edits).orders == [[], ["click"]]


def test_an_idle_period_before_a_broadcast_arrives_is_what_browsers_do():
    script = """
        new BroadcastChannel('news').onmessage = () => console.log('broadcast');
        requestIdleCallback(() => console.log('idle'));
        new BroadcastChannel('news').postMessage(0);"""
    (found,) = diagnose(Program(script), ["idle", "broadcast"], None)
    assert found.name == "broadcasts-have-their-own-source"
