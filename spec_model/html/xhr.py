"""https://xhr.spec.whatwg.org/: requests whose body arrives in one piece."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps
from spec_model.program import Response

from ..dom.bridge import ScriptError
from ..dom.events import Event, EventTarget, fire_an_event
from .network import (
    answer,
    has_null_body,
    is_a_forbidden_method,
    is_a_header,
    is_a_token,
    note_arrival,
    queue_a_fetch_task,
)
from .urls import parse_a_url

if TYPE_CHECKING:
    from .global_scope import Global

UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE = range(5)


class XMLHttpRequest(EventTarget):
    interface = "XMLHttpRequest"

    def __init__(self, global_: Global) -> None:
        super().__init__(global_)
        self.state = UNSENT
        self.send_flag = self.synchronous = False
        self.method = self.url = self.url_as_given = ""
        self.status = 0
        self.received_text = ""
        self.fetch_controller: object | None = None


def xhr_open(
    this: XMLHttpRequest, method: str, url: str, is_async: bool, has_a_type: bool
) -> Steps[None]:
    """https://xhr.spec.whatwg.org/#the-open()-method"""
    # 1. Omitted: the document is always fully active.
    # 2. The method must be well formed.
    if not is_a_token(method):
        raise ScriptError("SyntaxError")
    # 3. And allowed.
    if is_a_forbidden_method(method):
        raise ScriptError("SecurityError")
    # 4. Omitted: the method's case does not change the answer.
    # 5-6. The URL must parse. An earlier request is untouched if it does not.
    if (parsed_url := parse_a_url(url, this.global_.api_base_url)) is None:
        raise ScriptError("SyntaxError")
    # 7-8. Omitted: the binding has seen to the default, and a password does not change the answer.
    # 9. A window cannot wait for a response of any type but the default.
    if not is_async and has_a_type and this.global_.associated_document:
        raise ScriptError("InvalidAccessError")
    # 10. An earlier request is dropped.
    this.fetch_controller = None
    # 11. Start afresh.
    this.send_flag, this.synchronous = False, not is_async
    this.method, this.url, this.url_as_given = method, parsed_url.href, url
    this.status, this.received_text = 0, ""
    # 12. Listeners are called at once.
    if this.state != OPENED:
        this.state = OPENED
        yield from fire_an_event(this, Event("readystatechange"))


def set_request_header(this: XMLHttpRequest, name: str, value: str) -> None:
    """https://xhr.spec.whatwg.org/#the-setrequestheader()-method"""
    # 1-2. It must be open, and not sent.
    if this.state != OPENED or this.send_flag:
        raise ScriptError("InvalidStateError")
    # 3-4. The header must be well formed.
    if not is_a_header(name, value):
        raise ScriptError("SyntaxError")
    # 5-6. Omitted: headers do not change the answer.


def xhr_send(this: XMLHttpRequest) -> Steps[None]:
    """https://xhr.spec.whatwg.org/#the-send()-method"""
    # 1-2. It must be open, and not sent.
    if this.state != OPENED or this.send_flag:
        raise ScriptError("InvalidStateError")
    # 3-9. Omitted: the request's body and headers do not change the answer.
    # 10. It is sent.
    this.send_flag = True
    if this.synchronous:
        yield from send_a_synchronous_request(this)
        return
    # 11.1. Listeners are called at once.
    yield from _fire_a_progress_event(this, "loadstart")
    # 11.2-11.5. Omitted: there are no upload events.
    # 11.6. A listener may have aborted it.
    if this.state != OPENED or not this.send_flag:
        return
    # 11.7-11.8. Omitted: there are no upload events.
    response: Response = answer(this.global_, this.url)
    controller = this.fetch_controller = object()

    def later(what: str, steps: Callable[[], Steps[None]]) -> None:
        def process_response_part() -> None:
            this.global_.realm.drive(steps())

        label = f"{what} {this.url_as_given}"
        queue_a_fetch_task(
            this.global_, label, process_response_part, lambda: this.fetch_controller is controller
        )

    def process_response() -> Steps[None]:
        note_arrival(this.global_, this.url)
        # 11.9.1-11.9.3. A network error ends the request.
        if response.network_error:
            yield from request_error_steps(this, "error")
            return
        # 11.9.4-11.9.5. The headers are in.
        this.status, this.state = response.status, HEADERS_RECEIVED
        yield from fire_an_event(this, Event("readystatechange"))
        # 11.9.6. A listener may have aborted it.
        if this.state != HEADERS_RECEIVED:
            return
        # 11.9.7. With no body at all, it ends in this task.
        if has_null_body(response, this.method):
            yield from handle_response_end_of_body(this)
        elif response.body:
            # 11.9.8-11.9.13. Otherwise the body comes in a task, and its end in another.
            later("body of", process_body_chunk)
        else:
            later("end of", lambda: handle_response_end_of_body(this))

    def process_body_chunk() -> Steps[None]:
        # 11.9.10.1-11.9.10.3. The body is coming in.
        this.received_text, this.state = response.body, LOADING
        # 11.9.10.4-11.9.10.5. Listeners hear of it twice.
        yield from fire_an_event(this, Event("readystatechange"))
        yield from _fire_a_progress_event(this, "progress")
        later("end of", lambda: handle_response_end_of_body(this))

    # 11.10. The request goes on in parallel.
    later("response to", process_response)
    # 11.11-11.12. Omitted: there is no timeout.


