"""An interval fires again after it has cleared itself.
rule = "no-extra-lines"
scripted = true
features = ["timers"]
"""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import JSObject
from spec_model.html.timers import Code, timer_initialization_steps
from spec_model.html.window import Window


@step(timer_initialization_steps, "9.9")
def _(global_: Window, handler: JSObject | Code, timeout: int, repeat: bool, id_: int) -> None:
    if repeat and id_ not in global_.map_of_settimeout_and_setinterval_ids:
        timer_initialization_steps(global_, handler, timeout, False)
    as_written()
