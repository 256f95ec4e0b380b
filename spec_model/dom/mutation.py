"""What changes the node tree, as far as observers can tell: https://dom.spec.whatwg.org/#mutation-algorithms"""

from __future__ import annotations

from collections.abc import Sequence

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from .bridge import ScriptError
from .mutation_observers import MutationRecord, RegisteredObserver, queue_a_mutation_record
from .nodes import (
    CharacterData,
    Comment,
    Document,
    DocumentFragment,
    DocumentType,
    Element,
    Node,
    ProcessingInstruction,
    Text,
    contains,
)

_ANYWHERE = (Comment.node_type, ProcessingInstruction.node_type)


def pre_insert(node: Node, parent: Node, child: Node | None) -> Steps[Node]:
    """https://dom.spec.whatwg.org/#concept-node-pre-insert"""
    # 1. The result must be a tree.
    _ensure_pre_insert_validity(node, parent, child)
    # 2-3. A node cannot go before itself.
    reference_child = node.next_sibling if child is node else child
    # 4. Insert it.
    yield from insert(node, parent, reference_child)
    # 5. The script gets the node back.
    return node


def insert(
    node: Node, parent: Node, child: Node | None, suppress_observers: bool = False
) -> Steps[None]:
    """https://dom.spec.whatwg.org/#concept-node-insert"""
    # 1. A fragment stands for its children.
    nodes = _nodes_of(node)
    # 2-3. There may be none.
    if not nodes:
        return
    if isinstance(node, DocumentFragment):
        # 4. They leave it, with one record for all.
        for moved in nodes:
            yield from remove(moved, suppress_observers=True)
        _queue_a_tree_mutation_record(node, [], nodes, None, None)
    # 5. Omitted: there are no ranges.
    # 6. Note what they will follow.
    previous_sibling = child.previous_sibling if child else next(reversed(parent.children), None)
    for added in nodes:
        # 7.1. Adopting a node removes it from its old parent.
        if added.parent:
            yield from remove(added)
        added.adopt_into(parent.other_document)
        # 7.2-7.3. It takes its place.
        parent.children.insert(
            parent.children.index(child) if child else len(parent.children), added
        )
        added.parent = parent
        # 7.4-7.7. Omitted: there are no slots, custom elements or insertion steps.
    # 8. One record tells of them all.
    if not suppress_observers:
        _queue_a_tree_mutation_record(parent, nodes, [], previous_sibling, child)
    # 9. A script element that gets a text may run now.
    yield from parent.children_changed_steps()
    # 10-11. All that came are listed first, since a script among them may change the tree.
    static_node_list = [each for added in nodes for each in (added, *added.descendants())]
    # 12. Each script element that is still in the page runs or is fetched, in tree order.
    for each in static_node_list:
        if each.is_connected:
            yield from each.post_connection_steps()


def remove(node: Node, suppress_observers: bool = False) -> Steps[None]:
    """https://dom.spec.whatwg.org/#concept-node-remove"""
    # 1-2. It has a parent.
    parent = node.parent
    assert parent is not None
    _refuse_changing_the_skeleton(node)
    # 3-4. Omitted: there are no ranges or iterators.
    # 5-6. Note its neighbours.
    old_previous_sibling, old_next_sibling = node.previous_sibling, node.next_sibling
    # 7. It leaves, and keeps its document.
    parent.children.remove(node)
    node.parent, node.is_a_templates = None, parent.root.is_a_templates
    # 8-14. Omitted: there are no slots, custom elements or removing steps.
    # 15. Observers of a subtree follow it until they are next notified.
    for inclusive_ancestor in parent.inclusive_ancestors():
        for registered in inclusive_ancestor.registered_observer_list:
            if registered.options.get("subtree"):
                transient = RegisteredObserver(registered.observer, registered.options, registered)
                node.registered_observer_list.append(transient)
                # Ruling: the node joins the observer's node list. The text leaves it out, though
                # only nodes of that list ever lose their transient observers.
                registered.observer.node_list[node] = None
    # 16. A record tells of it.
    if not suppress_observers:
        _queue_a_tree_mutation_record(parent, [], [node], old_previous_sibling, old_next_sibling)
    # 17. Even this gives a script element that has not started another chance.
    yield from parent.children_changed_steps()


def replace_all(node: Node | None, parent: Node) -> Steps[None]:
    """https://dom.spec.whatwg.org/#concept-node-replace-all"""
    # 1-4. Note what goes and what comes.
    removed_nodes, added_nodes = list(parent.children), _nodes_of(node) if node else []
    # 5. The children leave.
    for child in removed_nodes:
        yield from remove(child, suppress_observers=True)
    # 6. The new ones come.
    if node:
        yield from insert(node, parent, None, suppress_observers=True)
    # 7. One record tells of both.
    if added_nodes or removed_nodes:
        _queue_a_tree_mutation_record(parent, added_nodes, removed_nodes, None, None)


def remove_child(parent: Node, child: Node) -> Steps[Node]:
    if child.parent is not parent:
        raise ScriptError("NotFoundError")
    yield from remove(child)
    return child


def replace_child(parent: Node, node: Node, child: Node) -> Steps[Node]:
    """The new node leaves its old place first. Then one record tells of both."""
    _ensure_pre_insert_validity(node, parent, child, [child])
    reference_child = node.next_sibling if child.next_sibling is node else child.next_sibling
    previous_sibling = (
        node.previous_sibling if child.previous_sibling is node else child.previous_sibling
    )
    if node.parent:
        yield from remove(node)
    removed_nodes, nodes = [child] if child.parent else [], _nodes_of(node)
    if child.parent:
        yield from remove(child, suppress_observers=True)
    yield from insert(node, parent, reference_child, suppress_observers=True)
    _queue_a_tree_mutation_record(parent, nodes, removed_nodes, previous_sibling, reference_child)
    return child


