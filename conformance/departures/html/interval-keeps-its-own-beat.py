"""An interval's later runs follow its own beat, and keep no order with timers that were set between
them.
step = "9.11"
rule = "interval-restart"
features = ["timers"]
broad = true
[seen."timers/interval-waits-for-a-timeout-set-between-runs"]
chromium = { log = ["outer", "run 1", "run 2", "inner"], times = 97 }
webkit = { log = ["outer", "run 1", "run 2", "inner"], times = 100 }
[seen."timers/interval-restarts-alike-after-a-slow-run"]
firefox = { log = ["run 1", "run 2", "timeout 1", "timeout 2", "run 3"], times = 100 }
"""

from collections.abc import Callable

from conformance.departures.writing import step
from spec_model.html.timers import run_steps_after_a_timeout, timer_initialization_steps
from spec_model.html.window import Window


@step(timer_initialization_steps, "13")
def _(
    global_: Window,
    timeout: int,
    previous_id: int | None,
    completion_step: Callable[[], None],
    unique_handle: object,
) -> None:
    beat = f"interval {previous_id}" if previous_id else "setTimeout/setInterval"
    unique_handle = run_steps_after_a_timeout(global_, beat, timeout, completion_step)
