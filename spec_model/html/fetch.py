"""https://fetch.spec.whatwg.org/#fetch-method (2026-07)"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from spec_model.ecma262.values import Steps

from ..dom.abort import AbortSignal, create_a_dependent_abort_signal
from ..dom.bridge import Callback, PlatformObject, ScriptError
from .network import (
    answer,
    has_null_body,
    is_a_forbidden_method,
    is_a_header,
    is_a_token,
    queue_a_fetch_task,
)
from .urls import parse_a_url

if TYPE_CHECKING:
    from .global_scope import Global


class ResponseObject(PlatformObject):
    interface = "Response"

    def __init__(self, url: str, status: int, body: str | None, signal: AbortSignal) -> None:
        self.url = url
        self.status = status
        self.body = body
        self.signal = signal
        self.disturbed = False


class RequestInit(TypedDict):
    cache: str | None
    headers: list[list[str]]
    method: str
    signal: AbortSignal | None
    has_body: bool


def new_request(global_: Global, url: str, init: RequestInit) -> AbortSignal:
    """https://fetch.spec.whatwg.org/#dom-request

    Of the new request, the model needs only its signal.
    """
    # 1-4. Omitted: these only set up variables.
    # 5. The URL must parse, and hold no name or password.
    parsed_url = parse_a_url(url, global_.api_base_url)
    if parsed_url is None or parsed_url.username or parsed_url.password:
        raise ScriptError("TypeError")
    # 6-20. Omitted: there are no Request objects, and the binding refuses most options.
    # 21. This cache mode needs the mode same-origin, which is one of those.
    if init["cache"] == "only-if-cached":
        raise ScriptError("TypeError")
    # 22-24. Omitted: more such options.
    # 25. Not every method may be used.
    if not is_a_token(init["method"]) or is_a_forbidden_method(init["method"]):
        raise ScriptError("TypeError")
    # 26-30. The request's own signal follows the given one, so that one's listeners go first.
    signal = create_a_dependent_abort_signal(global_, [init["signal"]] if init["signal"] else [])
    # 31-33. Each header is a well-formed name and value.
    if not all(len(header) == 2 and is_a_header(*header) for header in init["headers"]):
        raise ScriptError("TypeError")
    # 34-35. These two methods take no body.
    if init["has_body"] and init["method"].upper() in ("GET", "HEAD"):
        raise ScriptError("TypeError")
    # 36-42. Omitted: the body does not change the answer.
    return signal


def fetch(
    global_: Global, url: str, init: RequestInit, resolve: Callback, reject: Callback
) -> Steps[None]:
    """https://fetch.spec.whatwg.org/#dom-global-fetch"""
    settle, drive = global_.bridge.settle, global_.realm.drive
    # 1. Omitted: the binding has made the promise.
    # 2-3. A request that cannot be made throws, and the binding rejects at once.
    signal = new_request(global_, url, init)
    # 4. An aborted signal rejects at once.
    if signal.aborted:
        yield from settle(reject, signal.abort_reason)
        return
    # 5-8. Omitted: there are no service workers, and there is one realm.
    # 9-10. It has not been aborted.
    locally_aborted = False

    def abort_steps() -> Steps[None]:
        nonlocal locally_aborted
        # 11.1-11.4. Aborting rejects the promise there and then, not in a task.
        locally_aborted = True
        yield from settle(reject, signal.abort_reason)

    # 11. The signal can stop it.
    signal.abort_algorithms.append(abort_steps)
    response = answer(global_, url)

    def process_response() -> None:
        # 12.1-12.2. Omitted: for an aborted request this task does nothing, so it is not queued.
        if response.network_error:
            # 12.3. A network error rejects with a TypeError.
            drive(settle(reject, ScriptError("TypeError")))
        else:
            # 12.4-12.5. Any status resolves, even 404. The body has not been read.
            body = None if has_null_body(response, init["method"]) else response.body
            drive(settle(resolve, ResponseObject(url, response.status, body, signal)))

    # 12. The request goes on in parallel.
    queue_a_fetch_task(global_, f"response to {url}", process_response, lambda: not locally_aborted)
    # 13. Omitted: the binding returns the promise.


def consume_body(
    global_: Global, response: ResponseObject, success_steps: Callback, error_steps: Callback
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
        if signal.aborted:
            global_.session.steer("how much of a body has arrived when it is aborted")
            drive(settle(error_steps, signal.abort_reason))
        else:
            drive(settle(success_steps, response.body))

    # 6. Reading it takes another task, even if it has all arrived.
    queue_a_fetch_task(global_, f"body of {response.url}", process_body, lambda: True)
    # 7. Omitted: the binding returns the promise.
