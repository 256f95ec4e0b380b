"""An interval starts its next wait before its callback, and so beats an equal timer that the
callback sets.
step = "9.11"
rule = "interval-restart"
features = ["timers"]
[seen."timers/interval-repeats-after-its-callback"]
chromium = { log = ["tick 1", "tick 2", "timeout"], times = 99 }
firefox = { log = ["tick 1", "tick 2", "timeout"], times = 100 }
webkit = { log = ["tick 1", "tick 2", "timeout"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import JSObject
from spec_model.html.timers import Code, timer_initialization_steps
from spec_model.html.window import Window


@step(timer_initialization_steps, "9.4")
def _(global_: Window, handler: JSObject | Code, timeout: int, repeat: bool, id_: int) -> None:
    if repeat and global_.session.either(("rearms early", timeout)):
        timer_initialization_steps(global_, handler, timeout, True, id_)
    as_written()
