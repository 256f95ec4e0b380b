"""Compiles each of the model's JavaScript files once per process, not once per realm.

Compiling them would be a third of a verdict's time. The binding offers no way to keep bytecode, so
this calls the engine's C API, which the binding's library exports except on Windows. It reads one
pointer out of the binding's Context object, which is why that package's version is pinned.
"""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p
from functools import lru_cache
from typing import Any

import _quickjs

_COMPILE_ONLY = 1 << 5
_BYTECODE = 1 << 0
_STRIP_SOURCE = 1 << 4
_EXCEPTION = 6
_FIRST_COLLECTION = 768 << 10
"""Bytes. The engine would first collect at a third of this, which the model alone can fill."""

# A Context is a Python object's header, the JSRuntime pointer, and then the JSContext pointer.
_CONTEXT_OFFSET = object.__basicsize__ + ctypes.sizeof(c_void_p)


class _Value(ctypes.Structure):
    _fields_ = (("payload", c_int64), ("tag", c_int64))


def _c_api() -> Any:
    if sys.platform == "win32" or sys.implementation.name != "cpython" or sys.maxsize < 2**32:
        return None
    api = ctypes.PyDLL(_quickjs.__file__)
    for name, result, arguments in (
        ("JS_Eval", _Value, (c_char_p, c_size_t, c_char_p, c_int)),
        ("JS_WriteObject", c_void_p, (POINTER(c_size_t), _Value, c_int)),
        ("JS_ReadObject", _Value, (c_char_p, c_size_t, c_int)),
        ("JS_EvalFunction", _Value, (_Value,)),
        ("JS_GetException", _Value, ()),
        ("JS_FreeValue", None, (_Value,)),
        ("JS_GetRuntime", c_void_p, ()),
        ("JS_SetGCThreshold", None, (c_size_t,)),
        ("js_free", None, (c_void_p,)),
    ):
        if not hasattr(api, name):
            return None
        function = getattr(api, name)
        function.restype, function.argtypes = result, (c_void_p, *arguments)
    return api


_api = _c_api()


def put_off_collecting(context: _quickjs.Context) -> None:
    """Most realms are then closed before they have looked for garbage."""
    if _api:
        _api.JS_SetGCThreshold(_api.JS_GetRuntime(_pointer(context)), _FIRST_COLLECTION)


def run(context: _quickjs.Context, source: str) -> bool:
    """Run `source`, which must call nothing. False if the caller has to evaluate it instead.

    Unlike the binding's `eval`, this leaves the stack guard alone, so a script may be on the stack.
    """
    code = _api and _compiled(source)
    if not code:
        return False
    pointer = _pointer(context)
    value = _api.JS_ReadObject(pointer, code, len(code), _BYTECODE)
    if value.tag != _EXCEPTION:
        value = _api.JS_EvalFunction(pointer, value)
    return _release(pointer, value)


@lru_cache(maxsize=256)
def _compiled(source: str) -> bytes | None:
    context, text, size = _quickjs.Context(), source.encode(), c_size_t()
    pointer = _pointer(context)
    function = _api.JS_Eval(pointer, text, len(text), b"<input>", _COMPILE_ONLY)
    code = None
    if function.tag != _EXCEPTION:
        # calls.js knows a function that takes notes by the form feed in its source.
        flags = _BYTECODE | _STRIP_SOURCE * ("\f" not in source)
        buffer = _api.JS_WriteObject(pointer, size, function, flags)
        code = ctypes.string_at(buffer, size.value)
        _api.js_free(pointer, buffer)
    _release(pointer, function)
    return code


def _pointer(context: _quickjs.Context) -> c_void_p:
    return c_void_p.from_address(id(context) + _CONTEXT_OFFSET)


def _release(pointer: c_void_p, value: _Value) -> bool:
    """Free a result. False if it was an exception."""
    succeeded: bool = value.tag != _EXCEPTION
    _api.JS_FreeValue(pointer, value if succeeded else _api.JS_GetException(pointer))
    return succeeded
