"""Target files: a TOML description of how to run an implementation. See docs/targets.md."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from conformance.files import toml_files
from conformance.files.inputs import did_you_mean, read_text
from conformance.targets.base import Clock, Target
from conformance.targets.command import CommandTarget
from conformance.targets.lines import LinesTarget
from conformance.targets.names import names_a_class
from conformance.targets.syntax import Syntax
from spec_model.features import FEATURES, WITH_FILES
from spec_model.program import HostName


class Description(toml_files.Table):
    """A loopspec target. Paths are relative to this file, and commands run in its folder."""

    format: Literal[1] = 1
    name: str = ""
    description: str = ""
    version: str = ""
    command: list[str] | None = Field(default=None, min_length=1)
    protocol: Literal["stdout", "script", "loop"] = "stdout"
    loop: str | None = None
    base: str | None = None
    preload: list[str] = Field(default=[])
    features: list[str] | None = None
    syntax: Syntax | None = None
    clock: Clock | None = None
    hosts: list[HostName] | None = Field(default=None, min_length=1)
    known_failures: str = ""

    @field_validator("command", mode="before")
    @classmethod
    def _is_not_for_a_shell(cls, command: object) -> object:
        if isinstance(command, str):
            raise ValueError('no shell is used, so give a list, such as ["node", "{file}"]')
        return command

    @field_validator("preload", mode="before")
    @classmethod
    def _may_be_one_file(cls, preload: object) -> object:
        return [preload] if isinstance(preload, str) else preload

    @field_validator("features")
    @classmethod
    def _are_known(cls, features: list[str]) -> list[str]:
        for name in features:
            if name not in FEATURES:
                hint = did_you_mean(name, FEATURES) or "; `loopspec targets --features` lists them"
                raise ValueError(f"there is no feature {name!r}{hint}")
        return features

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        kinds = [key for key in ("command", "loop", "base") if getattr(self, key) is not None]
        if self.preload and (self.loop or self.protocol != "stdout"):
            raise ValueError("preload goes with base, or with a command that has no protocol")
        if self.preload and self.command and self.syntax == "basic":
            raise ValueError("a command's preload goes in an eval, which basic syntax lacks")
        if len(kinds) > 1 or not (kinds or self.preload):
            raise ValueError("a target has exactly one of the keys command, loop and base")
        if "protocol" in self.model_fields_set and not self.command:
            raise ValueError("protocol goes with command")
        if (self.loop or self.protocol == "loop") and self.hosts not in (None, ["html"]):
            raise ValueError('a bare loop has only the "html" host')
        return self


def load(path: Path) -> Target:
    """The target that a file describes, or `BadInput`."""
    file = toml_files.read(path, Description)
    folder = path.resolve().parent
    target = _make(file, path, folder)
    target.name = file.name or (folder.name if path.stem in ("target", "loopspec") else path.stem)
    if file.description:
        target.description = file.description
    if file.version:
        target.version = file.version
    if file.features is not None:
        target.features = frozenset(file.features)
        if not target.takes_files and (beyond := sorted(target.features & WITH_FILES)):
            cause = f'{beyond[0]!r} needs files, which only a browser or protocol = "script" takes'
            raise toml_files.bad_key(path, ["features"], cause)
    if file.syntax:
        target.syntax = file.syntax
    if file.clock:
        target.clock = file.clock
    if file.hosts:
        target.hosts = frozenset(file.hosts)
    if file.known_failures:
        target.known_failures = path.parent / file.known_failures
    return target


def _make(file: Description, path: Path, folder: Path) -> Target:
    for script in file.preload:
        if not (folder / script).is_file():
            raise toml_files.bad_key(path, ["preload"], f"there is no file {folder / script}")
    if file.loop is not None:
        from conformance.targets.loops.python import PythonLoopTarget

        if not names_a_class(file.loop):
            cause = f"loop is file.py:Class or package.module:Class, not {file.loop!r}"
            raise toml_files.bad_key(path, ["loop"], cause)
        return PythonLoopTarget(file.loop, folder)
    if file.command is None:
        return _preloaded(file, path, folder)
    if file.protocol == "loop":
        from conformance.targets.loops.remote import RemoteLoopTarget

        return RemoteLoopTarget(file.command, folder)
    if file.protocol == "script":
        return LinesTarget(file.name, file.command, folder=folder)
    preload = [read_text(folder / script) for script in file.preload]
    return CommandTarget(file.name, file.command, folder=folder, preload=preload)


def _preloaded(file: Description, path: Path, folder: Path) -> Target:
    from conformance.targets import browsers, runtimes

    name = runtimes.ALIASES.get(base := file.base or "node", base)
    for family in (runtimes, browsers):
        if name in family.BUILT_IN:
            target: Target = family.with_preload(name, [folder / each for each in file.preload])
            return target
    hint = did_you_mean(name, [*runtimes.BUILT_IN, *browsers.BUILT_IN])
    cause = f"base must be a built-in runtime, library or browser, not {name!r}{hint}"
    raise toml_files.bad_key(path, ["base"], cause)
