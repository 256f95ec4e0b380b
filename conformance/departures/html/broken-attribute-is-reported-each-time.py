"""An on-attribute that does not parse keeps its text, so its error is reported at each use.
rule = "error-reporting"
features = ["dom", "error-events"]
[seen."script-elements/broken-attribute-is-reported-once"]
webkit = { log = ["SyntaxError", "again", "SyntaxError"], times = 100 }
"""

from conformance.departures.writing import step
from spec_model.ecma262.values import Steps
from spec_model.errors import BadProgram
from spec_model.html.event_handlers import get_the_current_value_of_the_event_handler
from spec_model.html.global_scope import Global
from spec_model.html.scripting import ClassicScript, throw_the_error_to_rethrow


@step(get_the_current_value_of_the_event_handler, "3.7")
def _(scripts: list[ClassicScript], script: ClassicScript, global_: Global) -> Steps[None]:
    for script in scripts:
        if isinstance(script, BadProgram):
            thrown = yield from throw_the_error_to_rethrow(script, global_)
            yield from global_.report_an_exception(thrown)
            return
