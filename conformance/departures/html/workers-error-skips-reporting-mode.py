"""If a window's listener throws on a worker's error, a second error event is fired.
rule = "error-reporting"
features = ["workers", "error-events"]
[seen."workers/error-listener-that-throws-hears-once"]
firefox = { log = ["the worker's error", "its own error"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.errors import report_an_exception
from spec_model.html.global_scope import Global


@step(report_an_exception, "6.1")
def _(global_: Global, exception: object) -> None:
    if not isinstance(exception, str) or global_.event_loop.worker_global_scope:
        as_written()
