"""Only the first to ask for a module hears that its fetch failed. The others fetch it again.
rule = "network-events"
features = ["modules"]
[seen."modules/one-failed-fetch-tells-all-in-one-task"]
webkit = { log = ["timeout", "import"], times = 89 }
"""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.fetching_modules import OnSingleFetchComplete, fetch_a_single_module_script
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript


@step(fetch_a_single_module_script, "6")
def _(
    url: str,
    settings_object: Global,
    module_type: str,
    integrity: str,
    entry: list[OnSingleFetchComplete] | None,
    on_complete: OnSingleFetchComplete,
) -> None:
    def or_fetch_again(
        script: ModuleScript | None, go_on: OnSingleFetchComplete = on_complete
    ) -> Steps[None]:
        if script:
            yield from go_on(script)
        else:
            yield from fetch_a_single_module_script(
                url, settings_object, module_type, go_on, integrity=integrity
            )

    if entry:
        on_complete = or_fetch_again
    as_written()
