"""The task for a module that needs no fetch keeps no order with the arrival of a file.
url = "https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element"
step = "34.2"
rule = "source-order"
features = ["modules"]
broad = true
[seen."modules/inline-async-module-precedes-a-later-file"]
firefox = { log = ["blocking", "module"], times = 100 }
"""

from functools import partial

from conformance.departures.writing import step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.fetching_modules import OnComplete, queue_a_task_to_complete
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript


@step(queue_a_task_to_complete)
def _(settings_object: Global, on_complete: OnComplete, result: ModuleScript | None) -> None:
    go_on = partial(on_complete, result)
    queue_a_global_task("inline modules", settings_object, go_on, kind="module is ready")
