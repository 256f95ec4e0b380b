"""https://dom.spec.whatwg.org/#events"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from spec_model.ecma262.values import Steps, Thrown

from ..html.webidl import call_a_user_objects_operation
from .bridge import Callback, PlatformObject, ScriptError

if TYPE_CHECKING:
    from ..html.event_handlers import EventHandler
    from ..html.global_scope import Global
    from .abort import AbortSignal

NONE, CAPTURING_PHASE, AT_TARGET, BUBBLING_PHASE = range(4)
Phase = Literal["capturing", "bubbling"]
_MOUSE_EVENTS = ("MouseEvent", "PointerEvent", "DragEvent", "WheelEvent")


class Event(PlatformObject):
    """https://dom.spec.whatwg.org/#concept-event"""

    may_be_trusted = False
    """No standard says, and browsers differ."""

    def __init__(
        self,
        type_: str,
        interface: str = "Event",
        fields: Mapping[str, object] | None = None,
        bubbles: bool = False,
        cancelable: bool = False,
        composed: bool = False,
    ) -> None:
        self.type = type_
        self.interface = interface
        self.fields = fields or {}
        """The attributes that `interface` adds to those of Event."""
        self.bubbles = bubbles
        self.cancelable = cancelable
        self.composed = composed
        self.is_trusted = False
        self.target: EventTarget | None = None
        self.current_target: EventTarget | None = None
        self.path: list[EventTarget] = []
        self.event_phase = NONE
        self.stop_propagation_flag = False
        self.stop_immediate_propagation_flag = False
        self.canceled_flag = False
        self.in_passive_listener_flag = False
        self.dispatch_flag = False

    @property
    def visible_is_trusted(self) -> bool:
        if self.may_be_trusted and not self.is_trusted and self.target:
            self.target.global_.session.steer("whether a click that a label passes on is trusted")
        return self.is_trusted


@dataclass(eq=False)
class EventListener:
    """https://dom.spec.whatwg.org/#concept-event-listener"""

    type: str
    callback: Callback | Callable[[Event], Steps[object]] | None
    capture: bool = False
    passive: bool | None = None
    once: bool = False
    signal: AbortSignal | None = None
    removed: bool = False


class EventTarget(PlatformObject):
    """https://dom.spec.whatwg.org/#interface-eventtarget"""

    interface = "EventTarget"

    def __init__(self, global_: Global) -> None:
        self.global_ = global_
        self.event_listener_list: list[EventListener] = []
        self.event_handler_map: dict[str, EventHandler] = {}

    def get_the_parent(self, event: Event) -> EventTarget | None:
        return None

    @property
    def has_activation_behavior(self) -> bool:
        """Whether a click on it may do more than call listeners."""
        return False

    def legacy_pre_activation_behavior(self) -> None: ...

    def legacy_canceled_activation_behavior(self) -> None: ...

    def activation_behavior(self, event: Event) -> Steps[None]:
        yield from ()

    def find_listener(self, type_: str, callback: object, capture: bool) -> EventListener | None:
        for listener in self.event_listener_list:
            if (listener.type, listener.callback, listener.capture) == (type_, callback, capture):
                return listener
        return None


def default_passive_value(type_: str, event_target: EventTarget) -> bool:
    """https://dom.spec.whatwg.org/#default-passive-value"""
    # 1. A listener for the whole page must not hold up scrolling.
    if type_ in ("touchstart", "touchmove", "wheel", "mousewheel"):
        if document := getattr(
            event_target, "node_document", event_target.global_.associated_document
        ):
            if event_target in (
                document.global_,
                document,
                document.document_element,
                document.body,
            ):
                return True
    # 2. Any other may cancel its event.
    return False


