"""How the platform calls a script's functions: https://webidl.spec.whatwg.org/ (2026-03)"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from spec_model.ecma262.values import JSObject, Steps, Thrown

from .scripting import clean_up_after_running_script, prepare_to_run_script

if TYPE_CHECKING:
    from ..dom.bridge import Callback
    from .global_scope import Global


def invoke_a_callback_function(
    global_: Global,
    callable_: Callback | JSObject,
    args: Sequence[object],
    exception_behavior: Literal["report", "rethrow"],
    this_arg: object = None,
) -> Steps[object]:
    """https://webidl.spec.whatwg.org/#invoke-a-callback-function"""
    # 1-7. Omitted: the bindings pass only callable values, and there is one realm.
    # 8. Put the callback on the stack.
    prepare_to_run_script(global_)
    # 9. Omitted: with one realm there is no incumbent to track.
    # 10-13. It runs to its end, or throws.
    completion = yield global_.bridge.invocation(callable_, this_arg, args)
    # 14.1. Omitted: no incumbent.
    # 14.2. If the stack is now empty its microtasks run, before any exception is reported.
    clean_up_after_running_script(global_)
    # 14.3-14.5. A value, or an exception to rethrow, goes to the caller.
    if not isinstance(completion, Thrown) or exception_behavior == "rethrow":
        return completion
    # 14.6. Any other exception is reported, and the loop goes on.
    yield from global_.report_an_exception(completion)
    # 14.7-14.9. Omitted: no callback here is declared to return a promise.
    return None


def call_a_user_objects_operation(
    global_: Global, value: Callback, op_name: str, args: Sequence[object], this_arg: object
) -> Steps[object]:
    """https://webidl.spec.whatwg.org/#call-a-user-objects-operation"""
    # 1-6. Omitted: there is one realm.
    # 7. Put the listener on the stack.
    prepare_to_run_script(global_)
    # 8. Omitted: with one realm there is no incumbent to track.
    # 9-14. Call the function, or else the method that the object has at this moment.
    completion = yield global_.bridge.invocation(value, this_arg, args, op_name)
    # 15.1. Omitted: no incumbent.
    # 15.2. If the stack is now empty its microtasks run, before the next listener.
    clean_up_after_running_script(global_)
    # 15.3-15.4. The value or the exception goes to the caller.
    return completion


def convert_to_long(x: float) -> int:
    """https://webidl.spec.whatwg.org/#abstract-opdef-converttoint"""
    # 1-7. Omitted: the binding has called ToNumber; a plain long neither throws nor clamps.
    # 8. NaN and the infinities count as 0.
    if not math.isfinite(x):
        return 0
    # 9. The fraction is dropped.
    integer = math.trunc(x)
    # 10. Only 32 bits are kept.
    integer %= 2**32
    # 11-12. The top one is the sign.
    return integer - 2**32 if integer >= 2**31 else integer
