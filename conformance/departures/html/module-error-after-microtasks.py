"""A module that starts in a task has its exception reported only once no microtask is left.
rule = "error-reporting"
features = ["modules", "error-events"]
[seen."modules/exception-is-reported-among-the-microtasks"]
webkit = { log = ["tick 1", "tick 2", "error"], times = 100 }
"""

from conformance.departures.notes import notes
from conformance.departures.writing import as_written, step
from spec_model.dom.bridge import Value
from spec_model.ecma262.values import Steps, Thrown
from spec_model.html.global_scope import Global
from spec_model.html.module_scripts import report, run_a_module_script
from spec_model.html.scripting import clean_up_after_running_script, prepare_to_run_script


@step(run_a_module_script, "8")
def _(settings: Global) -> Steps[None]:
    clean_up_after_running_script(settings)
    # If another departure reports it at once, that too is done with no script on the stack.
    kept = notes(settings.event_loop)
    held: list[Value] = []
    kept.held_errors = held
    as_written()
    kept.held_errors = None
    for reason in held:
        yield from report(settings, reason)
    prepare_to_run_script(settings)


@step(report)
def _(settings: Global, reason: Value) -> Steps[None]:
    if (held := notes(settings.event_loop).held_errors) is not None:
        held.append(reason)
        return
    yield from settings.report_an_exception(Thrown(reason.box))