def add_an_event_listener(event_target: EventTarget, listener: EventListener) -> None:
    """https://dom.spec.whatwg.org/#add-an-event-listener"""
    # 1. Omitted: there are no service workers.
    # 2. An aborted signal means no listener.
    if listener.signal and listener.signal.aborted:
        return
    # 3. So does a null callback.
    if listener.callback is None:
        return
    # 4. One that does not say whether it is passive gets the default.
    if listener.passive is None:
        listener.passive = default_passive_value(listener.type, event_target)
    # 5. It goes last, unless the same one is there already.
    if not event_target.find_listener(listener.type, listener.callback, listener.capture):
        event_target.event_listener_list.append(listener)
    # 6. Aborting its signal will remove it.
    if listener.signal:
        listener.signal.abort_algorithms.append(
            lambda: remove_an_event_listener(event_target, listener)
        )


def remove_an_event_listener(event_target: EventTarget, listener: EventListener) -> None:
    """https://dom.spec.whatwg.org/#remove-an-event-listener"""
    # 1. Omitted: there are no service workers.
    # 2. The mark stops it even in a dispatch that has begun.
    listener.removed = True
    if listener in event_target.event_listener_list:
        event_target.event_listener_list.remove(listener)


def add_event_listener(
    this: EventTarget,
    type_: str,
    callback: Callback | None,
    capture: bool,
    passive: bool | None,
    once: bool,
    signal: AbortSignal | None,
) -> None:
    """https://dom.spec.whatwg.org/#dom-eventtarget-addeventlistener"""
    # 1. Omitted: the binding has flattened the options.
    # 2. Add the listener.
    add_an_event_listener(this, EventListener(type_, callback, capture, passive, once, signal))


def remove_event_listener(
    this: EventTarget, type_: str, callback: Callback | None, capture: bool
) -> None:
    """https://dom.spec.whatwg.org/#dom-eventtarget-removeeventlistener"""
    # 1. Omitted: the binding has flattened the options.
    # 2. The type, the callback and capture must all match.
    if listener := this.find_listener(type_, callback, capture):
        remove_an_event_listener(this, listener)


def set_the_canceled_flag(event: Event) -> None:
    """https://dom.spec.whatwg.org/#set-the-canceled-flag"""
    # 1. A passive listener cannot cancel.
    if event.cancelable and not event.in_passive_listener_flag:
        event.canceled_flag = True


def init_event(event: Event, type_: str, bubbles: bool, cancelable: bool) -> bool:
    """`initEvent`. False if it comes too late, during a dispatch."""
    if event.dispatch_flag:
        return False
    event.stop_propagation_flag = event.stop_immediate_propagation_flag = False
    event.canceled_flag = event.is_trusted = False
    event.target = None
    event.type, event.bubbles, event.cancelable = type_, bubbles, cancelable
    return True


def dispatch_event(this: EventTarget, event: Event) -> Steps[bool]:
    """https://dom.spec.whatwg.org/#dom-eventtarget-dispatchevent"""
    # 1. An event is in one dispatch at a time.
    if event.dispatch_flag:
        raise ScriptError("InvalidStateError")
    # 2. It comes from a script.
    event.is_trusted = False
    # 3. Listeners run now, on top of the calling script, so no microtask runs between them.
    return (yield from dispatch(event, this))


def fire_an_event(
    target: EventTarget, event: Event, legacy_target_override: EventTarget | None = None
) -> Steps[bool]:
    """https://dom.spec.whatwg.org/#concept-event-fire"""
    # 1-4. The browser made this event.
    event.is_trusted = True
    # 5. Listeners run now.
    return (yield from dispatch(event, target, legacy_target_override))


