"""innerHTML: https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#the-innerhtml-property"""

from __future__ import annotations

from spec_model.ecma262.values import Steps

from ..dom.mutation import replace_all
from ..dom.nodes import Comment, Element, Node, Text
from .markup import read_fragment
from .parser import build_a_fragment

_VOID = frozenset(
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source "
    "track wbr".split()
)
_RAW_TEXT = frozenset("iframe noembed noframes noscript plaintext script style xmp".split())
_IN_TEXT = str.maketrans({"&": "&amp;", "\xa0": "&nbsp;", "<": "&lt;", ">": "&gt;"})
_IN_AN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;"})


def set_inner_html(this: Element, markup: str) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#dom-element-innerhtml"""
    # 1. Omitted: there are no Trusted Types.
    # 2-3. A template's contents stand for it.
    target = this.takes_the_parsed_nodes
    # 4. The markup is parsed as if it stood here. Any script in it is marked as started.
    context = this.local_name
    if this.namespace != "html":
        context = f"{this.namespace.removesuffix('ml')} {context}"
    fragment = build_a_fragment(this.global_, read_fragment(markup, context))
    # 5. One mutation replaces the children.
    yield from replace_all(fragment, target)


def inner_html(node: Node) -> str:
    return "".join(map(outer_html, node.takes_the_parsed_nodes.children))


def outer_html(node: Node) -> str:
    if isinstance(node, Comment):
        return f"<!--{node.data}-->"
    if isinstance(node, Text):
        is_raw = isinstance(node.parent, Element) and _is_one_of(node.parent, _RAW_TEXT)
        return node.data if is_raw else node.data.translate(_IN_TEXT)
    assert isinstance(node, Element)
    attributes = (f' {k}="{v.translate(_IN_AN_ATTRIBUTE)}"' for k, v in node.attributes.items())
    start_tag = f"<{node.local_name}{''.join(attributes)}>"
    return (
        start_tag
        if _is_one_of(node, _VOID)
        else f"{start_tag}{inner_html(node)}</{node.local_name}>"
    )


def _is_one_of(element: Element, names: frozenset[str]) -> bool:
    return element.namespace == "html" and element.local_name in names
