"""A document that has no window. Here it is only a tree, which events go through."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spec_model.errors import Unsupported

from ..dom.nodes import Document, DocumentType, Element, Node, Text, clone
from .elements import create_element

if TYPE_CHECKING:
    from .window import Window

_ALLOWED = frozenset(
    # Algorithms.
    "add_children add_event_listener add_siblings contains create_element_in dispatch_event "
    "get_element_by_id get_elements_by_tag_name note_listener pre_insert remove remove_child "
    "remove_event_listener replace_child set_text_content "
    # Attributes.
    "body children data doctype document_element element_children head is_connected local_name "
    "next_sibling node_type owner_document parent previous_sibling root text_content".split()
)


def refuse_all_but_the_tree(name: str, arguments: Sequence[object]) -> None:
    """For a call from the bindings."""
    what = str(arguments[1]) if name == "dom.bridge.get" else name.rpartition(".")[2]
    # In XML, the case of a name matters.
    is_cased = what == "get_elements_by_tag_name" and arguments[1] != str(arguments[1]).lower()
    if is_cased or what not in _ALLOWED:
        if any(isinstance(each, Node) and each.other_document for each in arguments):
            raise Unsupported(f"The model lacks {what.replace('_', ' ')} in another document.")


def new_document(window: Window, interface: str, children: Sequence[Node] = ()) -> Document:
    window.bridge.guard = refuse_all_but_the_tree
    document = Document(window)
    document.interface = interface
    for child in children:
        document.attach(child)
    document.adopt_into(document)
    return document


def clone_a_document(document: Document, subtree: bool) -> Document:
    if subtree and (body := document.body) and any(name[:2] == "on" for name in body.attributes):
        raise Unsupported("The model lacks a copy of a document whose body has handlers.")
    children = [clone(child, subtree) for child in document.children if subtree]
    return new_document(document.global_, document.interface, children)


def create_html_document(window: Window, title: str | None) -> Document:
    html, head, body = (create_element(window, name) for name in ("html", "head", "body"))
    html.attach(head)
    html.attach(body)
    if title is not None:
        head.attach(element := create_element(window, "title"))
        element.attach(Text(window, title))
    return new_document(window, "HTMLDocument", [DocumentType(window, "html"), html])


def create_element_in(document: Document, local_name: str) -> Element:
    if document.interface != "HTMLDocument":
        raise Unsupported("The model lacks the elements of an XML document.")
    element = create_element(document.global_, local_name)
    element.adopt_into(document.other_document)
    return element
