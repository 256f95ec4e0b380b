"""An ES module's ticks run before its microtasks.
rule = "node-module-entry"
"""

from conformance.departures.writing import step
from spec_model.ecma262.script import Script
from spec_model.node.entry import _evaluate, run_main
from spec_model.node.environment import Environment
from spec_model.node.task_queues import close_callback_scope


@step(run_main, "3")
def _(env: Environment, script: Script) -> None:
    _evaluate(env, script)
    close_callback_scope(env)
