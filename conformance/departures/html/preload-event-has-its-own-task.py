"""A modulepreload link's event may take a task of its own, and does if the module is there already.
rule = "network-events"
features = ["modules"]
[seen."modules/preload-of-a-loaded-module-takes-no-task"]
chromium = { log = ["appended", "microtask", "load"], times = 100 }
firefox = { log = ["appended", "microtask", "load"], times = 100 }
webkit = { log = ["appended", "microtask", "load"], times = 100 }
[seen."modules/preload-hears-before-a-shared-module-runs"]
chromium = { log = ["run", "load"], times = 53 }
[seen."modules/preload-hears-before-a-later-script-runs"]
chromium = { log = ["run", "load"], times = 36 }
firefox = { log = ["run", "load"], times = 90 }
"""

from ada_url import URL

from conformance.departures.notes import in_a_task_of_its_own, this_time
from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.fetching_modules import JAVASCRIPT, OnSingleFetchComplete
from spec_model.html.global_scope import Global
from spec_model.html.link_element import fetch_and_process_a_modulepreload_link
from spec_model.html.module_scripts import ModuleScript


@step(fetch_and_process_a_modulepreload_link, "14")
def _(url: URL, settings_object: Global, on_complete: OnSingleFetchComplete) -> None:
    is_there = isinstance(settings_object.module_map.get((url.href, JAVASCRIPT)), ModuleScript)
    if is_there or this_time(settings_object, "preload event lags"):
        on_complete = in_a_task_of_its_own(settings_object, on_complete, queue_a_global_task)
    as_written()
