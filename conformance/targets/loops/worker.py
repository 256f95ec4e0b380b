"""The process in which a Python loop runs: a job in, an outcome out, each a line of JSON."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isclass
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from conformance.files.inputs import did_you_mean
from conformance.targets.base import Job, TargetError
from conformance.targets.loops.abilities import abilities_of
from conformance.targets.loops.harness import Harness, describe_exception
from spec_model.limits import Limits
from spec_model.program import Program, Response


def _import_file(path: Path) -> ModuleType:
    """Import a file so that it finds its neighbours, and its package if it is in one."""
    if not path.is_file():
        raise TargetError(f"there is no file {path}")
    path = path.resolve()
    root = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
    sys.path.insert(0, str(root))
    parts = path.relative_to(root).with_suffix("").parts
    if len(parts) > 1 and all(map(str.isidentifier, parts)):
        return import_module(".".join(parts).removesuffix(".__init__"))
    sys.path.insert(0, str(path.parent))
    name = f"_loop_{path.stem}" if path.stem in sys.modules or "." in path.stem else path.stem
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _find(text: str) -> Callable[[], object]:
    place, _, name = text.rpartition(":")
    sys.path.insert(0, os.getcwd())
    is_file = place.endswith(".py") or "/" in place or os.sep in place
    module = _import_file(Path(place).expanduser()) if is_file else import_module(place)
    try:
        found: Callable[[], object] = attrgetter(name)(module)
    except AttributeError:
        classes = [key for key, value in vars(module).items() if isclass(value)]
        raise TargetError(f"{place} has no {name!r}{did_you_mean(name, classes)}") from None
    if not callable(found):
        raise TargetError(f"{name} is an instance; name its class, so that each program gets one")
    return found


def _job(request: dict[str, Any]) -> Job:
    program = request.pop("program")
    responses = {path: Response(**each) for path, each in program.pop("responses").items()}
    return Job(
        Program(clicks=tuple(program.pop("clicks")), responses=responses, **program),
        frozenset(request.pop("features")),
        limits=Limits(**request.pop("limits")),
        **request,
    )


def _take_over_stdio() -> tuple[IO[str], IO[str]]:
    """Keep stdin and stdout for the protocol. The loop's own prints go to stderr."""
    requests, answers = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w", 1, "utf-8")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, answers


def main() -> None:
    requests, answers = _take_over_stdio()
    text = sys.argv.pop()
    sys.path += [entry for entry in json.loads(requests.readline()) if entry not in sys.path]
    try:
        make_loop = _find(text)
        loop = make_loop()
        abilities = abilities_of(loop)
    except TargetError as error:
        print(json.dumps({"error": str(error)}), file=answers)
        return
    except (Exception, SystemExit) as error:
        summary, trace = describe_exception(error)
        place = trace.removesuffix(summary).rpartition('  File "')[2].partition(", in ")[0]
        where = " (" + place.replace('", line ', ":") + ")" if place else ""
        cause = f"SyntaxError: {error}" if isinstance(error, SyntaxError) else summary + where
        print(json.dumps({"error": f"cannot be loaded: {cause}"}), file=answers)
        return
    version = getattr(loop, "version", "")
    hello = asdict(abilities) | {"methods": sorted(abilities.methods)}
    print(
        json.dumps(hello | {"version": version if isinstance(version, str) else ""}), file=answers
    )
    for line in requests:
        request = json.loads(line)
        harness = Harness(make_loop, replace(abilities, clock=request.pop("clock")))
        print(json.dumps(vars(harness.run(_job(request)))), file=answers)


if __name__ == "__main__":
    main()
