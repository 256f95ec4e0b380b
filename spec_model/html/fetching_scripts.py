"""Classic scripts: https://html.spec.whatwg.org/multipage/webappapis.html#fetching-scripts"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..dom.bridge import ScriptError
from .files import File, file_at
from .network import queue_a_fetch_task
from .scripting import ClassicScript, create_a_classic_script
from .urls import short_name

if TYPE_CHECKING:
    from .global_scope import Global

JAVASCRIPT_MIME_TYPES = frozenset(
    [
        f"{kind}/{x}{name}script"
        for kind in ("application", "text")
        for x in ("", "x-")
        for name in ("ecma", "java")
    ]
    + [f"text/javascript1.{minor}" for minor in range(6)]
    + ["text/jscript", "text/livescript"]
)

OnComplete = Callable[[ClassicScript | None], None]


def fetch_a_file(
    url: str,
    global_: Global,
    process_response: Callable[[File | None], None],
    may_arrive: Callable[[], bool] = lambda: True,
    integrity: str = "",
) -> None:
    """It arrives at any time, in a networking task."""
    file = file_at(global_, url)
    if file and integrity:
        from .integrity import matches

        file = file if matches(file.text, integrity) else None
    label = f"arrival of {short_name(url)}"
    queue_a_fetch_task(global_, label, lambda: process_response(file), may_arrive, "file")


def fetch_a_classic_script(
    url: str, settings_object: Global, on_complete: OnComplete, integrity: str
) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-classic-script"""

    def process_response_consume_body(file: File | None) -> None:
        # 5.1-5.2. A failure gives no script.
        if file is None:
            on_complete(None)
            return
        # 5.3-5.6. Omitted: the text is decoded already, and no error is muted.
        # 5.7. One that does not parse is a script too, with an error to rethrow.
        script = create_a_classic_script(file.text, settings_object, url, is_a_file=True)
        # 5.8. Hand it over.
        on_complete(script)

    # 1-4. Omitted: a request is only its URL and its integrity metadata.
    # 5. The fetch goes on in parallel.
    fetch_a_file(url, settings_object, process_response_consume_body, integrity=integrity)


def fetch_a_classic_worker_script(
    url: str, settings_object: Global, on_complete: OnComplete
) -> None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-classic-worker-script"""

    def process_response_consume_body(file: File | None) -> None:
        # 2.1-2.3. A failure gives no script, and nor does a file that is not JavaScript.
        if file is None or (
            url.startswith("http") and file.media_type not in JAVASCRIPT_MIME_TYPES
        ):
            on_complete(None)
            return
        # 2.4-2.6. Hand it over.
        on_complete(create_a_classic_script(file.text, settings_object, url, is_a_file=True))

    # 1. Omitted: a request is only its URL.
    # 2. The fetch goes on in parallel.
    fetch_a_file(url, settings_object, process_response_consume_body)


def fetch_a_classic_worker_imported_script(
    url: str, settings_object: Global, blob: File | None
) -> ClassicScript:
    """https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-classic-worker-imported-script"""
    # 1-5. The worker stands still until the file has come: no task and no microtask runs.
    file = blob or file_at(settings_object, url)
    settings_object.event_loop.user_agent.pause()
    # 6-7. A failure is thrown, as is a file that is not JavaScript.
    if file is None or file.media_type not in JAVASCRIPT_MIME_TYPES:
        raise ScriptError("NetworkError")
    # 8-11. The caller gets the script.
    return create_a_classic_script(file.text, settings_object, url, is_a_file=True)
