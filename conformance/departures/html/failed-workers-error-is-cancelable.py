"""The plain error event of a worker that could not start is cancelable.
rule = "wrong-value"
features = ["workers"]
[seen."workers/failed-workers-error-cannot-be-cancelled"]
chromium = { log = ["cancelable: true"], times = 100 }
webkit = { log = ["cancelable: true"], times = 100 }
"""

from conformance.departures.writing import step
from spec_model.dom.events import Event, fire_an_event
from spec_model.html.workers import Worker, WorkerGlobalScope, run_a_worker


@step(run_a_worker, "12.1.1")
def _(worker_global_scope: WorkerGlobalScope, worker: Worker) -> None:
    worker_global_scope.queue_for_the_owner(fire_an_event(worker, Event("error", cancelable=True)))
