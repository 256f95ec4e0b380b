"""If a module worker's import fails while another is on its way, no error event is ever fired.
rule = "error-reporting"
features = ["modules", "workers"]
[seen."workers/failed-import-is-reported-while-others-load"]
firefox = { log = [], times = 75 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.workers import WorkerGlobalScope, run_a_worker


@step(run_a_worker, "12.1.1")
def _(worker_global_scope: WorkerGlobalScope) -> None:
    if not any(isinstance(entry, list) for entry in worker_global_scope.module_map.values()):
        as_written()
