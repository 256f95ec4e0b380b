"""What the server answers when a program asks for a path."""

from posixpath import splitext
from typing import NamedTuple
from urllib.parse import unquote

from conformance.targets.browsers import pages
from spec_model.errors import Unsupported
from spec_model.html.files import MEDIA_TYPES
from spec_model.program import Program, Response

JAVASCRIPT = "text/javascript"
_PLAIN = "text/plain"
SCRIPTS = ("script", "worker", "json")
"""The destinations of requests for scripts, modules and workers."""


class Answer(NamedTuple):
    response: Response
    media_type: str = _PLAIN


def answer(program: Program, path: str, destination: str) -> Answer:
    """`destination` is as in the Fetch Standard. Raises `Unsupported` for an unreadable file."""
    is_script = destination in SCRIPTS
    name = unquote(path).removeprefix("/")
    response = program.responses.get(path) or program.responses.get(f"/{name}")
    if response and not is_script:
        return Answer(response)
    if not response and (is_script or program.page or program.network == "fixed"):
        response = _file(program, name, must_be_text=is_script or destination == "empty")
    if not response:
        return Answer(Response(404) if is_script else Response())
    media_type = MEDIA_TYPES.get(splitext(name)[1].lower(), JAVASCRIPT if is_script else _PLAIN)
    if destination == "worker" and media_type != "application/json":
        body = pages.worker_script(response.body)
        response = Response(response.status, body, response.network_error)
    return Answer(response, media_type)


def _file(program: Program, name: str, must_be_text: bool) -> Response | None:
    if program.page and name == program.path:
        return Response(body=program.script)
    try:
        text = program.files.get(name)
    except Unsupported:
        if must_be_text:
            raise
        return None  # Such as an image.
    return None if text is None else Response(body=text)
