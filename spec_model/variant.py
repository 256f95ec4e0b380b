"""Private copies of the transcription: with overrides, reporting each step, or watched.

The packages `html`, `dom` and `node` import each other relatively and all else absolutely. So a
copy under another name changes them alone, and the original stays untouched for other threads.
"""

import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from spec_model.overrides import ROOT, Override, source

Prepare = Callable[[ModuleType], None] | None

_copies: dict[str, tuple[tuple[Override, ...], bool, Prepare]] = {}
_lock = threading.Lock()


@cache
def load(
    module: str,
    overrides: tuple[Override, ...] = (),
    *,
    instrumented: bool = False,
    prepare: Prepare = None,
) -> ModuleType:
    """Import a module, such as `html.page`, from the copy that has these overrides.

    `prepare` gets each module of the copy once it has been run.
    """
    overrides = tuple(each for each in overrides if each.file.endswith(".py"))
    if not (overrides or instrumented or prepare):
        return import_module(f"spec_model.{module}")
    with _lock:
        package = _package(overrides, instrumented, prepare)
    return import_module(f"{package}.{module}")


@cache
def _package(overrides: tuple[Override, ...], instrumented: bool, prepare: Prepare) -> str:
    if not _copies:
        sys.meta_path.insert(0, _Finder())
    name = f"_spec_model_copy_{len(_copies)}"
    _copies[name] = (overrides, instrumented, prepare)
    sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package=True))
    return name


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
        if prepare := _copies[module.__name__.partition(".")[0]][2]:
            prepare(module)

    def get_code(self, fullname: str) -> CodeType | None:
        overrides, instrumented, _ = _copies[fullname.partition(".")[0]]
        file = Path(self.path).relative_to(ROOT).as_posix()
        if not instrumented and all(each.file != file for each in overrides):
            return super().get_code(fullname)
        text = source(file, overrides)
        if instrumented:
            from spec_model.transcription import instrument

            text = instrument(text)
        return compile(text, self.path, "exec")
