"""Reading a child's answers, in the two protocols that are JSON lines."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from conformance.targets.process import Child, ChildError

T = TypeVar("T")


class Message(BaseModel):
    model_config = ConfigDict(strict=True)


def read_message(child: Child, kind: TypeAdapter[T], deadline: float, complaint: str) -> T:
    """The next line that is not blank. If it is no such message, `complaint` follows its text."""
    while not (line := child.read_line(deadline).strip()):
        pass
    try:
        return kind.validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
        if not fault["loc"] and fault["type"] in ("json_invalid", "model_type"):
            cause = "stdout is only for the protocol's JSON"
        raise ChildError(f"printed {line[:200]!r}{complaint} ({cause})") from None
