"""What a script's URL gives: one of the program's `responses` or `files`, a blob, or its data."""

from __future__ import annotations

import re
from base64 import b64decode
from posixpath import splitext
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from spec_model.errors import Unsupported

from .blob_urls import resolve_a_blob_url
from .urls import ORIGIN, parse_a_url

if TYPE_CHECKING:
    from .global_scope import Global

MEDIA_TYPES = {
    ".css": "text/css",
    ".htm": "text/html",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".txt": "text/plain",
    ".wasm": "application/wasm",
}
"""As a script, a file with any other extension is taken for JavaScript."""


class File(NamedTuple):
    text: str
    media_type: str


def file_at(global_: Global, url: str) -> File | None:
    """None for a network error, and for any status but a success."""
    program, parsed_url = global_.session.program, parse_a_url(url)
    assert parsed_url is not None
    if parsed_url.protocol == "data:":
        return _data_url(url)
    if parsed_url.protocol == "blob:" and (blob := resolve_a_blob_url(global_, url)):
        return File(blob.text.removeprefix("\ufeff"), blob.type.partition(";")[0].strip())
    if parsed_url.protocol not in ("http:", "https:"):
        return None
    if parsed_url.origin != ORIGIN:
        raise Unsupported(
            f"The model reaches no network, so it cannot load {url[:100]}. "
            "Save that file beside the page, and load it from there."
        )
    path = unquote(parsed_url.pathname)
    media_type = MEDIA_TYPES.get(splitext(path)[1].lower(), "text/javascript")
    if response := program.responses.get(parsed_url.pathname) or program.responses.get(path):
        if response.status in (301, 302, 303, 307, 308):
            raise Unsupported("The model lacks redirects.")
        is_ok = response.status < 300 and not response.network_error
        return File(response.body, media_type) if is_ok else None
    if program.page and path == f"/{program.path}":
        return File(program.script, "text/html")
    text = program.files.get(path.removeprefix("/"))
    return None if text is None else File(text, media_type)


def _data_url(url: str) -> File | None:
    header, comma, encoded_body = url.removeprefix("data:").partition("#")[0].partition(",")
    body = unquote_to_bytes(encoded_body)
    if re.search(r"; *base64$", header.strip(), re.IGNORECASE):
        digits = b"".join(body.split()).rstrip(b"=")
        try:
            body = b64decode(digits + b"=" * (-len(digits) % 4), validate=True)
        except ValueError:
            return None
    media_type = header.partition(";")[0].strip().lower() or "text/plain"
    return File(body.decode("utf-8-sig", "replace"), media_type) if comma else None
