"""Creating and running module scripts: https://html.spec.whatwg.org/multipage/webappapis.html#module-script

Their records are ECMA-262's, and live in the realm. js/module-scripts.js is the way to them.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from spec_model.ecma262.values import JSObject, Steps, Thrown
from spec_model.errors import BadProgram

from ..dom.bridge import Value
from .scripting import (
    clean_up_after_running_script,
    prepare_to_run_script,
    throw_the_error_to_rethrow,
)

if TYPE_CHECKING:
    from .global_scope import Global


@dataclass(eq=False)
class ModuleScript:
    """Its base URL is its record's [[HostDefined]]."""

    record: Value | None = None
    parse_error: Value | None = None
    error_to_rethrow: Value | None = None


def perform(settings: Global, operation: str, *args: object) -> Steps[Value]:
    """An operation of js/module-scripts.js that does not throw."""
    result = yield from attempt(settings, operation, *args)
    assert isinstance(result, Value)
    return result


def attempt(settings: Global, operation: str, *args: object) -> Steps[Value | Thrown]:
    result = yield settings.bridge.binding("html/js/module-scripts.js", operation, *args)
    return result if isinstance(result, Thrown) else Value(cast(JSObject, result))


def has_imports(settings: Global, record: Value) -> Steps[bool]:
    return bool((yield settings.bridge.binding("html/js/module-scripts.js", "firstImport", record)))


def react(
    settings: Global,
    promise: Value,
    upon_fulfillment: Callable[[], None],
    upon_rejection: Callable[[], None],
) -> Steps[None]:
    """The steps run in the promise's job, but with no script on the engine's stack."""
    settings.reactions.append((upon_fulfillment, upon_rejection))
    yield from perform(settings, "react", promise, len(settings.reactions) - 1)


def begin_a_reaction(settings: Global, index: int, is_fulfilled: bool) -> None:
    upon_fulfillment, upon_rejection = settings.reactions[index]
    settings.rest_of_the_job = upon_fulfillment if is_fulfilled else upon_rejection


def create_a_javascript_module_script(
    source: str, settings: Global, base_url: str, first_line: int
) -> Steps[ModuleScript]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#creating-a-javascript-module-script"""
    # 1. Omitted: scripting is always enabled.
    # 2-6. It has no error yet.
    script = ModuleScript()
    try:
        # 7. Parse it. That runs none of it.
        yield (settings.session.compile(source, "module", first_line),)
    except BadProgram as error:
        # 8. The error is kept, so that every importer gets the very same one.
        script.parse_error = Value((yield from throw_the_error_to_rethrow(error, settings)).box)
        return script
    # 9-10. It has a record.
    script.record = yield from perform(settings, "takeRecord", base_url)
    return script


def create_a_json_module_script(source: str, settings: Global) -> Steps[ModuleScript]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#creating-a-json-module-script"""
    # 1-5. Parse it.
    result = yield from attempt(settings, "ParseJSONModule", source)
    if isinstance(result, Thrown):
        return ModuleScript(parse_error=Value(result.box))
    # 6-7. Its one export is the value.
    return ModuleScript(record=result)


def run_a_module_script(script: ModuleScript, settings: Global) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#run-a-module-script"""
    # 1-3. Omitted: scripting is always enabled, and timing is not reported.
    # 4. Put the script on the stack.
    prepare_to_run_script(settings)
    if script.error_to_rethrow:
        # 5-6. One that could not be parsed or linked fails.
        evaluation_promise = yield from perform(settings, "rejectedWith", script.error_to_rethrow)
    else:
        # 7. Its imports run and then it does, as far as no top-level await holds them up.
        evaluation_promise = yield from perform(settings, "Evaluate", script.record)
    # 8. So even an exception that is thrown at once is reported in a microtask.
    yield from perform(settings, "reportUponRejection", evaluation_promise)
    # 9. The microtasks of the whole graph run now.
    clean_up_after_running_script(settings)
    # 10. Omitted: no caller waits for the promise.


def report(settings: Global, reason: Value) -> Steps[None]:
    return settings.report_an_exception(Thrown(reason.box))
