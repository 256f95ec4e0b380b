"""URLs, as https://url.spec.whatwg.org/ parses them."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, unquote

if TYPE_CHECKING:
    from ada_url import URL

    from spec_model.program import Program

    from .global_scope import Global

ORIGIN = "http://localhost"
_PARTS = "href origin protocol username password host hostname port pathname search hash".split()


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


def resolve(global_: Global, url: str, is_a_base: bool = False) -> str | None:
    parsed_url = parse_a_url(url, global_.url if is_a_base else global_.api_base_url)
    return None if parsed_url is None else parsed_url.href


def parts_of(url: str, base: str | None = None) -> dict[str, str] | None:
    parsed_url = parse_a_url(url, base)
    return {name: getattr(parsed_url, name) for name in _PARTS} if parsed_url else None


def parts_of_the_location(global_: Global) -> dict[str, str]:
    parts = parts_of(global_.url) or {}
    return {name: part for name, part in parts.items() if name not in ("username", "password")}


def with_a_part(url: str, name: str, value: str) -> dict[str, str] | None:
    parsed_url = parse_a_url(url)
    assert parsed_url is not None
    try:
        setattr(parsed_url, name, value)
    except ValueError:
        return None
    return parts_of(parsed_url.href)


def pairs_in(query: str) -> list[tuple[str, str]]:
    return parse_qsl(query.removeprefix("?"), keep_blank_values=True)


def short_name(url: str) -> str:
    """For people: the name among the program's files."""
    if url.startswith(f"{ORIGIN}/"):
        return unquote(url.removeprefix(f"{ORIGIN}/").partition("?")[0].partition("#")[0])
    return f"a {url.partition(':')[0]}: URL"
