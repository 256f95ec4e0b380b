"""URLs, as https://url.spec.whatwg.org/ parses them."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

if TYPE_CHECKING:
    from ada_url import URL

    from spec_model.program import Program

    from .global_scope import Global

ORIGIN = "http://localhost"


def document_url(program: Program) -> str:
    return f"{ORIGIN}/{quote(program.path)}" if program.path else f"{ORIGIN}/"


def parse_a_url(url: str, base: str | None = None) -> URL | None:
    """None is the standard's failure."""
    from ada_url import URL

    try:
        return URL(url, base)
    except ValueError:
        return None


def origin_of(absolute_url: str) -> str | None:
    parsed_url = parse_a_url(absolute_url)
    return None if parsed_url is None else parsed_url.origin


def resolve(global_: Global, url: str) -> str | None:
    parsed_url = parse_a_url(url, global_.url)
    return None if parsed_url is None else parsed_url.href


def parts_of(global_: Global) -> dict[str, str]:
    """For `location`."""
    names = "href origin protocol host hostname port pathname search hash".split()
    return {name: getattr(parse_a_url(global_.url), name) for name in names}


def short_name(url: str) -> str:
    """For people: the name among the program's files."""
    if url.startswith(f"{ORIGIN}/"):
        return unquote(url.removeprefix(f"{ORIGIN}/").partition("?")[0].partition("#")[0])
    return f"a {url.partition(':')[0]}: URL"
