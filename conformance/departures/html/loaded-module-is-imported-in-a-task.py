"""import() waits for a task even if the module map has the module. The parser can overtake it.
rule = "microtasks-before-tasks"
features = ["modules"]
[seen."modules/import-call-of-a-loaded-module-takes-no-task"]
firefox = { log = ["tick 1", "tick 2", "tick 3", "tick 4", "imported"], times = 100 }
"""

from functools import partial

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.fetching_modules import OnSingleFetchComplete, fetch_a_single_module_script
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript


@step(fetch_a_single_module_script, "5")
def _(
    settings_object: Global, entry: object, graph: int | None, on_complete: OnSingleFetchComplete
) -> None:
    if isinstance(entry, ModuleScript) and graph is None:
        steps = partial(settings_object.realm.drive, on_complete(entry))
        queue_a_global_task("loaded modules", settings_object, steps, kind="module is ready")
        return
    as_written()
