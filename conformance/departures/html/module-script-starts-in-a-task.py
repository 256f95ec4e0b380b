"""A module script becomes ready in a task of its own, so its microtasks run before its load event,
and a deferred script can overtake an inline async one.
step = "6.2"
rule = "checkpoint-flag"
features = ["modules"]
[seen."modules/async-module-starts-in-a-microtask"]
chromium = { log = ["module", "microtask", "load"], times = 100 }
firefox = { log = ["module", "microtask", "load"], times = 100 }
webkit = { log = ["module", "microtask", "load"], times = 100 }
[seen."script-elements/async-inline-module-precedes-deferred"]
chromium = { log = ["deferred", "async"], times = 100 }
webkit = { log = ["deferred", "async"], times = 100 }
"""

from functools import partial

from conformance.departures.writing import as_written, step
from spec_model.html.fetching_modules import (
    OnComplete,
    fetch_the_descendants_of_and_link,
    queue_a_task_to_complete,
)
from spec_model.html.global_scope import Global


@step(fetch_the_descendants_of_and_link, "1")
def _(settings_object: Global, on_complete: OnComplete) -> None:
    on_complete = partial(queue_a_task_to_complete, settings_object, on_complete)
    as_written()
