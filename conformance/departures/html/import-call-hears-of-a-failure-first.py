"""If a module cannot be fetched, import() is rejected before an element that asked earlier hears.
rule = "script-order"
features = ["modules", "script-elements"]
[seen."modules/element-hears-of-a-failure-before-a-later-import-call"]
firefox = { log = ["import", "element"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.fetching_modules import (
    OnSingleFetchComplete,
    fetch_a_single_module_script,
    host_load_imported_module,
)
from spec_model.html.module_scripts import ModuleScript


@step(fetch_a_single_module_script, "13.10")
def _(module_script: ModuleScript | None, callbacks: list[OnSingleFetchComplete]) -> None:
    if module_script is None:
        callbacks.sort(key=lambda each: not vars(each).get("is_an_import_calls"))
    as_written()


@step(host_load_imported_module, "14")
def _(graph: int | None, on_single_fetch_complete: OnSingleFetchComplete) -> None:
    vars(on_single_fetch_complete)["is_an_import_calls"] = graph is None
    as_written()
