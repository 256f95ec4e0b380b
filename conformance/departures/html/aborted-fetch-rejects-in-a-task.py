"""Aborting a fetch rejects its promise in a later task, not there and then, so a response that has
already arrived still wins.
step = "11.4"
rule = "network-events"
features = ["fetch", "abort"]
includes = ["shared/note-the-task"]
[seen."networking/abort-beats-a-response-that-has-arrived"]
webkit = { log = ["aborted", "response"], times = 92 }
"""

from conformance.departures.notes import notes, this_time
from conformance.departures.writing import as_written, step
from spec_model.dom.abort import AbortSignal
from spec_model.dom.bridge import Callback
from spec_model.html.fetch import fetch
from spec_model.html.network import queue_a_fetch_task
from spec_model.html.window import Window


@step(fetch, "11")
def _(
    global_: Window,
    url: str,
    signal: AbortSignal,
    reject: Callback,
    locally_aborted: bool,
    abort_steps: object,
) -> None:
    fetching_task = notes(global_.event_loop).task

    def reject_it() -> None:
        global_.realm.drive(global_.bridge.settle(reject, signal.abort_reason))

    def abort_in_a_task() -> None:
        nonlocal locally_aborted
        too_soon_to_have_arrived = notes(global_.event_loop).task is fetching_task
        locally_aborted = too_soon_to_have_arrived or this_time(global_, "in time", url)
        queue_a_fetch_task(global_, "abort", reject_it, lambda: True)

    abort_steps = abort_in_a_task
    as_written()
