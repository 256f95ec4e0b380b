"""A worker's own script is off the stack while its exception is reported, so microtasks follow each
error listener.
rule = "error-reporting"
features = ["workers", "error-events"]
[seen."workers/no-checkpoint-while-a-scripts-error-is-reported"]
firefox = { log = ["first", "microtask", "second"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.html.global_scope import Global
from spec_model.html.scripting import prepare_to_run_script, run_a_classic_script


@step(run_a_classic_script, "8.3.1")
def _(settings: Global) -> None:
    task = settings.event_loop.currently_running_task
    is_its_own = settings.event_loop.worker_global_scope and task and task.kind == "fetch task"
    if is_its_own:
        settings.javascript_execution_context_stack.pop()
    as_written()
    if is_its_own:
        prepare_to_run_script(settings)
