"""on-handlers: https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-attributes"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from spec_model.ecma262.values import JSObject, Steps, Thrown
from spec_model.errors import BadProgram, Unsupported

from ..dom.bridge import Callback, Value
from ..dom.events import (
    Event,
    EventListener,
    EventTarget,
    add_an_event_listener,
    remove_an_event_listener,
    set_the_canceled_flag,
)
from ..dom.nodes import Element, Node
from .handler_names import WINDOW_EVENT_HANDLERS
from .listeners import note_listener
from .scripting import (
    clean_up_after_running_script,
    create_a_classic_script,
    prepare_to_run_script,
    throw_the_error_to_rethrow,
)
from .webidl import invoke_a_callback_function

_WINDOW_REFLECTING = frozenset({"blur", "error", "focus", "load", "resize", "scroll"})


@dataclass(frozen=True)
class InternalRawUncompiledHandler:
    body: str
    element: Element
    location: range = range(0)
    """Its lines in the page, if the parser found it there."""


@dataclass
class EventHandler:
    value: Callback | InternalRawUncompiledHandler | None = None
    listener: EventListener | None = None


def determine_the_target_of_an_event_handler(event_target: EventTarget, type_: str) -> EventTarget:
    """https://html.spec.whatwg.org/multipage/webappapis.html#determining-the-target-of-an-event-handler"""
    # 1. Mostly it is the object itself.
    if not (isinstance(event_target, Element) and event_target.local_name == "body"):
        return event_target
    # 2. Even for a body.
    if type_ not in WINDOW_EVENT_HANDLERS | _WINDOW_REFLECTING:
        return event_target
    # 3. Omitted: a script cannot reach the handlers of another document's body.
    # 4. But its onload, its onerror and their like are the window's.
    return event_target.global_


def get_an_event_handler(this: EventTarget, type_: str) -> Steps[Value | None]:
    event_target = determine_the_target_of_an_event_handler(this, type_)
    callback = yield from get_the_current_value_of_the_event_handler(event_target, type_)
    return Value(callback.box) if callback else None


def set_an_event_handler(
    this: EventTarget, type_: str, value: Callback | InternalRawUncompiledHandler | None
) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-idl-attributes"""
    # 1-2. Whose is it?
    event_target = determine_the_target_of_an_event_handler(this, type_)
    note_listener(event_target, type_)
    event_handler = event_target.event_handler_map.setdefault(type_, EventHandler())
    event_handler.value = value
    if value is None:
        # 3. Null removes the listener, and with it the handler's place in line.
        if event_handler.listener:
            remove_an_event_listener(event_target, event_handler.listener)
        event_handler.listener = None
    else:
        # 4. Anything else needs a listener.
        activate_an_event_handler(event_target, type_)


def event_handler_attribute_changed(element: Element, type_: str, value: str | None) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-content-attributes"""
    # 1-5. As for the property, but the text is kept, and compiled only when it is first needed.
    handler = None if value is None else InternalRawUncompiledHandler(value, element)
    set_an_event_handler(element, type_, handler)


def locate_an_event_handler(element: Element, type_: str, lines: range) -> None:
    """The parser says where an attribute stands, once it has been set."""
    event_target = determine_the_target_of_an_event_handler(element, type_)
    handler = event_target.event_handler_map.get(type_)
    if handler and isinstance(raw := handler.value, InternalRawUncompiledHandler):
        # A character reference can give the text a line break that the page does not have.
        is_line_for_line = raw.body.count("\n") + 1 == len(lines)
        handler.value = replace(raw, location=lines) if is_line_for_line else raw


def activate_an_event_handler(event_target: EventTarget, type_: str) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#activate-an-event-handler"""
    # 1-2. The target has one handler for each type.
    event_handler = event_target.event_handler_map[type_]
    # 3. A handler that replaces another keeps its place.
    if event_handler.listener:
        return

    def callback(event: Event) -> Steps[object]:
        # Web IDL calls this as it does a script's listener, so the handler runs on a busy stack,
        # and its microtasks wait until its return value has been processed.
        prepare_to_run_script(event_target.global_)
        completion = yield from event_handler_processing_algorithm(event_target, type_, event)
        clean_up_after_running_script(event_target.global_)
        return completion

    # 4-5. The listener looks the handler up when it is called.
    listener = EventListener(type_, callback)
    # 6-7. It goes last, like any other.
    add_an_event_listener(event_target, listener)
    event_handler.listener = listener


