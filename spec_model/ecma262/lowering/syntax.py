"""Parsing. QuickJS says whether the source is valid, and tree-sitter says where its parts are."""

import re
import threading
from collections.abc import Iterator
from functools import cache

import _quickjs
import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from spec_model.ecma262.script import Goal
from spec_model.errors import BadProgram, NeedsModule, Unsupported
from spec_model.limits import Budget

_LANGUAGE = Language(tree_sitter_javascript.language())

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_declaration",
        "function_expression",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    }
)

REFERENCES = (
    "identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
)

LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")

CONTINUATION = re.compile(rb"\s*+[(\[`+\-/]")
"""A token that can start a statement, but would go on with the expression before it if it could."""

_ODD_SPACE = re.compile(
    b"|".join(
        chr(code).encode()
        for code in (0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F)
    )
    + "|\u3000|\ufeff".encode()
)
_BLANK = bytes(code if code == ord("\n") else ord(" ") for code in range(256))
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")
_AWAIT = re.compile(
    rb"(?<![\w$#\\\x80-\xff])(for(?:\s|//.{0,200}\n|/\*(?s:.){0,200}?\*/){1,50}+)?"
    rb"await(?![\w$\\\x80-\xff])"
)
_LIKE_IN = re.compile(rb"i(?<![\w$\\]i)(?=n(?:stanceof)?[\d_$\x80-\xff])")
_BEFORE_BREAK = re.compile(
    rb"(return|break|continue|yield|async|static|[gs]et|\+\+|--)(?=([^\S\n]*+\n\s*+)(.))"
)
_MAY_BE_BEFORE_BREAK = re.compile(rb"\n(?<=[^;{},)]\n)")
"""Far quicker to look for, and mostly not there."""
_LOOP_VARIABLE = re.compile(
    rb"for\s*+(?:await\s*+)?\(\s*+((var|let|const)\s++([\w$\x80-\xff]++)\s++(in|of))\b"
)
_BRACE_BEFORE_BRACKET = re.compile(rb"\}[^\S\n]*+\n" + CONTINUATION.pattern)
_IMPORT_PHASE = re.compile(
    rb"import(?:\s*\.\s*(defer|source)\b|\s+(defer)\s*\*|\s+(source)\s+[\w$]+\s+from\b)"
)

_local = threading.local()


@cache
def _query(patterns: str, names: tuple[str, ...]) -> Query:
    source = f"[{patterns}] @node" if patterns else ""
    if names:
        quoted = " ".join(f'"{name}"' for name in names)
        source += f"([(identifier)(shorthand_property_identifier)] @node (#any-of? @node {quoted}))"
    return Query(_LANGUAGE, source)


def find(root: Node, patterns: str, names: tuple[str, ...] = ()) -> list[Node]:
    """The nodes that match, and the variables with these names: each before those inside it."""
    nodes = QueryCursor(_query(patterns, names)).captures(root).get("node", [])
    return sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte, -node.descendant_count))


def field(node: Node, name: str) -> Node:
    """A child that the grammar always gives this kind of node."""
    child = node.child_by_field_name(name)
    assert child is not None
    return child


def text_of(node: Node) -> str:
    """A node's source, in which `await` reads as `void`."""
    return (node.text or b"").decode()


def bare(node: Node) -> Node:
    while node.type in ("parenthesized_expression", "expression_statement"):
        node = node.named_children[0]
    return node


def start_of_body(block: Node) -> tuple[int, bool]:
    """The offset after a body's directives, and whether they make it strict."""
    offset, strict = (0 if block.type == "program" else block.start_byte + 1), False
    for index in range(block.named_child_count):
        statement = block.named_child(index)
        if not statement or statement.type != "expression_statement":
            break
        expression = statement.children[0]
        if expression.type != "string":
            break
        offset = statement.end_byte
        strict |= text_of(expression)[1:-1] == "use strict"
    return offset, strict


def ancestors(node: Node) -> Iterator[Node]:
    while (parent := node.parent) is not None:
        yield (node := parent)


def is_async(function: Node) -> bool:
    return any(child.type == "async" for child in function.children)


