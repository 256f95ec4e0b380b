"""A module that could not be fetched stays in the module map, so the next import fails at once.
rule = "network-events"
features = ["modules"]
[seen."modules/failed-fetch-is-tried-again"]
firefox = { log = ["failed again", "tick 1", "tick 2", "tick 3", "tick 4"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps
from spec_model.html.fetching_modules import (
    ModuleMap,
    ModuleRequest,
    OnSingleFetchComplete,
    _allowed_module_type,
    fetch_a_single_module_script,
    host_load_imported_module,
)
from spec_model.html.global_scope import Global


@step(fetch_a_single_module_script, "13.8")
def _(module_map: ModuleMap, key: tuple[str, str]) -> None:
    as_written()
    module_map.setdefault(key, [])


@step(host_load_imported_module, "14")
def _(
    settings_object: Global,
    url: str,
    module_request: ModuleRequest,
    on_single_fetch_complete: OnSingleFetchComplete,
) -> Steps[None]:
    if settings_object.module_map.get((url, _allowed_module_type(module_request) or "")) == []:
        yield from on_single_fetch_complete(None)
        return
    as_written()