def event_handler_processing_algorithm(
    event_target: EventTarget, type_: str, event: Event
) -> Steps[object]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#the-event-handler-processing-algorithm"""
    global_ = event_target.global_
    # 1. Scripting is disabled in a document that has no window.
    if isinstance(event_target, Node) and event_target.has_no_window:
        if isinstance(event_target.event_handler_map[type_].value, Callback):
            # Every browser calls this one all the same.
            raise Unsupported("The model lacks on-handlers in a template or another document.")
        return None
    # 2-3. The handler as it is now.
    callback = yield from get_the_current_value_of_the_event_handler(event_target, type_)
    # 4. Its text may not have compiled.
    if callback is None:
        return None
    # 5. A global's onerror is special. The binding gives it its five arguments.
    special = event.interface == "ErrorEvent" and type_ == "error" and event_target is global_
    # 6. Call it. An exception goes to the dispatch, which reports it.
    return_value = yield from invoke_a_callback_function(
        global_, callback, [event], "rethrow", event_target
    )
    if isinstance(return_value, Thrown):
        return return_value
    # 7. Returning false cancels the event. For a global's onerror it is true that does.
    if return_value is special:
        set_the_canceled_flag(event)
    return None


def get_the_current_value_of_the_event_handler(
    event_target: EventTarget, type_: str
) -> Steps[Callback | None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#getting-the-current-value-of-the-event-handler"""
    global_ = event_target.global_
    # 1-2. The target has one handler for each type.
    event_handler = event_target.event_handler_map.get(type_) or EventHandler()
    # 3. An attribute's text is compiled now.
    if isinstance(raw := event_handler.value, InternalRawUncompiledHandler):
        # 3.1-3.2. Omitted: no document is sandboxed.
        # 3.3-3.6. An element's handler has the element, its form and the document as scopes.
        scopes: list[object] = [{}, {}, {}]
        if event_target is raw.element:
            is_associated = raw.element.local_name in _FORM_ASSOCIATED
            form_owner: object = (is_associated and raw.element.form_owner) or {}
            scopes = [global_.associated_document, form_owner, raw.element]
        is_special = type_ == "error" and event_target is global_
        parameters = "event, source, lineno, colno, error" if is_special else "event"
        function_text = f"function on{type_}({parameters}) {{\n{raw.body}\n}}"
        lines = (*raw.location[:1], *raw.location)  # The function's head has a line to itself.
        first_line = partial(global_.session.sources.first_line, is_a_file=False, page_lines=lines)
        scripts = [
            create_a_classic_script(source, global_, global_.url, first_line(global_.url, source))
            for source in (function_text, _IN_ITS_SCOPES % function_text)
        ]
        # 3.7. A syntax error is reported, and leaves no handler.
        for script in scripts:
            if isinstance(script, BadProgram):
                event_handler.value = None
                exception = yield from throw_the_error_to_rethrow(script, global_)
                yield from global_.report_an_exception(exception)
                return None
        # 3.8-3.12. From now on the handler is a function.
        assert not isinstance(script, BadProgram)
        code, plan = script.code, global_.realm.plan(script)
        function = yield global_.bridge.binding(
            "html/js/event-handlers.js", "compile", code, plan, scopes, event_target, type_
        )
        event_handler.value = Callback(0, cast(JSObject, function))
    # 4. The caller gets it.
    assert not isinstance(event_handler.value, InternalRawUncompiledHandler)
    return event_handler.value


_FORM_ASSOCIATED = frozenset("button fieldset img input output select textarea".split())
_IN_ITS_SCOPES = "(function () { with (this.a) with (this.b) with (this.c) return %s; })"
