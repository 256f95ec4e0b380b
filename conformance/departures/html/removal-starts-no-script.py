"""Removing a child of a script element does not start it.
rule = "script-order"
features = ["script-elements"]
[seen."script-elements/removing-a-child-starts-a-script"]
chromium = { log = ["before", "after"], times = 100 }
firefox = { log = ["before", "after"], times = 100 }
webkit = { log = ["before", "after"], times = 100 }
"""

from conformance.departures.writing import step
from spec_model.dom.mutation import remove
from spec_model.ecma262.values import Steps


@step(remove, "17")
def _() -> Steps[None]:
    yield from ()
