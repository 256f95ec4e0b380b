"""Reads imports and exports, which QuickJS has found valid. tree-sitter fails on some.

Names and specifiers stay JavaScript text, so that the engine reads their escapes.
"""

import re
from dataclasses import dataclass, field

from spec_model.ecma262.lowering import syntax
from spec_model.ecma262.lowering.splices import Splices
from spec_model.ecma262.script import HIDDEN
from spec_model.errors import BadProgram, Unsupported
from spec_model.limits import Budget

DEFAULT = HIDDEN + "d"
"""The variable of a default export that has no name."""
NOTHING = "null"

_KEYWORD = re.compile(rb"(?<![\w$])(?:import|export)(?![\w$])")
_TOKEN = re.compile(
    rb"""((?:\s|//.*|/\*(?s:.*?)\*/)*+)"""
    rb"""("(?:[^"\\]|\\(?s:.))*+"|'(?:[^'\\]|\\(?s:.))*+'|(?:\\u\{\w+\}|[\w$\\\x80-\xff])++|.|\Z)"""
)
_SURROGATE_PAIR = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..", re.IGNORECASE)
"""Or an escaped backslash, after which no escape starts."""
_LONE_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)


@dataclass
class Declarations:
    requests: list[str] = field(default_factory=list)
    imports: list[tuple[int, str, str]] = field(default_factory=list)
    """The request, the imported name and the variable."""
    local_exports: list[tuple[str, str]] = field(default_factory=list)
    """The exported name and the variable."""
    other_exports: list[tuple[int, str, str]] = field(default_factory=list)
    """The request, the imported name and the exported name."""


def quoted(name: str) -> str:
    return name.replace("\\\n", "") if name[0] in "\"'" else f'"{name}"'


def take_declarations(text: bytes, budget: Budget) -> tuple[bytes, Declarations]:
    """Leaves only `export` before a declaration, and `export default` before an expression."""
    found, position = Declarations(), 0
    while True:
        root, splices = syntax.masked_tree(text, "module"), Splices(text)
        if b"<!--" in text and syntax.find(root, "(html_comment)"):
            raise Unsupported("The model does not have <!-- as three operators in a module")
        while match := _KEYWORD.search(text, position):
            keyword, token = match[0].decode(), root.descendant_for_byte_range(*match.span())
            position = match.end()
            # Near an error or a line break, tree-sitter may take the keyword for a name.
            if token and token.type in (keyword, "identifier", "statement_identifier"):
                reader = _Reader(text, position, found)
                if replacement := reader.read(keyword):
                    splices.replace(match.start(), reader.end, "")
                    splices.close(reader.end, replacement)
                    position = reader.end
                    if root.has_error:  # It may have misread all that follows.
                        position = len(splices.result()) - len(text[reader.end :])
                        break
        else:
            return splices.result(), found
        text = splices.result()
        budget.check_time()


class _Reader:
    def __init__(self, text: bytes, start: int, found: Declarations) -> None:
        self.text = text
        self.end = start
        self.found = found

    def _next(self) -> re.Match[bytes]:
        match = _TOKEN.match(self.text, self.end)
        assert match
        return match

    def peek(self) -> str:
        return self._next()[2].decode()

    def take(self) -> str:
        token, self.end = self.peek(), self._next().end()
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def read(self, keyword: str) -> str:
        """What takes the place of the text that has been read. Empty if it stays."""
        if keyword == "import":
            return "" if self.peek() in "(." else self._import()
        return self._default() if self.accept("default") else self._export()

    def _import(self) -> str:
        names: list[tuple[str, str]] = []
        while self.peek()[0] not in "\"'":
            if self.accept("*"):
                self.accept("as")
                names.append((NOTHING, self.take()))
            elif self.peek() == "{":
                names += [(quoted(name), alias) for name, alias in self._list("as")]
            else:
                names.append(('"default"', self.take()))
            self.take()  # A comma, or `from`.
        request = self._request()
        self.found.imports += [(request, *each) for each in names]
        return ";"

    def _export(self) -> str:
        if self.accept("*"):
            name = quoted(self.take()) if self.accept("as") else NOTHING
            self.accept("from")
            self.found.other_exports.append((self._request(), NOTHING, name))
        elif self.peek() != "{":
            return self._on_one_line("export ")
        else:
            names = self._list("as")
            if self.accept("from"):
                request = self._request()
                self.found.other_exports += [(request, quoted(a), quoted(b)) for a, b in names]
            else:
                self.found.local_exports += [(quoted(alias), name) for name, alias in names]
        return ";"

    def _default(self) -> str:
        """A function or a class here is a declaration, even with no name."""
        start = self.end
        head = ["async"] * self.accept("async")
        if self.peek() not in ("function", "class") or (head and b"\n" in self._next()[1]):
            self.end = start
            return self._on_one_line("export default ")
        head += [self.take(), *["*"] * self.accept("*")]
        name = DEFAULT if self.peek() in ("(", "{", "extends") else self.take()
        self.found.local_exports.append(('"default"', name))
        return f";{' '.join(head)} {name} "

    def _on_one_line(self, keywords: str) -> str:
        """Puts them right before what they export."""
        self.end = self._next().start(2)
        return keywords

    def _list(self, separator: str) -> list[tuple[str, str]]:
        """The pairs in braces. A name alone is both halves of its pair."""
        pairs = []
        self.accept("{")
        while not self.accept("}"):
            name = self.take()
            if separator == "as" and _LONE_SURROGATE.search(_SURROGATE_PAIR.sub("", name)):
                raise BadProgram("SyntaxError: the name of an export is not well-formed Unicode")
            pairs.append((name, self.take() if self.accept(separator) else name))
            self.accept(",")
        return pairs

    def _request(self) -> int:
        specifier = quoted(self.take())
        pairs = self._list(":") if self.accept("with") else []
        attributes = ",".join(
            f"{{Key:{quoted(key)},Value:{quoted(value)}}}" for key, value in pairs
        )
        self.found.requests.append(f"{{Specifier:{specifier},Attributes:[{attributes}]}}")
        return len(self.found.requests) - 1
