"""The module map goes by the URL alone, so a JSON module can be imported again without its type.
rule = "wrong-value"
features = ["modules"]
[seen."modules/json-module-needs-its-type"]
webkit = { log = ["hello", "SyntaxError"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.fetching_modules import fetch_a_single_module_script
from spec_model.html.global_scope import Global


@step(fetch_a_single_module_script, "1")
def _(settings_object: Global, url: str, module_type: str) -> None:
    module_type = dict(settings_object.module_map.keys()).get(url, module_type)
    as_written()
