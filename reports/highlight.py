"""Programs as HTML, one element for each line."""

from collections.abc import Iterable

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, is_token_subtype

from reports.text import visible

LONGEST = 20_000
"""A longer source is shown without colour."""

_CLASSES = (
    (Token.Comment, "c"),
    (Token.Literal.String, "s"),
    (Token.Literal.Number, "n"),
    (Token.Keyword, "k"),
    (Token.Operator.Word, "k"),
    (Token.Name.Tag, "k"),
    (Token.Name.Builtin, "f"),
    (Token.Name.Function, "f"),
    (Token.Name.Attribute, "f"),
    (Token.Generic.Inserted, "in"),
    (Token.Generic.Deleted, "out"),
)


def highlight(source: str, language: str = "javascript") -> Markup:
    """The language is a Pygments name; `text` gives numbered lines without colour."""
    source = visible(source.replace("\r\n", "\n")).rstrip("\n")
    plain = language == "text" or len(source) > LONGEST
    lines = [""]
    for style, text in [("", source)] if plain else _styled(source, language):
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append("")
            safe = str(escape(piece))
            lines[-1] += f'<span class="{style}">{safe}</span>' if style and piece else safe
    return Markup("".join(f'<span class="line">{line}\n</span>' for line in lines))


def _styled(source: str, language: str) -> Iterable[tuple[str, str]]:
    # With the newline, a comment on the last line is lexed as one.
    tokens = list(get_lexer_by_name(language).get_tokens_unprocessed(source + "\n"))
    for index, (start, kind, text) in enumerate(tokens):
        style = next((style for parent, style in _CLASSES if is_token_subtype(kind, parent)), "")
        called = (
            is_token_subtype(kind, Token.Name)
            and index + 1 < len(tokens)
            and tokens[index + 1][2][:1] == "("
        )
        yield "f" if called else style, text[: max(0, len(source) - start)]
