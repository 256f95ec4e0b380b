"""A module keeps the error of a specifier that does not resolve, so all importers get that one.
rule = "wrong-value"
features = ["modules"]
[seen."modules/bad-specifier-is-found-anew"]
chromium = { log = ["TypeError true"], times = 100 }
webkit = { log = ["TypeError true"], times = 100 }
"""

from collections.abc import Callable

from conformance.departures.writing import as_written, step
from spec_model.dom.bridge import Value
from spec_model.ecma262.values import Steps
from spec_model.html.fetching_modules import JAVASCRIPT, host_load_imported_module
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import ModuleScript


@step(host_load_imported_module, "7")
def _(settings_object: Global, referrer: str, fail: Callable[[Value], Steps[None]]) -> None:
    def keep_and_fail(kept: Value, fail: Callable[[Value], Steps[None]] = fail) -> Steps[None]:
        script = settings_object.module_map.get((referrer, JAVASCRIPT))
        if isinstance(script, ModuleScript):
            script.parse_error = kept
        return fail(kept)

    only_fail, fail = fail, keep_and_fail
    as_written()
    fail = only_fail
