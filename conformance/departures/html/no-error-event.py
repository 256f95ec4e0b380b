"""An uncaught exception fires no error event.
rule = "error-reporting"
features = ["error-events"]
"""

from conformance.departures.writing import omit
from spec_model.html.errors import report_an_exception

omit(report_an_exception, "6.2")
