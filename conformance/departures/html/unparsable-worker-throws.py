"""A classic worker's syntax error is reported as an exception, and so can reach the window.
rule = "error-reporting"
features = ["workers"]
[seen."workers/unparsable-script-gives-a-plain-event"]
chromium = { log = ["ErrorEvent: true", "window"], times = 99 }
webkit = { log = ["ErrorEvent: true", "window"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.errors import BadProgram
from spec_model.html.workers import run_a_worker


@step(run_a_worker, "12.1")
def _(script: object) -> None:
    if not isinstance(script, BadProgram):
        as_written()
