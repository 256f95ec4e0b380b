"""https://html.spec.whatwg.org/multipage/webappapis.html#runtime-script-errors"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps

from ..dom.bridge import Value
from ..dom.events import Event, fire_an_event

if TYPE_CHECKING:
    from .window import Window


def report_an_exception(global_: Window, exception: Value) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception"""
    # 1. Omitted: notHandled decides only whether the console shows the error.
    # 2. Only the error itself is fixed; its message and position are up to the browser.
    error_info = {"error": exception}
    # 3-5. Omitted: no script is cross-origin, so no error is muted.
    # 6. An error listener that throws does not cause a second error event.
    if not global_.in_error_reporting_mode:
        # 6.1. Enter the mode.
        global_.in_error_reporting_mode = True
        # 6.2. Listeners are called at once, not in a later task.
        yield from fire_an_event(global_, Event("error", "ErrorEvent", error_info, cancelable=True))
        # 6.3. Leave the mode.
        global_.in_error_reporting_mode = False
    # 7. Omitted: what the console shows for an uncaught error is not part of the log.
