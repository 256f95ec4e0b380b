"""https://html.spec.whatwg.org/multipage/webappapis.html#module-specifier-resolution"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from spec_model.errors import Unsupported

from .urls import parse_a_url

if TYPE_CHECKING:
    from .global_scope import Global

SpecifierMap = dict[str, str | None]
"""None blocks a specifier."""

_SPECIAL_SCHEMES = ("ftp:", "file:", "http:", "https:", "ws:", "wss:")


@dataclass
class ImportMap:
    imports: SpecifierMap = field(default_factory=dict)
    scopes: dict[str, SpecifierMap] = field(default_factory=dict)


def resolve_a_module_specifier(
    settings_object: Global, base_url: str, specifier: str
) -> str | None:
    """https://html.spec.whatwg.org/multipage/webappapis.html#resolve-a-module-specifier

    None stands for the TypeError.
    """
    # 1-6. A worker's import map is always empty.
    import_map = settings_object.import_map = settings_object.import_map or ImportMap()
    # 7-8. A path or a whole URL is made absolute.
    as_url = _resolve_a_url_like_module_specifier(specifier, base_url)
    normalized_specifier = as_url or specifier
    # 9-11. The scopes that hold the script are asked, the narrowest first, and then the rest.
    scopes = [
        import_map.scopes[prefix]
        for prefix in sorted(import_map.scopes, reverse=True)
        if prefix == base_url or (prefix.endswith("/") and base_url.startswith(prefix))
    ]
    has_folders = as_url is None or as_url.startswith(_SPECIAL_SCHEMES)
    for specifier_map in [*scopes, import_map.imports]:
        for key in sorted(specifier_map, reverse=True):
            if key == normalized_specifier:
                return specifier_map[key]
            if key.endswith("/") and normalized_specifier.startswith(key) and has_folders:
                return _within(specifier_map[key], normalized_specifier.removeprefix(key))
    # 12-14. What no entry maps must be a URL itself.
    return as_url


def _within(folder: str | None, after_prefix: str) -> str | None:
    url = _href(after_prefix, folder)
    return url if folder and url and url.startswith(folder) else None


def _resolve_a_url_like_module_specifier(specifier: str, base_url: str) -> str | None:
    return _href(specifier, base_url if specifier.startswith(("/", "./", "../")) else None)


def _href(url: str, base: str | None) -> str | None:
    parsed_url = parse_a_url(url, base)
    return None if parsed_url is None else parsed_url.href


def register_an_import_map(global_: Global, text: str) -> None:
    """Parses it too. It must be well-formed, and have no earlier map or import to merge with."""
    global_.session.uses("modules")
    if global_.import_map:
        raise Unsupported("The model lacks an import map that follows an import or another map.")

    base_url = global_.api_base_url

    def normalized(original_map: dict[str, object]) -> SpecifierMap:
        specifier_map: SpecifierMap = {}
        for key, value in original_map.items():
            url = None
            if isinstance(value, str):
                url = _resolve_a_url_like_module_specifier(value, base_url)
            if url and key.endswith("/") and not url.endswith("/"):
                url = None
            if key:
                specifier_map[_resolve_a_url_like_module_specifier(key, base_url) or key] = url
        return specifier_map

    try:
        parsed = json.loads(text, parse_constant=int)
        if parsed.get("integrity", {}) != {}:
            raise Unsupported("The model lacks the integrity of an import map.")
        scopes = {
            _href(prefix, base_url) or "": normalized(each)
            for prefix, each in parsed.get("scopes", {}).items()
        }
        global_.import_map = ImportMap(normalized(parsed.get("imports", {})), scopes)
    except (ValueError, AttributeError, RecursionError):
        raise Unsupported("The model lacks the error of an import map that is malformed.") from None
