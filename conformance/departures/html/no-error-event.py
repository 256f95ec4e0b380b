"""An uncaught exception fires no error event.
rule = "error-reporting"
features = ["error-events"]
"""

from conformance.departures.writing import step
from spec_model.ecma262.values import Steps
from spec_model.html.errors import report_an_exception


@step(report_an_exception, "6")
def _() -> Steps[None]:
    yield from ()
