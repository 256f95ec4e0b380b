"""Private copies of the transcription: with overrides, reporting each step, or watched.

The packages `html`, `dom` and `node` import each other relatively and all else absolutely. So a
copy under another name changes them alone, and the original stays untouched for other threads.
"""

import sys
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType

from spec_model.overrides import ROOT, Override, source

Prepare = Callable[[ModuleType], None] | None

KEPT = 200
"""Copies that stay loaded with nobody holding them: one for each departure, and some to spare."""


@dataclass(eq=False)
class Copy:
    """Its modules import others on demand, so hold it for as long as any of them runs."""

    package: str
    overrides: tuple[Override, ...] = ()
    instrumented: bool = False
    prepare: Prepare = None
    """Gets each module once it has been run."""
    _modules: dict[str, ModuleType] = field(default_factory=dict)

    def load(self, module: str) -> ModuleType:
        """One such as `html.page`."""
        if module not in self._modules:
            self._modules[module] = import_module(f"{self.package}.{module}")
        return self._modules[module]


_ORIGINAL = Copy("spec_model")
_copies: weakref.WeakValueDictionary[str, Copy] = weakref.WeakValueDictionary()
_numbers = count()


def copy_with(overrides: tuple[Override, ...], instrumented: bool, prepare: Prepare) -> Copy:
    overrides = overrides and tuple(each for each in overrides if each.file.endswith(".py"))
    is_changed = overrides or instrumented or prepare
    return _copy(overrides, instrumented, prepare) if is_changed else _ORIGINAL


@lru_cache(KEPT)
def _copy(overrides: tuple[Override, ...], instrumented: bool, prepare: Prepare) -> Copy:
    _install_the_finder()
    name = f"_spec_model_copy_{next(_numbers)}"
    copy = _copies[name] = Copy(name, overrides, instrumented, prepare)
    sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package=True))
    weakref.finalize(copy, _unload, name).atexit = False
    return copy


def _unload(package: str) -> None:
    for name in list(sys.modules):
        if name == package or name.startswith(f"{package}."):
            del sys.modules[name]


@cache
def _install_the_finder() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, *parts = fullname.split(".")
        if package not in _copies:
            return None
        place = ROOT.joinpath(*parts)
        file = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        if not file.exists():
            return None
        return spec_from_file_location(fullname, file, loader=_Loader(fullname, str(file)))


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if prepare := _copies[module.__name__.partition(".")[0]].prepare:
            prepare(module)

    def get_code(self, fullname: str) -> CodeType | None:
        copy = _copies[fullname.partition(".")[0]]
        file = Path(self.path).relative_to(ROOT).as_posix()
        own = tuple(each for each in copy.overrides if each.file == file)
        return _code(file, own, copy.instrumented)


@lru_cache(1024)
def _code(file: str, overrides: tuple[Override, ...], instrumented: bool) -> CodeType | None:
    """Most files are the same in most copies."""
    path = str(ROOT / file)
    if not (overrides or instrumented):
        return SourceFileLoader(file, path).get_code(file)
    text = source(file, overrides)
    if instrumented:
        from spec_model.transcription import instrument

        text = instrument(text)
    return compile(text, path, "exec")
