"""Touch and mousewheel listeners are never passive by default; only wheel listeners are.
rule = "event-dispatch"
features = ["events"]
[seen."events/touch-listener-is-passive-by-default"]
firefox = { log = ["body cancelled", "p cancelled"], times = 100 }
"""

from conformance.departures.writing import step, substeps
from spec_model.dom.events import default_passive_value


@step(default_passive_value, "1")
def _(type_: str) -> None:
    if type_ == "wheel":
        substeps()
