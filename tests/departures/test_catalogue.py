"""The catalogue of departures."""

import pytest

import spec_model
from conformance import scenario
from conformance.departures import CATALOGUE, RETIRED
from conformance.departures.catalogue import BROWSERS, combined_overrides
from conformance.diagnosis.browser_model import overrides_of
from spec_model import Program
from spec_model.features import FEATURES


@pytest.mark.parametrize("departure", CATALOGUE.values(), ids=CATALOGUE)
def test_a_departure_fits_the_model(departure):
    assert all(combined_overrides([each]) == each.overrides for each in departure.in_each_guise)
    assert departure.url.startswith("https://")
    assert departure.rule in spec_model.RULES
    assert departure.features <= FEATURES.keys()
    assert set(departure.browsers) <= set(BROWSERS)


@pytest.mark.parametrize(
    "departure", [d for d in CATALOGUE.values() if d.signs], ids=lambda d: d.name
)
def test_a_departure_can_show_each_of_its_signs(departure):
    for sign in departure.signs:
        standard, departed = (
            spec_model.orders(sign.script, limit=20, overrides=overrides).orders
            for overrides in ((), departure.overrides)
        )
        assert list(sign.log) in departed if sign.log else departed != standard


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_browsers_departures_can_hold_together(browser):
    assert combined_overrides(d for d in CATALOGUE.values() if browser in d.browsers)


def test_a_retired_name_is_not_used_again():
    assert not RETIRED.keys() & CATALOGUE.keys()


@pytest.mark.parametrize(
    ("departure", "seen"),
    [
        pytest.param(departure, seen, id=f"{name}-{seen.browser}")
        for name, departure in CATALOGUE.items()
        for seen in departure.seen
    ],
)
def test_what_a_browser_printed_needs_the_departure(departure, seen):
    program = scenario.load(scenario.SHIPPED / f"{seen.scenario}.toml").program

    def verdict(departures):
        return spec_model.check(program, seen.log, overrides=combined_overrides(departures)).verdict

    # A broad departure may take in a narrow one, but not the other way round.
    others = [d for d in CATALOGUE.values() if seen.browser in d.browsers and not d.broad]
    assert verdict([]) == "fail"
    assert verdict([departure]) == "pass"
    assert verdict(d for d in others if d is not departure) == "fail"
    assert departure.features <= spec_model.profile(program).features
    assert 10 <= seen.times <= 100, "too rare for a check that is not flaky"


def test_a_click_that_a_stopped_loop_never_delivers_is_no_fault_of_the_program():
    script = "go.onclick = () => console.log('click'); setTimeout(() => { throw 1; });"
    program = Program(script, html="<b id=go>go</b>", clicks=("#go",))
    overrides = CATALOGUE["uncaught-error-stops-the-loop"].overrides
    assert spec_model.orders(program, overrides=overrides).orders == [[], ["click"]]


def test_no_response_can_beat_an_abort_in_the_task_that_fetched():
    script = """
        const request = new AbortController();
        fetch('/', { signal: request.signal })
          .then(() => console.log('response'), () => console.log('rejected'));
        request.abort();"""
    overrides = CATALOGUE["aborted-fetch-rejects-in-a-task"].overrides
    assert spec_model.orders(script, overrides=overrides).orders == [["rejected"]]


def test_steps_that_may_be_late_do_not_wait_for_each_other():
    script = "for (const n of 'abc') import('./a.js').then(() => console.log(n))"
    overrides = CATALOGUE["second-import-call-lags"].overrides
    answer = spec_model.orders(Program(script, files={"a.js": ""}), overrides=overrides)
    assert (answer.orders, answer.complete) == ([[*"abc"]], True)


@pytest.mark.parametrize(
    ("first", "verdict"), [("import './b.js'", "pass"), ("import './c.js'", "pass"), ("", "fail")]
)
def test_only_a_module_with_a_shared_file_lets_another_go_first(first, verdict):
    """Each is ready in a networking task, and those keep their order."""
    script = f"""import("./c.js").then(() => {{
      for (const text of ["{first}; console.log(1)", "console.log(2)"]) {{
        const el = Object.assign(document.createElement("script"), {{ type: "module", text }});
        document.body.append(el);
      }}
    }})"""
    files = {"a.js": "", "b.js": "import './a.js'", "c.js": "import './b.js'; import './a.js'"}
    program = Program(f"<body><script>{script}</script>", page=True, files=files)
    overrides = CATALOGUE["async-modules-run-in-any-order"].overrides
    assert spec_model.check(program, ["2", "1"], overrides=overrides).verdict == verdict


@pytest.mark.parametrize(
    ("start", "entry", "ticks"),
    [
        ("", "import './a.js'", 2),
        ("", "import './a.js'; await 1", 3),
        ("await 1;", "import './a.js'", 4),
    ],
)
def test_import_fails_as_many_ticks_late_as_in_webkit(start, entry, ticks):
    """The counts are WebKit 2.50's."""
    ruler = "for (let n = 1, p = Promise.resolve(); n < 6; n++) p = p.then(() => console.log(n));"
    files = {"a.js": f"{start} {ruler} throw 1", "b.js": entry}
    program = Program("import('./b.js').catch(() => console.log('failed'))", files=files)
    overrides = overrides_of("webkit")
    found = spec_model.orders(program, overrides=overrides).orders
    assert {order.index("failed") for order in found} == {ticks}
