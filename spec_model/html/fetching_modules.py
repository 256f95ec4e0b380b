"""Fetching module scripts: https://html.spec.whatwg.org/multipage/webappapis.html#fetching-scripts"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypedDict

from spec_model.ecma262.values import Steps, Thrown
from spec_model.errors import Unsupported
from spec_model.user_agent import LATE_FILES

from ..dom.bridge import Value
from .event_loop import NETWORKING_TASK_SOURCE, queue_a_global_task
from .fetching_scripts import JAVASCRIPT_MIME_TYPES, fetch_a_file
from .files import File
from .module_scripts import (
    ModuleScript,
    attempt,
    create_a_javascript_module_script,
    create_a_json_module_script,
    has_imports,
    perform,
    react,
)
from .module_specifiers import resolve_a_module_specifier

if TYPE_CHECKING:
    from .global_scope import Global

JAVASCRIPT = "javascript-or-wasm"

OnComplete = Callable[[ModuleScript | None], None]
"""It may run scripts, so it is never called while one is on the engine's stack."""
OnSingleFetchComplete = Callable[[ModuleScript | None], Steps[None]]
ModuleMap = dict[tuple[str, str], ModuleScript | list[OnSingleFetchComplete]]


class ModuleRequest(TypedDict):
    specifier: str
    type: str | None
    has_other_attributes: bool


@dataclass
class LoadState:
    error_to_rethrow: Value | None = None