def add_siblings(this: Node, method: str, items: Sequence[Node | str]) -> Steps[None]:
    """`before`, `after` and `replaceWith`."""
    parent = this.parent
    if parent is None:
        return
    index = parent.children.index(this)
    side = parent.children[:index][::-1] if method == "before" else parent.children[index + 1 :]
    viable_sibling = next((sibling for sibling in side if sibling not in items), None)
    node = yield from _convert_nodes_into_a_node(parent, items)
    if method == "before":
        first_child = next(iter(parent.children), None)
        yield from pre_insert(
            node, parent, viable_sibling.next_sibling if viable_sibling else first_child
        )
    elif method == "replaceWith" and this.parent is parent:
        yield from replace_child(parent, node, this)
    else:
        yield from pre_insert(node, parent, viable_sibling)


def _convert_nodes_into_a_node(parent: Node, items: Sequence[Node | str]) -> Steps[Node]:
    nodes = [Text(parent.global_, item) if isinstance(item, str) else item for item in items]
    if len(nodes) == 1:
        return nodes[0]
    fragment = DocumentFragment(parent.global_)
    for node in nodes:
        yield from pre_insert(node, fragment, None)
    return fragment


def add_children(parent: Node, method: str, items: Sequence[Node | str]) -> Steps[None]:
    """`append`, `prepend` and `replaceChildren`."""
    node = yield from _convert_nodes_into_a_node(parent, items)
    if method == "replaceChildren":
        _ensure_pre_insert_validity(node, parent, None, parent.children)
        yield from replace_all(node, parent)
    else:
        yield from pre_insert(
            node, parent, next(iter(parent.children), None) if method == "prepend" else None
        )


def set_text_content(node: Node, value: str) -> Steps[None]:
    if isinstance(node, CharacterData):
        yield from replace_data(node, value)
    elif not isinstance(node, Document | DocumentType):
        yield from replace_all(Text(node.global_, value) if value else None, node)


def replace_data(node: CharacterData, data: str) -> Steps[None]:
    """https://dom.spec.whatwg.org/#concept-cd-replace"""
    # 1-3. Omitted: all of the data is replaced.
    # 4. A record tells of it.
    queue_a_mutation_record(MutationRecord("characterData", node, old_value=node.data))
    # 5-7. The new data takes the place of the old.
    node.data = data
    # 8-12. Omitted: there are no ranges, and a processing instruction has no attributes.
    # 13. A script element whose text this is may run now.
    if node.parent:
        yield from node.parent.children_changed_steps()


def get_attribute(element: Element, name: str) -> str | None:
    return element.attributes.get(name)


def change_attribute(
    element: Element, name: str, value: str | None, namespace: str | None = None
) -> Steps[None]:
    """Set an attribute, or with None remove it. Setting the same value is a mutation too."""
    old_value = element.attributes.get(name)
    namespace = element.attribute_namespaces.pop(name, namespace)
    if value is not None:
        element.attributes[name] = value
    elif element.attributes.pop(name, None) is None:
        return
    if namespace and value is not None:
        element.attribute_namespaces[name] = namespace
    local_name = name.rpartition(":")[2] if namespace else name
    queue_a_mutation_record(
        MutationRecord("attributes", element, local_name, old_value, attribute_namespace=namespace)
    )
    if not namespace or (element.namespace, local_name) == ("svg", "href"):
        yield from element.attribute_change_steps(local_name, old_value, value) or ()


def _nodes_of(node: Node) -> list[Node]:
    return list(node.children) if isinstance(node, DocumentFragment) else [node]


def _ensure_pre_insert_validity(
    node: Node, parent: Node, child: Node | None, leaving: Sequence[Node] = ()
) -> None:
    if parent is (page := parent.global_.associated_document) and page.skeleton:
        raise Unsupported("To change the children of the document itself, give a whole page.")
    if isinstance(parent, CharacterData | DocumentType) or contains(node, parent):
        raise ScriptError("HierarchyRequestError")
    if child and child.parent is not parent:
        raise ScriptError("NotFoundError")
    if isinstance(node, Document):
        raise ScriptError("HierarchyRequestError")
    if not isinstance(parent, Document):
        if isinstance(node, DocumentType):
            raise ScriptError("HierarchyRequestError")
        return
    # Apart from comments and their like, a document has at most a doctype and then an element.
    place = parent.children.index(child) if child else len(parent.children)
    before, after = (
        [n for n in side if n not in leaving]
        for side in (parent.children[:place], parent.children[place:])
    )
    kinds = [
        n.node_type for n in (*before, *_nodes_of(node), *after) if n.node_type not in _ANYWHERE
    ]
    if kinds not in (
        [],
        [DocumentType.node_type],
        [Element.node_type],
        [DocumentType.node_type, Element.node_type],
    ):
        raise ScriptError("HierarchyRequestError")


def _refuse_changing_the_skeleton(node: Node) -> None:
    if node in node.global_.associated_document.skeleton:
        raise Unsupported("The model lacks moving the html, head or body element.")


def _queue_a_tree_mutation_record(
    target: Node, added: list[Node], removed: list[Node], previous: Node | None, next_: Node | None
) -> None:
    queue_a_mutation_record(
        MutationRecord("childList", target, None, None, added, removed, previous, next_)
    )
