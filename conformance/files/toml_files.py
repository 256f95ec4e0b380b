"""TOML files checked against a schema, with errors that name the line and the key."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import tomli
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from conformance.files.inputs import BadInput, bad_file, did_you_mean, read_text

Keys = Sequence[str | int]


class Table(BaseModel):
    """A table whose keys are all known, and whose values are taken as they are typed."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


T = TypeVar("T", bound=Table)

_TYPES = {
    "string_type": "a string",
    "list_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
}


def read(path: Path, schema: type[T]) -> T:
    """The file's contents, or `BadInput`."""
    text = read_text(path)
    try:
        document = _parse(text)
    except tomli.TOMLDecodeError as error:
        raise bad_file(path, _syntax_cause(error), error.lineno, error.colno) from None
    except RecursionError:
        raise bad_file(path, "its lists or tables are nested too deeply") from None
    try:
        return schema.model_validate(document)
    except ValidationError as error:
        # A mistyped key also makes the right one missing. The first is the cause.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise bad_file(path, _cause(first, schema), _line_of(text, first["loc"])) from None


def bad_key(path: Path, keys: Keys, cause: str) -> BadInput:
    """An error about a value that has the right type and is wrong all the same."""
    return bad_file(path, cause, line_of(path, keys))


def line_of(path: Path, keys: Keys) -> int | None:
    """The line on which a key, given from the outermost table inwards, is set."""
    return _line_of(read_text(path), keys)


def _parse(text: str) -> dict[str, Any]:
    """Parse, taking a pasted no-break space for a space wherever TOML has no use for it."""
    while True:
        try:
            return tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            found = text[error.pos : error.pos + 1]
            if found.isascii() or not found.isspace():
                raise
            text = text[: error.pos] + " " + text[error.pos + 1 :]


def _syntax_cause(error: tomli.TOMLDecodeError) -> str:
    cause = f"not valid TOML: {error.msg}"
    if error.doc[error.pos : error.pos + 1] in {"\u2018", "\u2019", "\u201c", "\u201d"}:
        return f"{cause} (this is a curly quote; type a straight one)"
    if error.doc.startswith("```", error.pos):
        return f"{cause} (remove the ``` lines of the Markdown fence)"
    if error.msg.startswith("Unescaped '\\'"):
        return f"{cause} (between single quotes, or ''' for several lines, a backslash is plain)"
    return cause


def _cause(error: ErrorDetails, schema: type[Table]) -> str:
    keys = error["loc"]
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)[1:]
    if error["type"] == "extra_forbidden":
        described = schema.model_json_schema()
        tables = described.get("$defs", {}).values() if keys[1:] else [described]
        known = [key for table in tables for key in table.get("properties", ())]
        hint = did_you_mean(str(keys[-1]), known) or f"; the keys are {', '.join(known)}"
        return f"unknown key {name!r}{hint}"
    if error["type"] == "missing":
        return f"the key {name!r} is missing"
    if error["type"] == "value_error":
        return (f"{name}: " if name else "") + str(error["ctx"]["error"])
    found = repr(error["input"])
    found = found if len(found) <= 40 else found[:39] + "…"
    if error["type"] in _TYPES:
        return f"{name} must be {_TYPES[error['type']]}, not {found}"
    return f"{name}: {error['msg']}, not {found}"


def _line_of(text: str, keys: Keys) -> int | None:
    start, line = 0, None
    for key in keys:
        if isinstance(key, int):
            break
        setting = re.compile(rf"""^[^\n=#]*?(?<![\w/-]){re.escape(key)}["']?\s*[=.\]]""", re.M)
        for match in setting.finditer(text, start):
            if _is_whole(text[: match.start()]):  # Or else the match is inside a string.
                start, line = match.start(), text.count("\n", 0, match.start()) + 1
                break
    return line


def _is_whole(text: str) -> bool:
    try:
        _parse(text)
    except tomli.TOMLDecodeError:
        return False
    return True
