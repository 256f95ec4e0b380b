"""Changing the data of a script element's text node does not start it.
rule = "script-order"
features = ["script-elements"]
[seen."script-elements/new-data-starts-a-script"]
chromium = { log = ["before", "after"], times = 100 }
webkit = { log = ["before", "after"], times = 100 }
"""

from conformance.departures.writing import step
from spec_model.dom.mutation import replace_data
from spec_model.ecma262.values import Steps


@step(replace_data, "13")
def _() -> Steps[None]:
    yield from ()