def send_a_synchronous_request(this: XMLHttpRequest) -> Steps[None]:
    """https://xhr.spec.whatwg.org/#the-send()-method"""
    # 12.1-12.5. The loop stands still until all has come: no task and no microtask runs.
    response = answer(this.global_, this.url)
    this.global_.event_loop.user_agent.pause()
    note_arrival(this.global_, this.url)
    # 12.6-12.7. Omitted: there is no timeout, and timing is not reported.
    # 12.8. Listeners are called on top of the script. A network error is thrown.
    if response.network_error:
        yield from request_error_steps(this, "error")
    this.status = response.status
    this.received_text = "" if has_null_body(response, this.method) else response.body
    yield from handle_response_end_of_body(this)


def handle_response_end_of_body(xhr: XMLHttpRequest) -> Steps[None]:
    """https://xhr.spec.whatwg.org/#handle-response-end-of-body"""
    # 1-5. Omitted: a response that has begun does not fail.
    # 6. The last four events come in one task, with microtasks after each listener.
    if not xhr.synchronous:
        yield from _fire_a_progress_event(xhr, "progress")
    # 7-8. It is done.
    xhr.state, xhr.send_flag = DONE, False
    # 9. First the state.
    yield from fire_an_event(xhr, Event("readystatechange"))
    # 10. Then load, whatever the status.
    yield from _fire_a_progress_event(xhr, "load")
    # 11. Then loadend.
    yield from _fire_a_progress_event(xhr, "loadend")


def request_error_steps(xhr: XMLHttpRequest, event: str) -> Steps[None]:
    """https://xhr.spec.whatwg.org/#request-error-steps"""
    # 1-3. It is done, with no response.
    xhr.state, xhr.send_flag, xhr.status, xhr.received_text = DONE, False, 0, ""
    # 4. A synchronous request throws, and has no events.
    if xhr.synchronous:
        raise ScriptError("NetworkError")
    # 5. First the state.
    yield from fire_an_event(xhr, Event("readystatechange"))
    # 6. Omitted: there are no upload events.
    # 7. Then error or abort.
    yield from _fire_a_progress_event(xhr, event)
    # 8. Then loadend.
    yield from _fire_a_progress_event(xhr, "loadend")


def xhr_abort(this: XMLHttpRequest) -> Steps[None]:
    """https://xhr.spec.whatwg.org/#the-abort()-method"""
    # 1. Nothing more will arrive.
    this.fetch_controller = None
    # 2. If it is under way, listeners are called at once.
    if (this.state == OPENED and this.send_flag) or this.state in (HEADERS_RECEIVED, LOADING):
        yield from request_error_steps(this, "abort")
    # 3. It goes back to the start, with no event.
    if this.state == DONE:
        this.state, this.status, this.received_text = UNSENT, 0, ""


def _fire_a_progress_event(xhr: XMLHttpRequest, type_: str) -> Steps[bool]:
    return fire_an_event(xhr, Event(type_, "ProgressEvent"))
