"""The parser, as far as scripts can tell: https://html.spec.whatwg.org/multipage/parsing.html"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from spec_model.errors import Unsupported
from spec_model.user_agent import LATE_FILES

from ..dom.mutation import change_attribute, insert, set_text_content
from ..dom.mutation_observers import is_observed
from ..dom.nodes import (
    Comment,
    DocumentFragment,
    DocumentType,
    Element,
    Node,
    ProcessingInstruction,
    Text,
)
from .elements import create_element
from .event_handlers import locate_an_event_handler
from .event_loop import perform_a_microtask_checkpoint
from .markup import Part
from .page_load import Parsing, the_end
from .script_element import (
    HTMLScriptElement,
    execute_the_script_element,
    prepare_the_script_element,
)
from .urls import parse_a_url

if TYPE_CHECKING:
    from .window import Window


def parse(window: Window, parts: Sequence[Part], at_the_end: Callable[[], None]) -> Parsing:
    """Markup arrives in pieces of any size, and each piece is parsed in a task."""
    nodes: dict[int, Node] = {-1: window.associated_document}
    has_run_script = False
    open_svg_scripts: list[int] = []

    def close_svg_scripts(next_parent: int) -> Parsing:
        """Unlike HTML's, they may hold elements, and so other scripts."""
        nonlocal has_run_script
        while open_svg_scripts and open_svg_scripts[-1] > next_parent:
            script = nodes[place := open_svg_scripts.pop()]
            assert isinstance(script, HTMLScriptElement)
            if has_run_script and _may_pause(window, ~place, script, acts=True):
                yield None
            if window.pending_mutation_observers:
                window.session.steer("whether observers are called before a script in SVG")
            yield from a_script_end_tag(window, script)
            has_run_script = True

    for place, part in enumerate(parts):
        yield from close_svg_scripts(part.parent)
        parent = nodes[part.parent]
        if isinstance(parent, HTMLScriptElement) and parent.namespace == "html":
            continue
        is_a_script = part.kind == "element" and part.data == "script"
        if has_run_script and _may_pause(window, place, parent, _acts(window, part, is_a_script)):
            yield None
        nodes[place] = node = _insert(window, part, parent)
        has_run_script |= any(name.startswith("on") for name, _ in part.attributes)
        if is_a_script and part.namespace == "svg":
            if part.content_line is None:
                raise Unsupported("The model lacks a script in SVG that has no end tag.")
            open_svg_scripts.append(place)
        elif isinstance(node, HTMLScriptElement):
            if parts[place + 1 : place + 2] and parts[place + 1].parent == place:
                _insert(window, parts[place + 1], node)
            if part.content_line is None:
                node.already_started = True  # The page ends inside it.
            else:
                node.first_line = part.content_line
                yield from a_script_end_tag(window, node)
                has_run_script = True
    yield from close_svg_scripts(-1)
    at_the_end()
    yield None
    yield from the_end(window)


def a_script_end_tag(window: Window, script: HTMLScriptElement) -> Parsing:
    """https://html.spec.whatwg.org/multipage/parsing.html#scriptEndTag

    The text is prose, so 1 to 4 are our numbers. Those after the 4 are the ones of its list.
    """
    document, drive = window.associated_document, window.realm.drive
    # 1. Observers hear of what has been parsed before the script is looked at.
    perform_a_microtask_checkpoint(window.event_loop)
    # 2. Omitted: the tree is known. The insertion point and the nesting level serve document.write.
    # 3. An inline classic script runs here and now, unless a template holds it.
    drive(prepare_the_script_element(script))
    # 4. An external one without async or defer holds up the parser. Only document.write adds more.
    if the_script := document.pending_parsing_blocking_script:
        # 4.1-4.2. It is no longer pending.
        document.pending_parsing_blocking_script = None
        # 4.3-4.4. Omitted: there is no speculative parser, and no other task parses.
        # 4.5. Other tasks run until it has arrived. A style sheet could only make that later.
        if not the_script.ready_to_be_parser_executed:
            yield lambda: the_script.ready_to_be_parser_executed
        # 4.6-4.10. Omitted: the parser is never aborted, and the rest undoes 4.3-4.4 or is as 2.
        # 4.11. It runs.
        drive(execute_the_script_element(the_script))
        # 4.12-4.13. Omitted: these serve document.write.


