"""An import() of a module that was asked for before may hear of its failure microtasks late."""

from conformance.departures.notes import is_put_off
from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.event_loop import queue_a_microtask
from spec_model.html.fetching_modules import OnSingleFetchComplete, host_load_imported_module
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript


@step(host_load_imported_module, "14")
def _(
    settings_object: Global,
    url: str,
    graph: int | None,
    on_single_fetch_complete: OnSingleFetchComplete,
) -> None:
    def fail_late(
        script: ModuleScript | None, go_on: OnSingleFetchComplete = on_single_fetch_complete
    ) -> Steps[None]:
        def tell() -> None:
            if not is_put_off(settings_object, tell, queue_a_microtask):
                settings_object.realm.drive(go_on(script))

        if not script or script.parse_error or script.error_to_rethrow:
            queue_a_microtask(tell, settings_object.event_loop, kind="promise job")
        else:
            yield from go_on(script)

    if graph is None and any(known == url for known, _ in settings_object.module_map):
        on_single_fetch_complete = fail_late
    as_written()