def clean(source: str) -> bytes:
    """The same program, as the parsers and the binding can take it."""
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if source.startswith("#!"):
        source = "//" + source[2:]
    if source.isascii() and "\0" not in source:
        return source.encode()
    return _UNSENDABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", source).encode()


def tree(text: bytes) -> Node:
    if not hasattr(_local, "parser"):
        _local.parser = Parser(_LANGUAGE)
    root: Node = _local.parser.parse(text).root_node
    return root


def holds_whole_statements(source: str, row: int) -> bool:
    """Whether no statement on that line, counted from 0, goes on beyond it."""
    text = clean(source)
    lines = text.split(b"\n")
    if not 0 <= row < len(lines):
        return True
    first, last = len(lines[row]) - len(lines[row].lstrip()), len(lines[row].rstrip())
    node = masked_tree(text, "script").descendant_for_point_range((row, first), (row, last))
    while node and not node.type.endswith(("statement", "declaration", "block", "program")):
        node = node.parent
    parts = node.named_children if node and node.type.endswith(("block", "program")) else [node]
    rows = ((part.start_point.row, part.end_point.row) for part in parts if part)
    return all(start == end for start, end in rows if start <= row <= end)


def masked_tree(text: bytes, goal: Goal) -> Node:
    """tree-sitter takes `await (x)` and `await [x]` for uses of a variable. So it is shown `void`,
    which has the same precedence, at the same offsets."""
    text = _LIKE_IN.sub(b"_", text)
    if b"await" not in text:
        return tree(text)

    def as_operator(match: re.Match[bytes]) -> bytes:
        return match[1] + b"     " if match[1] else b"void "

    root = tree(_AWAIT.sub(as_operator, text))
    if not root.has_error or goal == "module":
        return root

    # Outside async functions, `await` may really be a variable.
    def by_place(match: re.Match[bytes]) -> bytes:
        node = unmasked.descendant_for_byte_range(match.end() - 5, match.end())
        bodies = (each for each in ancestors(node or unmasked) if each.type in FUNCTIONS)
        function = next(bodies, None)
        inside = (
            function and is_async(function) and match.end() > field(function, "body").start_byte
        )
        return as_operator(match) if inside else match[0][:-5] + b"_wait"

    unmasked = tree(text)
    second = tree(_AWAIT.sub(by_place, text))
    return root if second.has_error else second


def with_plain_spaces(text: bytes, goal: Goal) -> bytes:
    """No-break spaces and their like, between tokens, as ordinary ones."""
    if text.isascii() or not _ODD_SPACE.search(text):
        return text

    def plain(match: re.Match[bytes]) -> bytes:
        return b"\n" if match[0] in ("\u2028".encode(), "\u2029".encode()) else b" "

    def between_tokens(match: re.Match[bytes]) -> bytes:
        node = root.descendant_for_byte_range(*match.span())
        literal = node and node.type in ("string_fragment", "escape_sequence", "regex_pattern")
        return match[0] if literal else plain(match)

    root = masked_tree(_ODD_SPACE.sub(lambda match: b" " * len(match[0]), text), goal)
    return _ODD_SPACE.sub(between_tokens, text)


def _repairs(text: bytes, root: Node) -> list[tuple[int, int, bytes]]:
    """Replacements that leave the meaning alone, where tree-sitter takes a line break for the end
    of a statement and it is not, or the other way round."""
    repairs = []
    for match in _BEFORE_BREAK.finditer(text) if _MAY_BE_BEFORE_BREAK.search(text) else ():
        (start, end), following = match.span(1), match[3]
        token = root.descendant_for_byte_range(start, end)
        if token is None or token.byte_range != (start, end):
            continue
        if _ends_statement(token, following):
            repairs.append((end, end, b";"))
        elif _is_modifier(token, following):
            repairs.append((start, match.end(2), _breaks(match[2]) + match[1] + b" "))
    for match in _LOOP_VARIABLE.finditer(text):
        token = root.descendant_for_byte_range(match.start(), match.start() + 3)
        if b"\n" in match[1] and token and token.type == "for":
            repairs.append((*match.span(1), _breaks(match[1]) + b" ".join(match.groups()[1:])))
    if _BRACE_BEFORE_BRACKET.search(text):
        for arrow in find(root, "(arrow_function body: (statement_block))"):
            following_arrow = CONTINUATION.match(text, end := arrow.end_byte)
            if following_arrow and b"\n" in following_arrow[0]:
                repairs.append((end, end, b";"))
    return sorted(repairs)


