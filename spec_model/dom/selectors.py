"""Simple selectors, joined by ` `, `>` or `,`: `tag`, `#id`, `.class`, `[name]`, `[name=value]`,
`:first-child`, `:last-child` and `:nth-child(2)`."""

import re
from collections.abc import Iterable, Iterator

from spec_model.errors import Unsupported

from .nodes import Element, Node

_NAME = r"-?[^\W\d][\w-]*"
_SIMPLE = re.compile(
    rf"""\*|(?P<tag>{_NAME})|\#(?P<id>{_NAME})|\.(?P<class>{_NAME})"""
    rf"""|\[(?P<name>{_NAME})(?:=(?P<value>{_NAME}|"[^"\\]*"|'[^'\\]*'))?\]"""
    r"""|:(?P<place>first-child|last-child|nth-child\((?P<n>[0-9]{1,9})\))(?![\w-])"""
    r"""|(?P<combinator>\s*[>,]\s*|\s+)"""
)

# Compound selectors from left to right, each with the combinator that precedes it.
_Complex = list[tuple[str, list[re.Match[str]]]]


def query_selector_all(node: Node, selectors: str) -> list[Element]:
    return list(_matching(node.descendant_elements(), selectors))


def html_elements(node: Node, selectors: str) -> list[Element]:
    return [each for each in query_selector_all(node, selectors) if each.namespace == "html"]


def query_selector(node: Node, selectors: str) -> Element | None:
    return next(_matching(node.descendant_elements(), selectors), None)


def closest(element: Element, selectors: str) -> Element | None:
    return next(_matching(element.inclusive_ancestor_elements(), selectors), None)


def get_element_by_id(node: Node, id_: str) -> Element | None:
    elements = node.descendant_elements()
    return next((other for other in elements if id_ and other.attributes.get("id") == id_), None)


def get_elements_by_tag_name(node: Node, name: str) -> list[Element]:
    return [e for e in node.descendant_elements() if _as_on(e, name) in ("*", e.local_name)]


def get_elements_by_class_name(node: Node, names: str) -> list[Element]:
    classes = _classes(node, names)
    return [
        element
        for element in node.descendant_elements()
        if classes and classes <= _classes(node, element.attributes.get("class", ""))
    ]


def _classes(node: Node, text: str) -> set[str]:
    return set(re.findall(r"[^ \t\n\f\r]+", _in_its_mode(node, text)))


def _in_its_mode(node: Node, text: str) -> str:
    """In quirks mode, an id or a class is found in any case."""
    is_quirky = node.global_.associated_document.is_in_quirks_mode
    return re.sub("[A-Z]", lambda letter: letter[0].lower(), text) if is_quirky else text


def _matching(elements: Iterable[Element], selectors: str) -> Iterator[Element]:
    parsed = _parse(selectors)
    return (each for each in elements if any(_matches(each, parts) for parts in parsed))


def _parse(selectors: str) -> list[_Complex]:
    text, position = selectors.strip(), 0
    parsed: list[_Complex] = [[(" ", [])]]
    while match := _SIMPLE.match(text, position):
        position, combinator = match.end(), match["combinator"]
        if combinator is None:
            parsed[-1][-1][1].append(match)
        elif combinator.strip() == ",":
            parsed.append([(" ", [])])
        else:
            parsed[-1].append((combinator.strip() or " ", []))
    if position < len(text) or not all(compound for parts in parsed for _, compound in parts):
        raise Unsupported(f"The model knows only simple selectors, not {selectors!r}.")
    return parsed


def _matches(element: Element, parts: _Complex) -> bool:
    *before, (combinator, compound) = parts
    if not all(_matches_simple(element, simple) for simple in compound):
        return False
    ancestors = list(element.inclusive_ancestor_elements())[1 : 2 if combinator == ">" else None]
    return not before or any(_matches(ancestor, before) for ancestor in ancestors)


def _matches_simple(element: Element, simple: re.Match[str]) -> bool:
    attributes = element.attributes
    if simple["tag"]:
        return element.local_name == _as_on(element, simple["tag"])
    if simple["place"]:
        siblings = element.parent.element_children if element.parent else [element]
        wanted = len(siblings) if simple["place"] == "last-child" else int(simple["n"] or 1)
        return siblings.index(element) + 1 == wanted
    if simple["id"]:
        return _in_its_mode(element, attributes.get("id", "")) == _in_its_mode(
            element, simple["id"]
        )
    if simple["class"]:
        return _classes(element, simple["class"]) <= _classes(element, attributes.get("class", ""))
    if simple["value"]:
        return attributes.get(_as_on(element, simple["name"])) == simple["value"].strip("\"'")
    return not simple["name"] or _as_on(element, simple["name"]) in attributes


def _as_on(element: Element, name: str) -> str:
    """Only the names of HTML's elements and their attributes are found in any case."""
    return name.lower() if element.namespace == "html" else name
