"""Unhandled rejections are not reported.
rule = "node-rejections"
"""

from conformance.departures.writing import step
from spec_model.node.environment import Environment
from spec_model.node.rejections import promise_reject_handler


@step(promise_reject_handler, "1")
def _(env: Environment) -> None:
    env.has_rejection_to_warn = True