def _breaks(text: bytes) -> bytes:
    return b"\n" * text.count(b"\n")


def _ends_statement(token: Node, following: bytes) -> bool:
    parent = token.parent
    if parent is None:
        return False
    if token.type in ("++", "--"):
        return parent.end_byte == token.end_byte and following in b"([`"
    if token.type == "async":
        return parent.type in FUNCTIONS and following != b"("
    keywords = "return", "break", "continue", "yield"
    return token.type in keywords and following in b"([`+-/" and _is_keyword(token)


def _is_modifier(token: Node, following: bytes) -> bool:
    """A `static`, `get` or `set` that was taken for a field."""
    if token.type != "property_identifier" or following in b";}=(":
        return False
    parent = token.parent
    if parent is None or parent.type != "field_definition":
        return False
    if token.text == b"static":
        return parent.start_byte == token.start_byte
    return token.text in (b"get", b"set") and following != b"*"


def _is_keyword(token: Node) -> bool:
    function = next((node for node in ancestors(token) if node.type in FUNCTIONS), None)
    generator = function and any(child.type == "*" for child in function.children)
    return token.type != "yield" or bool(generator)


def checked_tree(text: bytes, goal: Goal, budget: Budget) -> Node:
    """One that is not nested too deeply for the rest of the lowering."""
    root, limit = masked_tree(text, goal), budget.limits.nesting
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > limit:
            raise budget.exceeded("nesting", "The script is nested too deeply")
        if depth + node.descendant_count > limit:
            pending += ((child, depth + 1) for child in node.children)
    return root


def _without_comments(text: bytes, root: Node) -> bytes:
    """The text with spaces in their place."""
    if b"//" not in text and b"/*" not in text and b"--" not in text:
        return text
    code = bytearray(text)
    for comment in find(root, "(comment)(html_comment)"):
        start, end = comment.byte_range
        code[start:end] = text[start:end].translate(_BLANK)
    return bytes(code)


def _repaired(text: bytes, root: Node) -> bytes:
    pieces: list[bytes] = []
    position = 0
    for start, end, replacement in _repairs(text, root):
        pieces += text[position:start], replacement
        position = end
    return b"".join([*pieces, text[position:]])


def parse(text: bytes, goal: Goal, budget: Budget) -> tuple[bytes, Node]:
    """The text as tree-sitter reads it rightly, with no comments or odd spaces, and its tree."""
    text = with_plain_spaces(text, goal)
    root = checked_tree(text, goal, budget)
    original = text, root
    for step in (_without_comments, _repaired):
        while (changed := step(text, root)) != text:
            budget.check_time()
            text, root = changed, masked_tree(changed, goal)
    # Around an error, what looked like a comment may not be one.
    return original if root.has_error else (text, root)


def parse_rewritten(text: bytes, goal: Goal) -> Node:
    """The tree of a text that `parse` gave, and that has been rewritten since."""
    root = masked_tree(text, goal)
    if root.has_error:
        raise Unsupported("The model cannot follow the open values through this script's syntax")
    return root


def _new_context() -> _quickjs.Context:
    context = _quickjs.Context()
    context.set_max_stack_size(12 << 20)
    return context


def _compile_error(text: bytes, goal: Goal, balanced: bool) -> BadProgram | None:
    """What QuickJS finds wrong. Nothing runs: the text is a function that is never called."""
    head = "(async function(){" if goal == "console" else "(function(){"
    if goal == "module":
        # The engine has no way to load a module, so it stops at this one's first import.
        context, code = _new_context(), f'import"";\n{text.decode()}'
    elif balanced:
        if not hasattr(_local, "context"):
            _local.context = _new_context()
        context, code = _local.context, f"{head}\n{text.decode()}\n}}),0"
    elif goal == "script":
        # A stray brace would close the function, and be blamed on a later line.
        context, code = _new_context(), f"throw 0;\n{text.decode()}"
    else:
        context, code = _new_context(), f"throw 0;{head}\n{text.decode()}\n}})"
    try:
        (context.module if goal == "module" else context.eval)(code)
    except _quickjs.JSException as error:
        message = str(error).partition("\n")[0]
        if message in ("0", "ReferenceError: could not load module ''"):
            return None
        if not message.startswith("SyntaxError"):
            raise Unsupported(f"The engine cannot compile this script ({message})") from None
        place = re.search(r":(\d+):(\d+)", str(error).partition("\n")[2])
        if not place:
            return BadProgram(message)
        last_line = text.rstrip().count(b"\n") + 1
        return BadProgram(message, min(int(place[1]) - 1, last_line), int(place[2]))
    return None


