"""A modulepreload link gets its load event in a task, even if the module map has the module.
rule = "network-events"
features = ["modules"]
[seen."modules/preload-of-a-loaded-module-takes-no-task"]
chromium = { log = ["appended", "microtask", "load"], times = 100 }
webkit = { log = ["appended", "microtask", "load"], times = 100 }
"""

from functools import partial

from ada_url import URL

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.event_loop import NETWORKING_TASK_SOURCE, queue_a_global_task
from spec_model.html.fetching_modules import JAVASCRIPT, OnSingleFetchComplete
from spec_model.html.global_scope import Global
from spec_model.html.link_element import fetch_and_process_a_modulepreload_link
from spec_model.html.module_scripts import ModuleScript


@step(fetch_and_process_a_modulepreload_link, "14")
def _(url: URL, settings_object: Global, on_complete: OnSingleFetchComplete) -> None:
    fire_the_event = on_complete

    def in_a_task(script: ModuleScript | None) -> Steps[None]:
        steps = partial(settings_object.realm.drive, fire_the_event(script))
        queue_a_global_task(NETWORKING_TASK_SOURCE, settings_object, steps, kind="module is ready")
        yield from ()

    if isinstance(settings_object.module_map.get((url.href, JAVASCRIPT)), ModuleScript):
        on_complete = in_a_task
    as_written()
