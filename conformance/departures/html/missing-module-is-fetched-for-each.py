"""Only the first to ask for a module hears that it is missing. The others fetch it again.
rule = "network-events"
features = ["modules", "script-elements"]
[seen."modules/one-failed-fetch-tells-all-in-one-task"]
webkit = { log = ["timeout", "import"], times = 89 }
"""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.fetching_modules import OnSingleFetchComplete, fetch_a_single_module_script
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript


@step(fetch_a_single_module_script, "13.10")
def _(
    url: str,
    settings_object: Global,
    module_type: str,
    module_script: ModuleScript | None,
    callbacks: list[OnSingleFetchComplete],
) -> Steps[None]:
    if module_script is None:
        for later in callbacks[1:]:
            yield from fetch_a_single_module_script(url, settings_object, module_type, later)
        del callbacks[1:]
    as_written()
