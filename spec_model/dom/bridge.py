"""Carries calls between the JavaScript bindings and the Python algorithms. See js/bridge.js.

A message is JSON text. In it, `{"object": handle}` is a platform object, and `{"box": i}` is the
i-th of the JavaScript objects that travel beside the text.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from spec_model.ecma262.values import JSObject, Steps, Thrown
from spec_model.overrides import ROOT

from ..html.globals import GLOBALS
from .members import kinds_of_element

if TYPE_CHECKING:
    from ..html.global_scope import Global
    from .events import Event


class PlatformObject:
    """An object that scripts see through a wrapper of the class `interface`."""

    interface: str
    handle: int | None = None


@dataclass(frozen=True, eq=False)
class Value:
    """Any JavaScript value, in the JavaScript object `{value}`."""

    box: JSObject


@dataclass(frozen=True)
class Callback:
    """A script's function or listener object. Equal to another if it is the same one."""

    id: int
    box: JSObject = field(compare=False)


class ScriptError(Exception):
    """Becomes a TypeError, or a DOMException of this name, in the script."""


class Bridge:
    _invoke: JSObject
    guard: Callable[[str, Sequence[object]], None] | None = None
    """Looks at each call first, once there is another document."""

    def __init__(self, global_: Global) -> None:
        self._global = global_
        self._objects: list[PlatformObject] = [global_]
        global_.handle = 0

    def host_functions(self) -> dict[str, Callable[..., object]]:
        return {"bridge_open": self._open, "bridge_call": self._call, "bridge_steps": self._steps}

    def invocation(
        self,
        callback: Callback | JSObject,
        this_arg: object,
        args: Sequence[object],
        operation: str | None = None,
    ) -> tuple[object, ...]:
        """What `Steps` yield to call a script. A bare JSObject has its arguments bound already."""
        if not isinstance(callback, Callback):
            return (callback,)
        boxes: list[JSObject] = []
        text = self._encode([Value(callback.box), this_arg, args, operation], boxes)
        return (self._invoke, text, *boxes)

    def settle(self, resolving_function: Callback, value: object) -> Steps[None]:
        """Resolve or reject a promise. That is not running script, so no checkpoint follows."""
        stack = self._global.javascript_execution_context_stack
        stack.append(object())
        yield self.invocation(resolving_function, None, [value])
        stack.pop()

    def value_of(self, result: object) -> object:
        """What an invocation returned, fit to be passed back. Only booleans come unboxed."""
        return result if isinstance(result, bool) else Value(cast(JSObject, result))

    def binding(self, file: str, name: str, *args: object) -> tuple[object, ...]:
        """What `Steps` yield to call a function that one of the bindings' files exports.

        A string comes back as it is, and any other value in a box.
        """
        if not hasattr(self, "_invoke"):
            self._global.realm.exports(ROOT / "dom/js/bridge.js", "call")
        boxes: list[JSObject] = []
        text = self._encode([file, None, args, name], boxes)
        return (self._invoke, text, *boxes)

    def _open(self, invoke: JSObject) -> None:
        self._invoke = invoke
        self._decoder = json.JSONDecoder(object_hook=self._revive)

    def _call(self, name: str, text: str, *boxes: JSObject) -> object:
        try:
            return self._reply(_resolve(name)(*self._arguments(name, text, boxes)))
        except ScriptError as error:
            return self._encode({"throw": error}, [])

    def _steps(self, name: str, text: str, *boxes: JSObject) -> Steps[object]:
        try:
            return self._reply((yield from _resolve(name)(*self._arguments(name, text, boxes))))
        except ScriptError as error:
            return self._encode({"throw": error}, [])

    def _arguments(self, name: str, text: str, boxes: Sequence[JSObject]) -> list[object]:
        arguments = self._decode(text, boxes)
        if self.guard:
            self.guard(name, arguments)
        document = self._global.associated_document
        if document and document.has_skipped_a_pause and _may_look_at_the_tree(name, arguments):
            if self._global.event_loop.user_agent.may_interrupt_the_parser():
                self._global.session.observes("half-built trees")
        return arguments

    def _reply(self, result: object) -> object:
        if result is None or isinstance(result, (bool, Thrown)):
            return result
        if isinstance(result, Value):
            return result.box
        return self._encode({"return": result}, [])

    def _encode(self, message: object, boxes: list[JSObject]) -> str:
        def describe(item: object) -> object:
            if isinstance(item, Value):
                boxes.append(item.box)
                return {"box": len(boxes) - 1}
            if isinstance(item, ScriptError):
                return {"error": item.args[0]}
            assert isinstance(item, PlatformObject)
            if item.handle is None:
                item.handle = len(self._objects)
                self._objects.append(item)
            return {
                "object": item.handle,
                "interface": item.interface,
                "file": _file(item.interface),
            }

        self._global.session.steps += 25
        return json.dumps(message, default=describe)

    def _decode(self, text: str, boxes: Sequence[JSObject]) -> list[object]:
        self._global.session.count_text(text)
        self._boxes = boxes
        arguments: list[object] = self._decoder.raw_decode(text)[0]
        self._boxes = ()
        return arguments

    def _revive(self, item: dict[str, Any]) -> object:
        if "object" in item:
            return self._objects[item["object"]]
        if "callback" in item:
            return Callback(item["callback"], self._boxes[item["box"]])
        return Value(self._boxes[item["box"]]) if "box" in item else item


def _may_look_at_the_tree(name: str, arguments: Sequence[object]) -> bool:
    if name == "dom.bridge.get" and arguments[1] in ("current_document_readiness", "skeleton"):
        return False
    is_about_listeners = name.endswith(("_listener", "_event_handler"))
    return not is_about_listeners and any(hasattr(each, "node_type") for each in arguments)


@cache
def _file(interface: str) -> str | None:
    if interface in kinds_of_element():
        interface = "HTMLElement"
    return GLOBALS[interface].relative_to(ROOT).as_posix() if interface in GLOBALS else None


@cache
def _resolve(name: str) -> Callable[..., Any]:
    """A function or class of the transcription, by a name such as `dom.events.dispatch_event`."""
    module, _, attribute = name.rpartition(".")
    function: Callable[..., Any] = getattr(import_module(f"..{module}", __package__), attribute)
    return function


def get(target: PlatformObject, attribute: str) -> object:
    return getattr(target, attribute)


def put(target: PlatformObject, attribute: str, value: object) -> None:
    setattr(target, attribute, value)


def event_field(event: Event, name: str) -> object:
    return event.fields.get(name)
