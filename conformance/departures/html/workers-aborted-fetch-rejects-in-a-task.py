"""In a worker, aborting a fetch rejects its promise in a later task, and the response may win.
step = "11.4"
rule = "network-events"
features = ["fetch", "abort", "workers"]
[seen."workers/aborted-fetch-rejects-at-once"]
firefox = { log = ["microtask", "aborted"], times = 99 }
[seen."workers/abort-beats-a-response-that-has-arrived"]
firefox = { log = ["response"], times = 95 }
"""

from conformance.departures.notes import this_time
from conformance.departures.writing import as_written, step
from spec_model.dom.abort import AbortSignal
from spec_model.dom.bridge import Callback
from spec_model.html.fetch import fetch
from spec_model.html.global_scope import Global
from spec_model.html.network import queue_a_fetch_task


@step(fetch, "11")
def _(
    global_: Global,
    url: str,
    signal: AbortSignal,
    reject: Callback,
    locally_aborted: bool,
    abort_steps: object,
) -> None:
    def reject_later() -> None:
        global_.realm.drive(global_.bridge.settle(reject, signal.abort_reason))

    def abort_for_a_worker() -> None:
        nonlocal locally_aborted
        locally_aborted = this_time(global_, "in time", url)
        queue_a_fetch_task(global_, "abort", reject_later, lambda: True)

    if global_.event_loop.worker_global_scope:
        abort_steps = abort_for_a_worker
    as_written()
