"""From a TARGET on the command line to the implementation that it names."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from conformance.files.inputs import did_you_mean
from conformance.targets.base import Target, TargetError
from conformance.targets.names import names_a_class, names_a_file

FAMILIES = ("embedded", "runtimes", "browsers")
"""Modules of this package that export `BUILT_IN`. Each is imported only if it is reached."""

DEFAULT = ("example", "quickjs", "asyncio")
"""What `loopspec test` runs when no target is named. They need nothing but Python."""


def built_in() -> Iterator[tuple[str, Callable[[], Target]]]:
    for family in FAMILIES:
        yield from import_module(f"conformance.targets.{family}").BUILT_IN.items()


def resolve(text: str) -> Target:
    """The target that `text` names, not yet started. Raises `TargetError` or `BadInput`."""
    if names_a_file(text):
        from conformance.targets.description import load

        return load(Path(text))
    if names_a_class(text):
        from conformance.targets.loops.python import PythonLoopTarget

        return PythonLoopTarget(text)
    for family in FAMILIES:
        module = import_module(f"conformance.targets.{family}")
        name = getattr(module, "ALIASES", {}).get(text, text)
        if name in module.BUILT_IN:
            target: Target = module.BUILT_IN[name]()
            return target
    if text.endswith(".py"):
        raise TargetError(f"{text}: name the class too, as in {text}:MyLoop")
    raise TargetError(
        f"there is no target {text!r}{did_you_mean(text, dict(built_in()))}. Give a name from "
        "`loopspec targets`, file.py:Class, package.module:Class or a .toml file."
    )
