"""The network, which answers from the program's `responses` and `files`, at any time."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import unquote

from spec_model.errors import Unsupported
from spec_model.program import Response
from spec_model.user_agent import InParallel, Wait, WaitKind

from .event_loop import NETWORKING_TASK_SOURCE, queue_a_global_task
from .urls import ORIGIN, parse_a_url

if TYPE_CHECKING:
    from ada_url import URL

    from .global_scope import Global


def answer(global_: Global, url: str) -> Response:
    parsed_url = parse_a_url(url, global_.api_base_url)
    if parsed_url is None or parsed_url.protocol not in ("http:", "https:"):
        raise Unsupported(f"The model answers only http and https requests, not {url[:60]!r}.")
    response = _fixed_answer(global_, parsed_url) or Response(body="{}")
    if response.status in (301, 302, 303, 307, 308):
        raise Unsupported("The model lacks redirects.")
    return response


def _fixed_answer(global_: Global, url: URL) -> Response | None:
    program, path = global_.session.program, unquote(url.pathname)
    if response := program.responses.get(url.pathname) or program.responses.get(path):
        return response
    # Beside a bare script, a file of that name may be there by chance.
    if url.origin == ORIGIN and (program.page or program.network == "fixed"):
        if (text := program.files.get(path.removeprefix("/"))) is not None:
            return Response(body=text)
    return Response() if program.network == "fixed" else None


def note_request(global_: Global, url: str, line: int | None) -> bool:
    """Whether the answer is an open value."""
    if (parsed_url := parse_a_url(url, global_.api_base_url)) and not _fixed_answer(
        global_, parsed_url
    ):
        global_.open_requests[url] = line
    return url in global_.open_requests


def note_arrival(global_: Global, url: str) -> None:
    """A script is about to learn that an answer has come."""
    if url in global_.open_requests:
        global_.session.steer("what the network answers", global_.open_requests[url])


def is_a_token(text: str) -> bool:
    """What a method and a header's name must be."""
    return bool(re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", text, re.ASCII))


def is_a_forbidden_method(method: str) -> bool:
    return method.upper() in ("CONNECT", "TRACE", "TRACK")


def is_a_header(name: str, value: str) -> bool:
    """The value is normalized first."""
    return is_a_token(name) and not re.search(r"[\0\n\r]", value.strip(" \t\n\r"))


def has_null_body(response: Response, method: str) -> bool:
    return method.upper() == "HEAD" or response.status in (204, 205, 304)


def queue_a_fetch_task(
    global_: Global,
    label: str,
    algorithm: Callable[[], None],
    is_wanted: Callable[[], bool],
    kind: WaitKind = "network",
) -> None:
    """https://fetch.spec.whatwg.org/#queue-a-fetch-task

    Fetch calls this in parallel, so it is preceded here by a wait of any length.
    """

    def steps() -> InParallel:
        yield Wait(kind, label, NETWORKING_TASK_SOURCE, is_wanted)
        # 1. Omitted: the destination is never a parallel queue.
        # 2. What arrives from the network reaches a script in a task.
        queue_a_global_task(NETWORKING_TASK_SOURCE, global_, algorithm, kind="fetch task")

    global_.event_loop.user_agent.in_parallel(steps())
