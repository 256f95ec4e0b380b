"""Finding the user's own runtimes and libraries. Nothing here installs anything."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from conformance.targets.base import TargetError


def _node_modules(folder: Path) -> list[Path]:
    return [parent / "node_modules" for parent in (folder, *folder.parents)]


def find_runtime(name: str, folder: Path) -> str:
    """`node` is the one on PATH. `deno` and `bun` are npm packages too, and those come first."""
    if name == "node":
        found = shutil.which(name)
        remedy = "It is not on PATH: install Node.js 20 or later."
    else:
        bins = os.pathsep.join(str(modules / ".bin") for modules in _node_modules(folder))
        found = shutil.which(name, path=bins) or shutil.which(name)
        remedy = f"Put it on PATH, or run: npm install --save-dev {name}"
    if not found:
        raise TargetError(f"Cannot find {name}. {remedy}")
    return found


def find_packages(names: Sequence[str], folder: Path) -> list[Path]:
    """The folder of each package, looked for from `folder` upward as Node does."""
    found: dict[str, Path] = {}
    for modules in _node_modules(folder):
        for name in names:
            if (modules / name / "package.json").is_file():
                found.setdefault(name, modules / name)
    if missing := [name for name in names if name not in found]:
        raise TargetError(
            f"Cannot find {', '.join(missing)} in a node_modules from {folder} upward. "
            f"Run: npm install --save-dev {' '.join(missing)}"
        )
    return [found[name] for name in names]
