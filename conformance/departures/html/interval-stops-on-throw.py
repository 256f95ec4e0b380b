"""An interval does not repeat once its callback has thrown.
step = "9.11"
rule = "interval-restart"
features = ["timers", "uncaught-errors"]
"""

from conformance.departures.writing import step
from spec_model.ecma262.values import JSObject, Thrown
from spec_model.html.timers import timer_initialization_steps
from spec_model.html.webidl import invoke_a_callback_function
from spec_model.html.window import Window


@step(timer_initialization_steps, "9.7")
def _(global_: Window, handler: JSObject, ids: dict[int, object], id_: int) -> None:
    thrown = global_.realm.drive(invoke_a_callback_function(global_, handler, (), "rethrow"))
    if isinstance(thrown, Thrown):
        global_.realm.drive(global_.report_an_exception(thrown))
        ids.pop(id_, None)
