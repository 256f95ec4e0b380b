"""The one kind of link that bears on scripts: https://html.spec.whatwg.org/multipage/links.html"""

from __future__ import annotations

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from ..dom.events import Event, fire_an_event
from .elements import HTMLElement
from .urls import parse_a_url


class HTMLLinkElement(HTMLElement):
    def post_connection_steps(self) -> Steps[None]:
        if _preloads_a_module(self.attributes.get("rel")) and self.is_in_the_page:
            yield from fetch_and_process_a_modulepreload_link(self)

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        super().attribute_change_steps(name, old_value, value)
        is_new = name == "rel" and not _preloads_a_module(old_value)
        has_moved = name == "href" and value != old_value
        return self.post_connection_steps() if is_new or has_moved else None


def _preloads_a_module(rel: str | None) -> bool:
    return "modulepreload" in (rel or "").lower().split()


def fetch_and_process_a_modulepreload_link(el: HTMLLinkElement) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/links.html#link-type-modulepreload"""
    from .fetching_modules import fetch_a_modulepreload_module_script_graph

    settings_object, attributes = el.global_, el.attributes
    # 1. It must name a file.
    if not attributes.get("href"):
        return
    # 2-3. Omitted: the destination is a script, and any other is refused.
    if attributes.get("as", "").lower() not in ("", "script") or attributes.get("media"):
        raise Unsupported("The model lacks a modulepreload link with as or media.")
    # 4-5. A malformed URL gives no event.
    if (url := parse_a_url(attributes["href"], settings_object.api_base_url)) is None:
        return
    # 6-13. Only one of the fetch options matters.
    integrity = attributes.get("integrity", "")

    def on_complete(result: object) -> Steps[None]:
        # 14.1-14.2. The module is not run. The window's load event does not wait for this.
        yield from fire_an_event(el, Event("load" if result else "error"))

    # 14. It goes into the module map.
    yield from fetch_a_modulepreload_module_script_graph(
        url.href, settings_object, on_complete, integrity
    )
