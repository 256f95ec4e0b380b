"""The node tree: https://dom.spec.whatwg.org/#nodes. What changes it is in mutation.py."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from .events import Event, EventTarget

if TYPE_CHECKING:
    from ..html.window import Window
    from .mutation_observers import RegisteredObserver


class Node(EventTarget):
    node_type: int
    node_name: str
    global_: Window
    other_document: Document | None = None
    """Its node document, if a script has made that."""
    is_a_templates = False
    """For a root: its tree is a template's contents, or was copied or taken from them."""

    def __init__(self, global_: Window) -> None:
        super().__init__(global_)
        self.parent: Node | None = None
        self.children: list[Node] = []
        self.registered_observer_list: list[RegisteredObserver] = []

    def get_the_parent(self, event: Event) -> EventTarget | None:
        return self.parent

    def post_connection_steps(self) -> Steps[None]:
        yield from ()

    def children_changed_steps(self) -> Steps[None]:
        yield from ()

    @property
    def takes_the_parsed_nodes(self) -> Node:
        """Itself, or a template's contents."""
        return self

    def inclusive_ancestors(self) -> Iterator[Node]:
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def inclusive_ancestor_elements(self) -> Iterator[Element]:
        return (node for node in self.inclusive_ancestors() if isinstance(node, Element))

    def attach(self, child: Node) -> None:
        """Add a last child to a tree that is being built, which nobody observes yet."""
        self.children.append(child)
        child.parent = self

    def descendant_elements(self) -> Iterator[Element]:
        return (node for node in self.descendants() if isinstance(node, Element))

    def descendants(self) -> Iterator[Node]:
        stack = self.children[::-1]
        while stack:
            yield (node := stack.pop())
            stack += node.children[::-1]

    def _sibling(self, offset: int) -> Node | None:
        siblings = self.parent.children if self.parent else [self]
        index = siblings.index(self) + offset
        return siblings[index] if 0 <= index < len(siblings) else None

    @property
    def previous_sibling(self) -> Node | None:
        return self._sibling(-1)

    @property
    def next_sibling(self) -> Node | None:
        return self._sibling(1)

    @property
    def previous_element_sibling(self) -> Node | None:
        return self._element_sibling(-1)

    @property
    def next_element_sibling(self) -> Node | None:
        return self._element_sibling(1)

    def _element_sibling(self, offset: int) -> Node | None:
        sibling = self._sibling(offset)
        while sibling and not isinstance(sibling, Element):
            sibling = sibling._sibling(offset)
        return sibling

    @property
    def root(self) -> Node:
        return [*self.inclusive_ancestors()][-1]

    @property
    def owner_document(self) -> Node | None:
        if self.root.is_a_templates:
            raise Unsupported("The model lacks the document that owns a template's contents.")
        return None if isinstance(self, Document) else self.node_document

    @property
    def node_document(self) -> Document:
        return self.other_document or self.global_.associated_document

    @property
    def has_no_window(self) -> bool:
        """Whether its node document is not the page's. A template's contents have their own."""
        return bool(self.other_document) or self.root.is_a_templates

    def adopt_into(self, other_document: Document | None) -> None:
        if other_document is not self.other_document:
            for node in (self, *self.descendants()):
                node.other_document = other_document

    @property
    def child_text_content(self) -> str:
        return "".join(child.data for child in self.children if isinstance(child, Text))

    @property
    def element_children(self) -> list[Element]:
        return [child for child in self.children if isinstance(child, Element)]

    @property
    def is_connected(self) -> bool:
        return isinstance(self.root, Document)

    @property
    def is_in_the_page(self) -> bool:
        return self.root is self.global_.associated_document

    @property
    def text_content(self) -> str | None:
        return "".join(node.data for node in self.descendants() if isinstance(node, Text))


class CharacterData(Node):
    def __init__(self, global_: Window, data: str) -> None:
        super().__init__(global_)
        self.data = data

    @property
    def text_content(self) -> str:
        return self.data


class Text(CharacterData):
    interface, node_type, node_name = "Text", 3, "#text"


class Comment(CharacterData):
    interface, node_type, node_name = "Comment", 8, "#comment"


class ProcessingInstruction(CharacterData):
    interface, node_type = "ProcessingInstruction", 7

    def __init__(self, global_: Window, data: str, target: str) -> None:
        super().__init__(global_, data)
        self.node_name = target


