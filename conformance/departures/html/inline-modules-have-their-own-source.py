"""The task that marks an inline module as ready keeps no order with the arrival of a file.
rule = "source-order"
features = ["modules"]
[seen."modules/inline-async-module-precedes-a-later-file"]
firefox = { log = ["blocking", "module"], times = 100 }
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from conformance.departures.writing import as_written, step
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.fetching_modules import OnComplete
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript
from spec_model.html.script_element import prepare_the_script_element


@step(prepare_the_script_element, "34.2")
def _(
    settings_object: Global,
    on_complete: OnComplete,
    fetching: Callable[[], AbstractContextManager[None]],
    queue_a_task_to_mark_it: OnComplete,
) -> None:
    def on_its_own_source(script: ModuleScript | None) -> None:
        mark_it = partial(on_complete, script)
        with fetching():
            queue_a_global_task("inline modules", settings_object, mark_it, kind="module is ready")

    queue_a_task_to_mark_it = on_its_own_source
    as_written()
