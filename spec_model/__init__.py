"""The oracle: every order in which a program may run, and whether a log is one of them."""

from importlib import import_module
from typing import TYPE_CHECKING

from spec_model.answers import (
    Guarantees,
    Judgement,
    Orders,
    Precedence,
    Profile,
    Rule,
    Uncaught,
    Verdict,
)
from spec_model.errors import BadProgram, Undecided, Unsupported
from spec_model.folder import Folder
from spec_model.limits import Limits
from spec_model.program import Program, Response

if TYPE_CHECKING:
    from spec_model.oracle.questions import agreement, before, check, guarantees, orders, profile
    from spec_model.oracle.rules import RULES
    from spec_model.oracle.tracing import steps_reached, trace

__all__ = [
    "RULES",
    "BadProgram",
    "Folder",
    "Guarantees",
    "Judgement",
    "Limits",
    "Orders",
    "Precedence",
    "Profile",
    "Program",
    "Response",
    "Rule",
    "Uncaught",
    "Undecided",
    "Unsupported",
    "Verdict",
    "agreement",
    "before",
    "check",
    "guarantees",
    "orders",
    "profile",
    "steps_reached",
    "trace",
]


def __getattr__(name: str) -> object:
    """Loads on first use, so that reading the transcription or a limit starts no engine."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"RULES": "rules", "steps_reached": "tracing", "trace": "tracing"}.get(
        name, "questions"
    )
    globals()[name] = getattr(import_module(f"spec_model.oracle.{module}"), name)
    return globals()[name]