def _may_pause(window: Window, place: int, parent: Node, acts: bool) -> bool:
    """No step says where a piece of markup ends, and with it the parser's task: see
    https://html.spec.whatwg.org/multipage/document-lifecycle.html#read-html

    Ruling: anywhere between two nodes. Where nothing could tell, only before one that `acts`.
    """
    document, session = window.associated_document, window.session
    if window.pending_mutation_observers or is_observed(parent):
        session.observes("half-built trees")
    if window.pending_mutation_observers:
        # The end of a task would deliver their records, so it also matters that it need not end.
        return not window.event_loop.user_agent.parses_on(place)
    pauses = acts or session.may_use("half-built trees")
    document.has_skipped_a_pause |= not pauses
    return pauses


def _acts(window: Window, part: Part, is_a_script: bool) -> bool:
    """Whether it does more than join the tree and ask for a file, which may come at any time."""
    attributes = dict(part.attributes)
    if not is_a_script:
        is_the_bodys = part.kind == "attributes" or part.data == "body"
        has_a_handler = is_the_bodys and any(name.startswith("on") for name in attributes)
        opens = part.data == "details" and "open" in attributes
        return has_a_handler or _preloads(part) or opens or part.data == "base"
    if part.namespace != "html":
        return True
    if "async" in attributes and "module" in attributes.get("type", "").lower():
        return True
    if "src" in attributes:
        only_asks = bool(attributes["src"] and parse_a_url(attributes["src"], window.api_base_url))
    else:
        only_asks = attributes.get("type") == "module"
    return not only_asks or window.session.may_use(LATE_FILES)


def _preloads(part: Part) -> bool:
    return part.data == "link" and "modulepreload" in dict(part.attributes).get("rel", "").lower()


def _insert(window: Window, part: Part, parent: Node) -> Node:
    drive = window.realm.drive
    if part.kind == "attributes":
        assert isinstance(parent, Element)
        for name, value in part.attributes:
            if name not in parent.attributes:
                drive(change_attribute(parent, name, value))
        return parent
    parent = parent.takes_the_parsed_nodes
    if part.kind == "text" and parent.children and isinstance(last := parent.children[-1], Text):
        drive(set_text_content(last, last.data + part.data))
        return last
    node = _create(window, part)
    for name, lines in part.attribute_lines:
        if name.startswith("on") and isinstance(node, Element):
            locate_an_event_handler(node, name[2:], lines)
    if isinstance(node, HTMLScriptElement):
        node.parser_inserted, node.force_async = True, False
    drive(insert(node, parent, None))
    return node


def _create(window: Window, part: Part) -> Node:
    if part.kind == "element":
        element = create_element(window, part.data, part.namespace, part.attributes)
        element.follows_an_open_form = part.follows_an_open_form
        return element
    if part.kind == "instruction":
        target, _, data = part.data.partition(" ")
        return ProcessingInstruction(window, data, target)
    kinds = {"text": Text, "comment": Comment, "doctype": DocumentType}
    node: Node = kinds[part.kind](window, part.data)
    return node


def fill_the_body(window: Window, parts: Sequence[Part]) -> None:
    """For a bare script, before which nobody observes the tree."""
    skeleton = {each.local_name: each for each in window.associated_document.skeleton}
    nodes: dict[int, Node] = {}
    for place, part in enumerate(parts):
        if _preloads(part):
            raise Unsupported("The markup of a body takes no modulepreload: give a whole page.")
        if part.kind == "attributes" or (part.kind == "element" and part.data in skeleton):
            element = skeleton.get(part.data) or nodes[part.parent]
            assert isinstance(element, Element)
            element.take_attributes(part.attributes)
            nodes[place] = element
        elif part.parent >= 0:
            nodes[place] = _create(window, part)
            nodes[part.parent].takes_the_parsed_nodes.attach(nodes[place])


def build_a_fragment(window: Window, parts: Sequence[Part], is_inert: bool) -> DocumentFragment:
    """The scripts of an inert one never run. Those of any other are like ones that a script made:
    see https://html.spec.whatwg.org/multipage/parsing.html#scriptTag
    """
    nodes: dict[int, Node] = {-1: (fragment := DocumentFragment(window))}
    for place, part in enumerate(parts):
        nodes[place] = node = _create(window, part)
        if isinstance(node, HTMLScriptElement):
            if not is_inert and (part.namespace == "svg" or part.content_line is None):
                # Only some browsers run these.
                raise Unsupported("The model lacks a fragment's script in SVG or with no end tag.")
            node.already_started, node.force_async = is_inert, not is_inert
        nodes[part.parent].takes_the_parsed_nodes.attach(node)
    return fragment
