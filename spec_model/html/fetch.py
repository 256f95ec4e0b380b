"""https://fetch.spec.whatwg.org/#fetch-method (2026-07)"""

from __future__ import annotations

from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps

from ..dom.abort import AbortSignal
from ..dom.bridge import Callback, PlatformObject, ScriptError
from .network import answer, has_null_body, queue_a_fetch_task

if TYPE_CHECKING:
    from .window import Window


class Response(PlatformObject):
    interface = "Response"

    def __init__(self, url: str, status: int, body: str | None, signal: AbortSignal | None) -> None:
        self.url = url
        self.status = status
        self.body = body
        self.signal = signal
        self.disturbed = False


def fetch(
    global_: Window,
    url: str,
    method: str,
    signal: AbortSignal | None,
    resolve: Callback,
    reject: Callback,
) -> Steps[None]:
    """https://fetch.spec.whatwg.org/#dom-global-fetch"""
    settle, drive = global_.bridge.settle, global_.realm.drive
    # 1-3. Omitted: the binding has made the promise and read the request.
    response = answer(global_, url)
    # 4. An aborted signal rejects at once.
    if signal and signal.aborted:
        yield from settle(reject, signal.abort_reason)
        return
    # 5-8. Omitted: there are no service workers, and there is one realm.
    # 9-10. It has not been aborted.
    locally_aborted = False

    def abort_steps() -> Steps[None]:
        nonlocal locally_aborted
        assert signal is not None
        # 11.1-11.4. Aborting rejects the promise there and then, not in a task.
        locally_aborted = True
        yield from settle(reject, signal.abort_reason)

    # 11. The signal can stop it.
    if signal:
        signal.abort_algorithms.append(abort_steps)

    def process_response() -> None:
        # 12.1-12.2. Omitted: for an aborted request this task does nothing, so it is not queued.
        if response.network_error:
            # 12.3. A network error rejects with a TypeError.
            drive(settle(reject, ScriptError("TypeError")))
        else:
            # 12.4-12.5. Any status resolves, even 404. The body has not been read.
            body = None if has_null_body(response, method) else response.body
            drive(settle(resolve, Response(url, response.status, body, signal)))

    # 12. The request goes on in parallel.
    queue_a_fetch_task(global_, f"response to {url}", process_response, lambda: not locally_aborted)
    # 13. Omitted: the binding returns the promise.


def consume_body(
    global_: Window, response: Response, success_steps: Callback, error_steps: Callback
) -> Steps[None]:
    """https://fetch.spec.whatwg.org/#concept-body-consume-body"""
    settle, drive, signal = global_.bridge.settle, global_.realm.drive, response.signal
    # 1. A body is read once.
    if response.disturbed:
        yield from settle(error_steps, ScriptError("TypeError"))
        return
    # 2-4. Omitted: the binding has made the promise, and converts the text.
    # 5. With no body at all there is nothing to wait for.
    if response.body is None:
        yield from settle(success_steps, "")
        return
    response.disturbed = True

    def process_body() -> None:
        if signal and signal.aborted:
            global_.session.unfixed("how much of a body has arrived when it is aborted")
            drive(settle(error_steps, signal.abort_reason))
        else:
            drive(settle(success_steps, response.body))

    # 6. Reading it takes another task, even if it has all arrived.
    queue_a_fetch_task(global_, f"body of {response.url}", process_body, lambda: True)
    # 7. Omitted: the binding returns the promise.
