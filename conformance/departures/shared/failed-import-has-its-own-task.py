"""If the module that import() names cannot be fetched or parsed, a task of its own says so."""

from conformance.departures.notes import in_a_task_of_its_own
from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.event_loop import queue_a_global_task
from spec_model.html.fetching_modules import (
    ModuleRequest,
    OnSingleFetchComplete,
    _allowed_module_type,
    host_load_imported_module,
)
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript


@step(host_load_imported_module, "14")
def _(
    settings_object: Global,
    module_request: ModuleRequest,
    graph: int | None,
    on_single_fetch_complete: OnSingleFetchComplete,
) -> None:
    def fail_in_a_task(
        script: ModuleScript | None, go_on: OnSingleFetchComplete = on_single_fetch_complete
    ) -> Steps[None]:
        if not script or script.parse_error:
            go_on = in_a_task_of_its_own(settings_object, go_on, queue_a_global_task)
        yield from go_on(script)

    if graph is None and _allowed_module_type(module_request):
        on_single_fetch_complete = fail_in_a_task
    as_written()
