"""Module scripts: https://html.spec.whatwg.org/multipage/webappapis.html#fetching-scripts"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

if TYPE_CHECKING:
    from .global_scope import Global


class ModuleScript:
    has_an_error_to_rethrow = False


OnComplete = Callable[[ModuleScript | None], None]
"""To be called with no script on the engine's stack."""


def fetch_an_external_module_script_graph(
    url: str, settings_object: Global, on_complete: OnComplete
) -> Steps[None]:
    raise Unsupported("The model lacks module scripts.")


def fetch_an_inline_module_script_graph(
    source_text: str, first_line: int | None, settings_object: Global, on_complete: OnComplete
) -> Steps[None]:
    raise Unsupported("The model lacks module scripts.")


def fetch_a_module_worker_script_graph(
    url: str, settings_object: Global, on_complete: OnComplete
) -> Steps[None]:
    raise Unsupported("The model lacks module scripts.")


def run_a_module_script(script: ModuleScript, settings: Global) -> Steps[None]:
    raise Unsupported("The model lacks module scripts.")
