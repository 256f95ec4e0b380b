"""A module script gets no load event if it or one of its imports does not parse.
rule = "script-order"
features = ["modules"]
[seen."modules/syntax-error-stops-the-whole-graph"]
webkit = { log = ["SyntaxError"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.module_scripts import ModuleScript
from spec_model.html.script_element import HTMLScriptElement, execute_the_script_element


@step(execute_the_script_element, "8")
def _(el: HTMLScriptElement, result: object) -> None:
    if isinstance(result, ModuleScript) and (error := result.error_to_rethrow):
        for script in [result, *el.global_.module_map.values()]:
            if (
                isinstance(script, ModuleScript)
                and script.parse_error is error
                and not script.record
            ):
                return
    as_written()
