"""A callback's exception is reported before its microtasks run, not after.
rule = "error-reporting"
features = ["error-events"]
[seen."errors/timer-microtasks-precede-its-error"]
chromium = { log = ["error event", "microtask"], times = 100 }
firefox = { log = ["error event", "microtask"], times = 100 }
"""

from conformance.departures.writing import as_written, step
from spec_model.ecma262.values import Steps, Thrown
from spec_model.html.webidl import call_a_user_objects_operation, invoke_a_callback_function
from spec_model.html.window import Window


@step(invoke_a_callback_function, "14.2")
def _(global_: Window, completion: object, exception_behavior: str) -> Steps[None]:
    if isinstance(completion, Thrown) and (exception_behavior == "report" or global_.current_event):
        yield from global_.report_an_exception(completion)
        completion = None
    as_written()


@step(call_a_user_objects_operation, "15.2")
def _(global_: Window, completion: object) -> Steps[None]:
    if isinstance(completion, Thrown):
        yield from global_.report_an_exception(completion)
        completion = None
    as_written()
