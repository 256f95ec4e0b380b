"""A script's exception is reported after its microtasks have run, not before.
rule = "error-reporting"
features = ["error-events"]
[seen."errors/script-error-precedes-its-microtasks"]
webkit = { log = ["microtask", "error event"], times = 100 }
"""

from conformance.departures.writing import step
from spec_model.ecma262.values import Steps, Thrown
from spec_model.html.scripting import clean_up_after_running_script, run_a_classic_script
from spec_model.html.window import Window


@step(run_a_classic_script, "8.3.1")
def _(settings: Window, evaluation_status: Thrown) -> Steps[None]:
    clean_up_after_running_script(settings)
    yield from settings.report_an_exception(evaluation_status)
    return