def check_lowered(code: str) -> None:
    """Raise if the rewrite made valid code into something that the engine cannot compile."""
    if error := _compile_error(code.encode(), "script", balanced=True):
        raise Unsupported(f"The model cannot rewrite this code ({error.cause})")


def located(cause: str, node: Node, text: bytes) -> BadProgram:
    before = text[: node.start_byte].decode()
    return BadProgram(cause, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1)


def validate(text: bytes, root: Node, goal: Goal) -> None:
    """Raise unless both parsers accept the text. For a module, only QuickJS is asked."""
    error = _compile_error(text, goal, balanced=not root.has_error)
    if error:
        _refuse_proposals(text, root)
    if error and goal != "module":
        _explain_module_syntax(text, root)
    if error and _engine_may_be_wrong(text, root, error):
        raise Unsupported(f"The engine cannot compile line {error.line} ({error.cause})")
    if error:
        raise error
    if goal != "module":
        require_a_tree(text, root)


def _refuse_proposals(text: bytes, root: Node) -> None:
    for match in _IMPORT_PHASE.finditer(text):
        token = root.descendant_for_byte_range(match.start(), match.start() + len("import"))
        if token and token.type == "import":
            name = f"import {match[match.lastindex or 0].decode()}"
            raise Unsupported(f"The script uses {name}, a proposal that the model does not have")


def require_a_tree(text: bytes, root: Node) -> None:
    """Raise if tree-sitter could not read a text that is valid."""
    if root.has_error:
        if re.search(rb"\bawait\s+using\b", text):
            raise Unsupported("The script uses await using, which the model does not have")
        node = root
        while broken := [child for child in node.children if child.has_error]:
            node = broken[0]
        line = located("", node, text).line
        raise Unsupported(f"The model cannot parse the syntax on line {line}, though it is valid")


def _engine_may_be_wrong(text: bytes, root: Node, error: BadProgram) -> bool:
    """QuickJS refuses `async => 1` and `continue` to the outer of two labels, which are valid."""
    if root.has_error:
        return False
    if "label not found" in error.cause:
        return bool(find(root, "(labeled_statement body: (labeled_statement))"))
    return bool(re.search(rb"\basync\s*=>", text))


def _explain_module_syntax(text: bytes, root: Node) -> None:
    for node in root.children:
        if node.type in ("import_statement", "export_statement"):
            cause = f"SyntaxError: {node.type[:6]} works only in a module"
            error = located(f"{cause}, and this is a classic script", node, text)
            raise NeedsModule(*error.args)


def has_top_level_await(text: bytes, root: Node) -> bool:
    """Whether `await` stands outside any function, and not as the name of a variable."""
    for match in _AWAIT.finditer(text):
        found = root.descendant_for_byte_range(match.start(), match.start() + 3)
        if found and found.type in ("void", "for"):
            outer = {each.type for each in ancestors(found)}
            if outer.isdisjoint(FUNCTIONS) and not _declares_await(text, root):
                return True
    return False


def _declares_await(text: bytes, root: Node) -> bool:
    """Whether it is valid as a plain script only."""
    if _compile_error(text, "script", balanced=not root.has_error):
        return False
    return bool(_compile_error(text, "console", balanced=not root.has_error))


def bound_names(pattern: Node) -> Iterator[Node]:
    if pattern.type in REFERENCES:
        yield pattern
    elif pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        yield from bound_names(field(pattern, "left"))
    elif pattern.type == "pair_pattern":
        yield from bound_names(field(pattern, "value"))
    else:
        for child in pattern.named_children:
            yield from bound_names(child)
