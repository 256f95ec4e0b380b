"""innerHTML and its kin: https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html"""

from __future__ import annotations

import re

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from ..dom.bridge import ScriptError
from ..dom.mutation import insert, replace_all, replace_child
from ..dom.nodes import (
    Comment,
    Document,
    DocumentFragment,
    Element,
    Node,
    ProcessingInstruction,
    Text,
)
from .elements import create_element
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
    fragment = _parse_in(this, markup)
    # 5. One mutation replaces the children.
    yield from replace_all(fragment, target)


def set_outer_html(this: Element, markup: str) -> Steps[None]:
    if isinstance(parent := this.parent, Document):
        raise ScriptError("NoModificationAllowedError")
    if parent:
        yield from replace_child(parent, _parse_in(parent, markup), this)


def insert_adjacent_html(this: Element, position: str, markup: str) -> Steps[None]:
    parent = this.parent if position in ("beforebegin", "afterend") else this
    if parent is None or isinstance(parent, Document):
        raise ScriptError("NoModificationAllowedError")
    is_the_root = isinstance(parent, Element) and parent.local_name == "html"
    fragment = _parse_in(parent.global_.associated_document if is_the_root else parent, markup)
    child = {
        "beforebegin": this,
        "afterbegin": next(iter(this.children), None),
        "afterend": this.next_sibling,
    }.get(position)
    yield from insert(fragment, parent, child)


def create_contextual_fragment(node: Node, markup: str) -> DocumentFragment:
    """For a range that starts in `node`. Its scripts run when they are inserted."""
    element = next(node.inclusive_ancestor_elements(), None)
    if element is None or _is_one_of(element, frozenset({"html"})):
        return _parse_in(node.global_.associated_document, markup, is_inert=False)
    return _parse_in(element, markup, is_inert=False)


def set_lines(this: Element, text: str) -> Steps[None]:
    """For `innerText`, in which a line break becomes a <br>."""
    fragment = DocumentFragment(this.global_)
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text)):
        if number:
            fragment.attach(create_element(this.global_, "br"))
        if line:
            fragment.attach(Text(this.global_, line))
    yield from replace_all(fragment, this)


def _parse_in(node: Node, markup: str, is_inert: bool = True) -> DocumentFragment:
    """What is not an element stands for a body."""
    context = node.local_name if isinstance(node, Element) else "body"
    if isinstance(node, Element) and node.namespace != "html":
        context = f"{node.namespace.removesuffix('ml')} {context}"
    return build_a_fragment(node.global_, read_fragment(markup, context), is_inert)


def inner_html(node: Node) -> str:
    return "".join(map(outer_html, node.takes_the_parsed_nodes.children))


def outer_html(node: Node) -> str:
    if isinstance(node, Comment):
        return f"<!--{node.data}-->"
    if isinstance(node, ProcessingInstruction):
        raise Unsupported("The model lacks the markup of a processing instruction.")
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