class DocumentFragment(Node):
    interface, node_type, node_name = "DocumentFragment", 11, "#document-fragment"


class Element(Node):
    node_type = 1
    follows_an_open_form = False
    """The parser may have given it a form that is not its ancestor."""

    loads_something = False
    firing_submission_events = False

    def __init__(self, global_: Window, local_name: str, namespace: str) -> None:
        super().__init__(global_)
        self.local_name = local_name
        self.namespace = namespace
        self.node_name = local_name.upper() if namespace == "html" else local_name
        self.attributes: dict[str, str] = {}
        self.attribute_namespaces: dict[str, str] = {}
        """Of those few that have one."""
        self.click_in_progress_flag = False

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        """Any steps that it gives may run a script, which only a connected element does."""
        raise NotImplementedError

    def copy(self) -> Element:
        raise NotImplementedError

    def take_attributes(self, attributes: Iterable[tuple[str, str]]) -> None:
        """For an element that is being made, which nobody observes yet."""
        for name, value in attributes:
            self.attributes[name] = value
            self.attribute_change_steps(name, None, value)

    @property
    def attribute_names(self) -> list[str]:
        return list(self.attributes)

    @property
    def form_owner(self) -> Element | None:
        if "form" in self.attributes and self.is_connected:
            elements = self.root.descendant_elements()
            named = (e for e in elements if e.attributes.get("id") == self.attributes["form"])
            candidates = list(named)[:1]
        else:
            candidates = list(self.inclusive_ancestor_elements())
        form = next((each for each in candidates if each.local_name == "form"), None)
        if self.follows_an_open_form and not form and "form" not in self.attributes:
            raise Unsupported("The model lacks the controls of a <form> that another tag closes.")
        return form


class DocumentType(Node):
    interface, node_type = "DocumentType", 10

    def __init__(self, global_: Window, name: str) -> None:
        super().__init__(global_)
        self.node_name = name

    @property
    def text_content(self) -> None:
        return None


class Document(Node):
    """What HTML adds to it is in html/document.py."""

    interface, node_type, node_name = "Document", 9, "#document"

    def get_the_parent(self, event: Event) -> EventTarget | None:
        return None if event.type == "load" or self.other_document else self.global_

    @property
    def document_element(self) -> Element | None:
        return next(iter(self.element_children), None)

    @property
    def head(self) -> Element | None:
        return self._in_the_html_element("head")

    @property
    def body(self) -> Element | None:
        return self._in_the_html_element("body")

    def _in_the_html_element(self, local_name: str) -> Element | None:
        html = self.document_element
        children = html.element_children if html and html.local_name == "html" else []
        return next((child for child in children if child.local_name == local_name), None)

    @property
    def text_content(self) -> None:
        return None

    @property
    def doctype(self) -> DocumentType | None:
        return next((child for child in self.children if isinstance(child, DocumentType)), None)


def clone(node: Node, subtree: bool) -> Node:
    copy: Node
    if isinstance(node, Element) and node not in node.global_.associated_document.skeleton:
        copy = node.copy()
    elif isinstance(node, Text | Comment):
        copy = type(node)(node.global_, node.data)
    elif isinstance(node, DocumentType):
        copy = DocumentType(node.global_, node.node_name)
    elif isinstance(node, DocumentFragment):
        copy = DocumentFragment(node.global_)
    else:
        raise Unsupported(f"The model lacks a copy of this {node.node_name.lower()} node.")
    if subtree:
        for child in node.children:
            copy.attach(clone(child, subtree))
        if node.takes_the_parsed_nodes is not node:
            for child in node.takes_the_parsed_nodes.children:
                copy.takes_the_parsed_nodes.attach(clone(child, subtree))
    return copy


def clone_node(node: Node, subtree: bool) -> Node:
    """Unlike an imported copy, this one stays in the node's document."""
    copy = clone(node, subtree)
    copy.is_a_templates = node.root.is_a_templates
    return copy


def namespace_of(element: Element, attribute: str) -> str | None:
    return element.attribute_namespaces.get(attribute)


def contains(node: Node, other: Node | None) -> bool:
    return other is not None and node in other.inclusive_ancestors()