def dispatch(
    event: Event, target: EventTarget, legacy_target_override: EventTarget | None = None
) -> Steps[bool]:
    """https://dom.spec.whatwg.org/#concept-event-dispatch"""
    # 1. The dispatch begins.
    event.dispatch_flag = True
    # 2. Listeners on the window see the document as the target of load.
    event.target = legacy_target_override or target
    # 3-6.2. Omitted: there are no shadow trees, related targets or touches.
    # 6.3-6.9. The path up to the window is fixed before any listener runs.
    event.path = [target]
    while parent := event.path[-1].get_the_parent(event):
        event.path.append(parent)
    # Along it, a click finds the first element that has something to do, such as a link.
    is_activation_event = event.type == "click" and event.interface in _MOUSE_EVENTS
    candidates = event.path[: None if event.bubbles else 1] if is_activation_event else []
    activation_target = next((each for each in candidates if each.has_activation_behavior), None)
    # 6.10-6.11. Omitted: there are no shadow trees.
    # 6.12. A checkbox changes before any listener runs.
    if activation_target:
        activation_target.legacy_pre_activation_behavior()
    # 6.13. Capture, from the window down.
    for item in reversed(event.path):
        # 6.13.1-6.13.2. The target's capturing listeners go before its others.
        event.event_phase = AT_TARGET if item is target else CAPTURING_PHASE
        # 6.13.3. Call them.
        yield from invoke(item, event, "capturing")
    # 6.14. Bubble, from the target up.
    for item in event.path:
        # 6.14.1-6.14.2. Only a bubbling event goes past the target.
        if item is not target and not event.bubbles:
            continue
        event.event_phase = AT_TARGET if item is target else BUBBLING_PHASE
        # 6.14.3. Call the listeners.
        yield from invoke(item, event, "bubbling")
    # 7-9. The event is nowhere.
    event.path = []
    event.event_phase = NONE
    event.current_target = None
    # 10. It can be dispatched again.
    event.dispatch_flag = False
    event.stop_propagation_flag = event.stop_immediate_propagation_flag = False
    # 11. Omitted: there are no shadow trees.
    # 12. Now the click has its effect, in the same task. If it was cancelled, 6.12 is undone.
    if activation_target and not event.canceled_flag:
        yield from activation_target.activation_behavior(event)
    elif activation_target:
        activation_target.legacy_canceled_activation_behavior()
    # 13. Tell the caller whether it was cancelled.
    return not event.canceled_flag


def invoke(invocation_target: EventTarget, event: Event, phase: Phase) -> Steps[None]:
    """https://dom.spec.whatwg.org/#concept-event-listener-invoke"""
    # 1-5. Omitted: without shadow trees the target never changes.
    # 6. A listener may have stopped propagation.
    if event.stop_propagation_flag:
        return
    # 7. The event is here now.
    event.current_target = invocation_target
    # 8. A listener that is added from now on misses this pass.
    listeners = list(invocation_target.event_listener_list)
    # 9. Omitted: there are no shadow trees.
    # 10. Call the listeners.
    yield from inner_invoke(invocation_target, event, listeners, phase)
    # 11. Omitted: no animation event has a prefixed name to try.


def inner_invoke(
    current_target: EventTarget, event: Event, listeners: list[EventListener], phase: Phase
) -> Steps[None]:
    """https://dom.spec.whatwg.org/#concept-event-listener-inner-invoke"""
    global_ = current_target.global_
    # 1. Omitted: `found` serves prefixed names.
    # 2. In the order in which they were added, except those that were removed meanwhile.
    for listener in listeners:
        if listener.removed:
            continue
        # 2.1-2.2. Only listeners of this type.
        if event.type != listener.type:
            continue
        # 2.3-2.4. And of this phase.
        if listener.capture != (phase == "capturing"):
            continue
        # 2.5. A once listener is removed before it is called.
        if listener.once:
            remove_an_event_listener(current_target, listener)
        # 2.6-2.8. This is window.event for now.
        current_event, global_.current_event = global_.current_event, event
        # 2.9. A passive listener cannot cancel it.
        event.in_passive_listener_flag = bool(listener.passive)
        # 2.10. Omitted: timing reports.
        # 2.11. Call the listener. On an empty stack, its microtasks run before this returns.
        if isinstance(listener.callback, Callback):
            completion = yield from call_a_user_objects_operation(
                global_, listener.callback, "handleEvent", [event], current_target
            )
        else:
            assert listener.callback is not None
            completion = yield from listener.callback(event)
        if isinstance(completion, Thrown):
            # 2.11.1. Its exception is reported, and the other listeners still run.
            yield from global_.report_an_exception(completion)
        # 2.12. Undo 2.9.
        event.in_passive_listener_flag = False
        # 2.13. Undo 2.8.
        global_.current_event = current_event
        # 2.14. It may have stopped the rest.
        if event.stop_immediate_propagation_flag:
            break
    # 3. Omitted: `found` serves prefixed names.
