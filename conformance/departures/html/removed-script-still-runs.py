"""Of scripts that are inserted together, one runs even if an earlier one has removed it.
rule = "script-order"
features = ["script-elements"]
[seen."script-elements/script-removes-its-sibling"]
firefox = { log = ["second is connected: true", "second"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.dom.mutation import insert
from spec_model.dom.nodes import Node
from spec_model.ecma262.values import Steps
from spec_model.html.script_element import prepare_the_script_element


@step(insert, "12")
def _(static_node_list: list[Node], each: Node) -> Steps[None]:
    for each in [each for each in static_node_list if each.is_connected]:
        yield from each.post_connection_steps()


@step(prepare_the_script_element, "7")
def _(parser_inserted: bool) -> None:
    if parser_inserted:
        as_written()
