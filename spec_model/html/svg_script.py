"""SVG's script element: https://svgwg.org/svg2-draft/interact.html#ScriptElement

Ruling: SVG calls it equivalent to HTML's, and gives no steps of its own that browsers follow. So it
takes HTML's steps, with `href` for `src`. What browsers disagree on is refused.
"""

from __future__ import annotations

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from .elements import XLINK, HTMLElement
from .script_element import HTMLScriptElement, script_attribute_change_steps


class SVGScriptElement(HTMLScriptElement):
    @property
    def script_attributes(self) -> dict[str, str]:
        own = self.attributes
        is_classic = own.get("type", "").strip().lower() not in ("importmap", "module")
        if not is_classic or own.keys() & {"async", "defer", "integrity"}:
            raise Unsupported("The model lacks any script in SVG but a plain classic one.")
        attributes = {"type": own.get("type", "")}
        for name, value in own.items():
            namespace = self.attribute_namespaces.get(name)
            if name == "href" and not namespace:
                attributes["src"] = value
            elif name.rpartition(":")[2] == "href" and namespace == XLINK:
                attributes.setdefault("src", value)
        return attributes

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        HTMLElement.attribute_change_steps(self, name, old_value, value)
        return script_attribute_change_steps(self, "src" if name == "href" else "", value)
