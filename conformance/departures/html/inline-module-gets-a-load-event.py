"""An inline module gets a load event, as an external one does.
rule = "no-extra-lines"
features = ["modules"]
[seen."modules/inline-module-gets-no-load-event"]
webkit = { log = ["imported", "load"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.script_element import HTMLScriptElement, execute_the_script_element


@step(execute_the_script_element, "8")
def _(el: HTMLScriptElement) -> None:
    el.from_an_external_file |= el.type == "module"
    as_written()
