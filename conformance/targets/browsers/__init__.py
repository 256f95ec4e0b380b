"""Real browsers as targets."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from conformance.targets.base import Target
from conformance.targets.browsers.browser import Browser
from conformance.targets.browsers.chromium import Chromium
from conformance.targets.browsers.firefox import Firefox
from conformance.targets.browsers.target import BrowserTarget
from conformance.targets.browsers.webkit import WebKit

_BROWSERS: dict[str, type[Browser[Any]]] = {kind.name: kind for kind in (Chromium, Firefox, WebKit)}

BUILT_IN: dict[str, Callable[[], Target]] = {
    name: partial(BrowserTarget, kind) for name, kind in _BROWSERS.items()
}


def with_preload(name: str, files: Sequence[Path]) -> Target:
    """A browser that runs these classic scripts in each program's page, before the program."""
    return BrowserTarget(_BROWSERS[name], files)
