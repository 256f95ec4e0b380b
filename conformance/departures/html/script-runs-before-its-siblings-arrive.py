"""Of several nodes that are inserted together, a script runs before the next is in place.
step = "12"
rule = "script-order"
features = ["script-elements"]
[seen."script-elements/script-removes-its-sibling"]
webkit = { log = ["second is connected: false", "second"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.dom.mutation import insert
from spec_model.dom.nodes import Node
from spec_model.ecma262.values import Steps


@step(insert, "7.2")
def _(nodes: list[Node], added: Node, parent: Node, child: Node | None) -> Steps[None]:
    if child and child.parent is not parent:  # A script has taken it away.
        child = None
    as_written()
    for arrived in (added, *added.descendants()) if added is not nodes[-1] else ():
        if arrived.is_connected:
            yield from arrived.post_connection_steps()
