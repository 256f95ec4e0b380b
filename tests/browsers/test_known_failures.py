import pytest

from conformance.departures import CATALOGUE
from conformance.suite import known
from conformance.targets.browsers import BUILT_IN


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_browser_is_excused_its_own_departures_and_nothing_else(name):
    shipped = known.load(known.SHIPPED / f"{name}.toml")
    own = {d.name for d in CATALOGUE.values() if name in d.browsers and not d.everywhere}
    assert {*shipped.departures, *shipped.failures, *shipped.intermittent} == own
