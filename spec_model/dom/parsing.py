"""Builds the body from a program's `html`, which must need none of a browser's repairs."""

from html.parser import HTMLParser

from spec_model.errors import Unsupported

from .nodes import Comment, Document, Element, Text, create_element, refuse_active_attribute

_VOID = frozenset("area br col hr img input meta wbr".split())
# Elements that a parser moves, adds to or reads in another mode.
_SPECIAL = frozenset("body caption head html select table td textarea th title tr xmp".split())
_PHRASING = frozenset("a b br button code em i img input label small span strong u".split())
_NOT_NESTED = frozenset("a button dd dt form h1 h2 h3 h4 h5 h6 li option p".split())


def parse_body(document: Document, markup: str) -> list[str]:
    """Fill the body. Returns the ids in it."""
    body = document.skeleton[2]
    parser = _Parser(body)
    parser.feed(markup.replace("\r\n", "\n"))
    if "<" in parser.rawdata or markup.rfind("<!--") > markup.rfind("-->"):
        raise _needs_repair("a tag or a comment is not finished")
    parser.close()
    if parser.current is not body:
        raise _needs_repair(f"<{parser.current.local_name}> is not closed")
    return ids(document)


def ids(document: Document) -> list[str]:
    return [id_ for each in document.descendant_elements() if (id_ := each.attributes.get("id"))]


class _Parser(HTMLParser):
    def __init__(self, body: Element) -> None:
        super().__init__()
        self.body = self.current = body

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        around = [element.local_name for element in self.current.inclusive_ancestor_elements()]
        if tag in _SPECIAL:
            raise Unsupported(f"The model lacks <{tag}> in a page's markup.")
        if ("p" in around and tag not in _PHRASING) or (tag in _NOT_NESTED and tag == around[0]):
            raise _needs_repair(f"<{tag}> closes the element that it is in")
        element = create_element(self.body.global_, tag)
        for name, value in attrs:
            refuse_active_attribute(name)
            element.attributes.setdefault(name, value or "")
        self.current.attach(element)
        if tag not in _VOID:
            self.current = element

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        if self.current is self.body or tag != self.current.local_name:
            raise _needs_repair(f"</{tag}> does not match the element that is open")
        assert isinstance(self.current.parent, Element)
        self.current = self.current.parent

    def handle_data(self, data: str) -> None:
        if self.current.children and isinstance(last := self.current.children[-1], Text):
            last.data += data
        else:
            self.current.attach(Text(self.body.global_, data))

    def handle_comment(self, data: str) -> None:
        self.current.attach(Comment(self.body.global_, data))


def _needs_repair(cause: str) -> Unsupported:
    return Unsupported(f"The model does not repair markup as a browser does: {cause}.")