def fetch_an_external_module_script_graph(
    url: str, settings_object: Global, on_complete: OnComplete, integrity: str = ""
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-module-script-tree"""
    known = settings_object.module_map.get((url, JAVASCRIPT))
    if isinstance(known, ModuleScript) and known.parse_error:
        # To the letter this one is ready before its element expects it, and so never runs.
        on_complete = partial(queue_a_task_to_complete, settings_object, on_complete)

    def on_single_fetch_complete(result: ModuleScript | None) -> Steps[None]:
        if result is None:
            # 1.1. It could not be fetched.
            on_complete(None)
        else:
            # 1.2. On to its imports.
            yield from fetch_the_descendants_of_and_link(result, settings_object, on_complete)

    # 1. First the module itself.
    yield from fetch_a_single_module_script(
        url, settings_object, JAVASCRIPT, on_single_fetch_complete, integrity=integrity
    )


def fetch_a_modulepreload_module_script_graph(
    url: str, settings_object: Global, on_complete: OnSingleFetchComplete, integrity: str
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-modulepreload-module-script-graph"""

    def on_single_fetch_complete(result: ModuleScript | None) -> Steps[None]:
        # 1.1. The link does not wait for the module's imports.
        yield from on_complete(result)
        # 1.2. Omitted: only a window has links.
        # 1.3. The browser may fetch those too, if there are any.
        if result and result.record and (yield from has_imports(settings_object, result.record)):
            if settings_object.event_loop.user_agent.preloads_the_imports_of(url):
                yield from fetch_the_descendants_of_and_link(
                    result, settings_object, lambda _: None
                )

    # 1. Only the module itself is sure to be fetched. If it is there already, the link hears now.
    yield from fetch_a_single_module_script(
        url, settings_object, JAVASCRIPT, on_single_fetch_complete, integrity=integrity
    )


def queue_a_task_to_complete(
    settings_object: Global, on_complete: OnComplete, result: ModuleScript | None
) -> None:
    steps = partial(on_complete, result)
    queue_a_global_task(NETWORKING_TASK_SOURCE, settings_object, steps, kind="module is ready")


def fetch_an_inline_module_script_graph(
    source_text: str, first_line: int | None, settings_object: Global, on_complete: OnComplete
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-an-inline-module-script-graph

    `first_line` is for one that stands in the page's own markup. `on_complete` only queues a task.
    """
    url, sources = settings_object.url, settings_object.session.sources
    settings_object.session.uses("modules")
    # 1. It is in no module map, so nothing can import it.
    first_line = first_line or sources.first_line(url, source_text, is_a_file=False)
    script = yield from create_a_javascript_module_script(
        source_text, settings_object, settings_object.api_base_url, first_line
    )
    # 2. On to its imports.
    yield from fetch_the_descendants_of_and_link(script, settings_object, on_complete)


def fetch_a_module_worker_script_graph(
    url: str, settings_object: Global, on_complete: OnComplete
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-worklet/module-worker-script-graph"""
    # 1. Omitted: a request is only its URL.
    # 2. What is left are the steps for a script element, with the worker's own module map.
    yield from fetch_an_external_module_script_graph(url, settings_object, on_complete)


def fetch_the_descendants_of_and_link(
    module_script: ModuleScript, settings_object: Global, on_complete: OnComplete
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-the-descendants-of-and-link-a-module-script"""
    # 1. Did it parse?
    record = module_script.record
    # 2. If not, that is all there is to it.
    if record is None:
        module_script.error_to_rethrow = module_script.parse_error
        on_complete(module_script)
        return
    # 3-4. The first fault in the graph will be noted here.
    settings_object.load_states.append(state := LoadState())
    # 5. Each import is asked for, and then each of theirs.
    handle = len(settings_object.load_states) - 1
    loading_promise = yield from perform(settings_object, "LoadRequestedModules", record, handle)

    def upon_fulfillment() -> None:
        # 6.1. An import that nothing exports is found now.
        result = settings_object.realm.drive(attempt(settings_object, "Link", record))
        if isinstance(result, Thrown):
            module_script.error_to_rethrow = Value(result.box)
        # 6.2. It is ready, and this is a microtask.
        on_complete(module_script)

    def upon_rejection() -> None:
        settings_object.session.observes(LATE_FILES)
        if state.error_to_rethrow:
            # 7.1. A fault in a module's text is thrown when the script is run.
            module_script.error_to_rethrow = state.error_to_rethrow
            on_complete(module_script)
        else:
            # 7.2. A failed fetch gives no script.
            on_complete(None)

    # 6-7. Even if there is nothing to fetch.
    yield from react(settings_object, loading_promise, upon_fulfillment, upon_rejection)


def fetch_a_single_module_script(
    url: str,
    settings_object: Global,
    module_type: str,
    on_complete: OnSingleFetchComplete,
    graph: int | None = None,
    integrity: str = "",
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-single-module-script"""
    settings_object.session.uses("modules")
    # 1-4. A module is known by its whole URL and its type.
    module_map, key = settings_object.module_map, (url, module_type)
    entry, fetches = module_map.get(key), settings_object.graph_fetches
    settings_object.event_loop.user_agent.module_was_asked_for(key)
    fetches.note_request(key, graph, is_new=entry is None)
    # 5. One that has come is handed over at once.
    if isinstance(entry, ModuleScript):
        yield from on_complete(entry)
        return
    # 6. One that is on its way is waited for.
    if entry:
        entry.append(on_complete)
        return
    # 7. Any other is fetched.
    callbacks = module_map[key] = [on_complete]

    def process_response_consume_body(file: File | None) -> Steps[None]:
        fetches.note_arrival(key)
        # 13.1-13.7. There is no script if the fetch failed, or if the file is of another type.
        module_script = file and (yield from _create(file, settings_object, url, module_type))
        # 13.8-13.9. A failure is forgotten, so that it can be tried again.
        if module_script is None:
            del module_map[key]
        else:
            module_map[key] = module_script
        # 13.10. All who wait for it hear in this one task, in the order in which they asked.
        for callback in callbacks:
            yield from callback(module_script)

    # 8-12. Omitted: a request is only its URL and its integrity metadata.
    # 13. The fetch goes on in parallel.
    drive = settings_object.realm.drive
    fetch_a_file(
        url,
        settings_object,
        lambda file: drive(process_response_consume_body(file)),
        partial(fetches.may_arrive, key),
        integrity,
    )


def _create(file: File, settings: Global, url: str, module_type: str) -> Steps[ModuleScript | None]:
    if file.media_type == "application/wasm":
        raise Unsupported("The model lacks WebAssembly modules.")
    if module_type == JAVASCRIPT and file.media_type in JAVASCRIPT_MIME_TYPES:
        first_line = settings.session.sources.first_line(url, file.text)
        return (yield from create_a_javascript_module_script(file.text, settings, url, first_line))
    is_json = file.media_type in ("application/json", "text/json")
    if module_type == "json" and (is_json or file.media_type.endswith("+json")):
        return (yield from create_a_json_module_script(file.text, settings))
    return None


def _allowed_module_type(module_request: ModuleRequest) -> str | None:
    """The module type from a module request, if that module type is allowed."""
    module_type = module_request["type"]
    if module_type in ("css", "text", "bytes"):
        raise Unsupported(f'The model lacks modules of the type "{module_type}".')
    return {None: JAVASCRIPT, "json": "json"}.get(module_type)


def _base_url_at(settings: Global, line: int) -> str:
    """Code that is in no file keeps the base URL that the page had when it was prepared."""
    url, document = settings.session.sources.at(line).url, settings.associated_document
    if not document or url not in ("", settings.url):
        return url or settings.url
    if document.has_a_base and document.base_urls_of_inline_scripts - {document.base_url}:
        raise Unsupported("The model lacks import() in an inline script once <base> has changed.")
    return document.base_url


def host_load_imported_module(
    settings_object: Global,
    referrer: str | int,
    module_request: ModuleRequest,
    all_requests: list[ModuleRequest],
    load_state_handle: int | None,
    graph: int | None,
    finish: Value,
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/webappapis.html#hostloadimportedmodule

    `referrer` is a module's URL, or the line of an import(). `all_requests` come with a module's
    first request. `finish` is FinishLoadingImportedModule, given all but the completion.
    `graph` numbers the payload, if that is the state of a graph's loading.
    """
    settings_object.session.uses("modules")
    load_state = LoadState()
    if load_state_handle is not None:
        load_state = settings_object.load_states[load_state_handle]

    def finish_loading(type_: str, value: Value | None) -> Steps[None]:
        if type_ == "throw" and graph is not None:
            settings_object.graph_fetches.note_that_order_matters()
        yield from perform(settings_object, "finishLoading", finish, type_, value)

    def fail(error: Value) -> Steps[None]:
        load_state.error_to_rethrow = load_state.error_to_rethrow or error
        yield from finish_loading("throw", error)

    def new(name: str, message: str) -> Steps[Value]:
        return perform(settings_object, "newError", name, message)

    # 1-2. Omitted: there are no worklets and no service workers.
    # 3-6. A specifier starts from the script that holds it.
    if isinstance(referrer, int):
        referrer = _base_url_at(settings_object, referrer)
    # 7. All of a module's requests are checked before the first is fetched.
    for requested in all_requests:
        # 7.1.1. Only the attribute `type` is known.
        if requested["has_other_attributes"]:
            return (yield from fail((yield from new("SyntaxError", "Unknown import attribute"))))
        # 7.1.2-7.1.5. The specifier must resolve, and the type must be known.
        specifier = requested["specifier"]
        is_resolved = resolve_a_module_specifier(settings_object, referrer, specifier)
        if not is_resolved or not _allowed_module_type(requested):
            return (yield from fail((yield from new("TypeError", f"Cannot import {specifier}"))))
    # 8. Where is it?
    specifier = module_request["specifier"]
    url = resolve_a_module_specifier(settings_object, referrer, specifier)
    # 9. An import() of a bare name fails at once.
    if url is None:
        if not settings_object.session.program.page:
            raise Unsupported(f"To import {specifier[:60]}, give a whole page, or try --host node.")
        return (yield from fail((yield from new("TypeError", f"Cannot resolve {specifier}"))))

    def on_single_fetch_complete(module_script: ModuleScript | None) -> Steps[None]:
        if module_script is None:
            # 14.1-14.2. A failed fetch is no error to rethrow.
            error = yield from new("TypeError", f"Cannot fetch {specifier}")
            yield from finish_loading("throw", error)
        elif module_script.parse_error:
            # 14.3. A syntax error is one.
            yield from fail(module_script.parse_error)
        else:
            # 14.4-14.5. The loading goes on with its imports.
            yield from finish_loading("normal", module_script.record)

    # 10-13. Omitted: a request is only its URL.
    # 14. To fetch a single imported module script is to fetch it, if its type is allowed.
    if module_type := _allowed_module_type(module_request):
        yield from fetch_a_single_module_script(
            url, settings_object, module_type, on_single_fetch_complete, graph
        )
    else:
        yield from on_single_fetch_complete(None)
    return None
