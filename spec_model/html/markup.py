"""Markup as a list of parts in tree order. turbohtml does HTML's tokenizing and tree construction.

Without document.write, no script can change the tree that the markup gives. So it is read whole,
and parser.py then builds it part by part.
"""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple

import turbohtml

from spec_model.errors import Unsupported

_Position = tuple[int, int]
_CONTROLS = frozenset("button fieldset input output select textarea".split())


class Part(NamedTuple):
    kind: Literal["element", "text", "comment", "instruction", "doctype", "attributes"]
    """`attributes` are those of a late <html> or <body> tag, which go to `parent`."""
    parent: int
    """The place of another part in the list, or -1."""
    data: str
    """For an element, its name. For a processing instruction, its target, a space and its data."""
    attributes: tuple[tuple[str, str], ...] = ()
    namespace: str = "html"
    starts_at: _Position | None = None
    content_line: int | None = None
    """For an element with an end tag: the line on which its start tag ends."""
    attribute_lines: tuple[tuple[str, range], ...] = ()
    """The lines that each attribute stands on."""
    follows_an_open_form: bool = False


@lru_cache(maxsize=32)
def read_page(markup: str) -> Sequence[Part]:
    document = _parse(markup)
    parts = _with_stray_controls(_with_late_attributes(_parts(document), markup))
    _refuse_moving_past_a_script(document, markup)
    return parts


def _parse(markup: str) -> turbohtml.Document:
    return turbohtml.parse(
        markup, source_locations=True, scripting=True, allow_declarative_shadow_roots=False
    )


@lru_cache(maxsize=32)
def read_body(markup: str) -> Sequence[Part]:
    """The markup before a bare script, as a page without that script."""
    page = f"<!doctype html><body>{markup}<script></script>"
    parts = read_page(page)
    scripts = [part for part in parts if _is_a_script(part)]
    if len(scripts) > 1:
        raise Unsupported("The markup of a body takes no <script>: give a whole page instead.")
    if scripts != [parts[-1]] or parts[parts[-1].parent].data != "body":
        raise Unsupported("The markup does not end where a script can follow: close its last tag.")
    return parts[:-1]


@lru_cache(maxsize=32)
def has_quirks(markup: str) -> bool:
    """The doctype decides. The parser shows its decision only by letting a table into a <p>."""
    start = re.match(
        r"(\s|<!--.*?-->|<\?[^>]*>)*+<!doctype[^>]*>", markup, re.DOTALL | re.IGNORECASE
    )
    return not start or "<p><table>" in turbohtml.parse(f"{start[0]}<p><table>").html


def read_fragment(markup: str, context: str) -> Sequence[Part]:
    parse = partial(turbohtml.parse_fragment, markup, source_locations=True, scripting=True)
    try:
        return _parts(parse(context))
    except ValueError:  # An element that HTML does not know has no rules of its own.
        return _parts(parse("span"))


def _parts(root: turbohtml.Node) -> list[Part]:
    parts: list[Part] = []
    stack = [(-1, child) for child in reversed(root.children)]
    while stack:
        parent, node = stack.pop()
        if isinstance(node, turbohtml.DocumentFragment):  # A template's contents.
            stack += ((parent, child) for child in reversed(node.children))
            continue
        stack += ((len(parts), child) for child in reversed(node.children))
        parts.append(_part(node, parent))
    return parts


def _part(node: turbohtml.Node, parent: int) -> Part:
    if isinstance(node, turbohtml.Text):
        return Part("text", parent, node.data)
    if isinstance(node, turbohtml.Comment):
        return Part("comment", parent, node.data)
    if isinstance(node, turbohtml.Doctype):
        return Part("doctype", parent, node.name)
    if isinstance(node, turbohtml.ProcessingInstruction):
        return Part("instruction", parent, f"{node.target} {node.data}")
    assert isinstance(node, turbohtml.Element)
    attributes = tuple((name, node.attr(name) or "") for name in node.attrs)
    part = Part("element", parent, node.tag, attributes, node.namespace.name.lower())
    if not (location := node.source_location):
        return part
    tag = location.start_tag
    line = tag.end_line if location.end_tag else None
    lines = tuple((k, range(at.start_line, at.end_line + 1)) for k, at in location.attrs.items())
    return part._replace(
        starts_at=(tag.start_line, tag.start_col), content_line=line, attribute_lines=lines
    )


def _with_late_attributes(parts: list[Part], markup: str) -> list[Part]:
    """A tag such as <body onload>, after the body has begun, counts only from where it stands."""
    owners = {
        part.data: place
        for place, part in enumerate(parts)
        if part.kind == "element" and part.data in ("html", "body") and part.attributes
    }
    late = [
        (owners[tag], (token.line, token.col), token)
        for token in (turbohtml.tokenize(markup) if owners else ())
        if token.type is turbohtml.TokenType.START_TAG and (tag := token.tag or "") in owners
    ]
    given: dict[int, set[str]] = {}
    for owner, position, token in late:
        names = {name for name, _ in token.attrs or ()} - given.setdefault(owner, set())
        given[owner] |= names
        element = parts[owner]
        if position == element.starts_at:
            continue
        theirs = tuple(each for each in element.attributes if each[0] in names)
        parts[owner] = element._replace(
            attributes=tuple(each for each in element.attributes if each not in theirs)
        )
        later = (
            i for i, part in enumerate(parts) if i > owner and (part.starts_at or ()) > position
        )
        place = next(later, len(parts))
        parts[place:] = [
            Part("attributes", owner, "", theirs),
            *(part._replace(parent=part.parent + (part.parent >= place)) for part in parts[place:]),
        ]
        owners = {name: at + (at >= place) for name, at in owners.items()}
    return parts


def _with_stray_controls(parts: list[Part]) -> list[Part]:
    """A form that another tag has closed, as in <table><form><tr>, still takes later controls."""
    is_left_open = False
    for place, part in enumerate(parts):
        if part.kind == "element":
            is_left_open |= part.data == "form" and part.content_line is None
            if is_left_open and part.data in _CONTROLS:
                parts[place] = part._replace(follows_an_open_form=True)
    return parts


def _refuse_moving_past_a_script(document: turbohtml.Document, markup: str) -> None:
    """Later markup can change what stands before a script, by straying into a table or by closing
    a <b> too early. The script would see another tree. So each is compared with the markup's start.
    """
    roots = _roots(document)
    ends = [
        script.source_location.end_tag
        for script in document.find_all("script")
        if script.source_location and script.parent not in roots
    ]
    if not ends:
        return
    # The parser's offsets count each line break as one.
    markup, whole = re.sub(r"\r\n?", "\n", markup), _without_late_attributes(document)
    for end in filter(None, ends):
        so_far = _without_late_attributes(_parse(markup[: end.end_offset]))
        if not whole.startswith(re.sub(r"(?<=</script>)(</[^<>]+>)+\Z", "", so_far)):
            line = end.end_line
            raise Unsupported(
                f"The model lacks how a parser moves nodes past a script: line {line}."
            )


def _roots(document: turbohtml.Document) -> list[turbohtml.Element]:
    """No markup moves a script that is a child of one of these."""
    return [root for name in ("html", "head", "body") if (root := document.find(name))]


def _without_late_attributes(document: turbohtml.Document) -> str:
    for root in _roots(document):
        root.attrs.clear()
    return document.html


def _is_a_script(part: Part) -> bool:
    return part.kind == "element" and part.data == "script"
