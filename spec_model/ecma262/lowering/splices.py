"""Changes to a text, given by offset and applied all at once."""

from itertools import takewhile

from tree_sitter import Node

from spec_model.ecma262.lowering.syntax import CONTINUATION, ancestors

_STATEMENTS = ("_statement", "_declaration", "field_definition")


class Splices:
    """Nodes must be changed outermost first: at one offset, what is opened first is closed last.

    Nothing that is added holds a line break, and what is replaced keeps its own.
    """

    def __init__(self, text: bytes) -> None:
        self.text = text
        self._splices: list[tuple[int, int, int, int, bytes]] = []
        self._ended: set[int] = set()

    def of(self, node: Node) -> str:
        """The node's source. The tree was made from a masked copy, so its own text may differ."""
        return self.text[node.start_byte : node.end_byte].decode()

    def insert(self, offset: int, code: str) -> None:
        self._splices.append((offset, 1, len(self._splices), offset, code.encode()))

    def replace(self, start: int, end: int, code: str) -> None:
        breaks = b"\n" * self.text.count(b"\n", start, end)
        self._splices.append((start, 2, len(self._splices), end, code.encode() + breaks))

    def replace_node(self, node: Node, code: str) -> None:
        self.replace(node.start_byte, node.end_byte, code)

    def close(self, offset: int, code: str) -> None:
        self._splices.append((offset, 0, -len(self._splices), offset, code.encode()))

    def close_expression(self, node: Node, code: str) -> None:
        """Close after an expression. If a line break alone ended its statement, the next line could
        now be read as a call or an index, so the semicolon is written out."""
        end = node.end_byte
        if end not in self._ended and CONTINUATION.match(self.text, end):
            self._ended.add(end)
            ending_here = takewhile(lambda outer: outer.end_byte == end, ancestors(node))
            if any(outer.type.endswith(_STATEMENTS) for outer in ending_here):
                code += ";"
        self.close(end, code)

    def wrap(self, node: Node, before: str, after: str) -> None:
        """`before` must start with a name, so that it cannot continue the line above."""
        self.insert(node.start_byte, " " + before)
        self.close_expression(node, after)

    def result(self) -> bytes:
        pieces: list[bytes] = []
        position = 0
        for start, _, _, end, code in sorted(self._splices):
            pieces += (self.text[position:start], code)
            position = max(position, end)
        pieces.append(self.text[position:])
        return b"".join(pieces)
