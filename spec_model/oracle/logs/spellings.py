"""How consoles spell a printed value: Node's, Chromium's and Firefox's, JSON, and `String()`.

A console shows an object only so deep and so long, and what it leaves out matches anything. Where
not every spelling is known, as for a DOM node, any other line is an unsure match.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from spec_model.oracle.logs.patterns import (
    ANY_LINES,
    ANY_TEXT,
    NOTHING,
    Pattern,
    Places,
    either,
    literal,
    merged,
    optional,
    regex,
    sequence,
    unsure,
)
from spec_model.oracle.logs.placeholders import STACK_LINES, text_pattern
from spec_model.printed import Printed, Tree

_COMMA = regex(r"\s*,\s*")
_AND_MORE = regex(r"\s*,?\s*(?:…|\.\.\.)(?: \d+ more(?: items?)?)?")
_FEWEST_SHOWN = 3
"""A console that cuts a list short shows at least this many of its items, or none."""
_BLOCK = either(ANY_TEXT, sequence(ANY_TEXT, regex(r"\n"), ANY_LINES, regex(r"[}\]>)]")))
"""A line, or several that end with a bracket."""
_HARD_TO_SPELL = re.compile(r"""["'`\\\x00-\x1f\x7f-\xa0\ud800-\udfff]|.{50}""")
_ATOMS = ("number", "boolean", "null", "undefined", "bigint", "symbol", "unknown")


def entry_pattern(entry: Printed, typed: bool) -> Pattern:
    if entry.stream == "remark":
        return unsure(ANY_TEXT)
    speller, parts = _Speller(typed), entry.document["parts"]
    style, indent = entry.document["style"], entry.document["indent"]
    if indent:  # Node indents each line of a group, and a copy from a browser does not.
        speller = _Speller(typed=True)
    whole = sequence(*map(speller.part, parts))
    if style == "table":
        cells = (sequence(ANY_LINES, speller.text(leaf)) for leaf in _leaves(parts[0]))
        table = sequence(regex("┌"), *cells, ANY_LINES, regex("┘"))
        whole = either(whole, table, unsure(sequence(regex(r"┌|\(index\)"), ANY_LINES)))
    elif style == "trace":
        first = re.sub(r"^Trace:? ?", "", parts[0]["text"])
        bare = sequence(speller.text(first), *map(speller.part, parts[1:]))
        whole = sequence(
            either(whole, sequence(regex(r"(?:console\.trace(?:\(\))? ?)?"), bare)), STACK_LINES
        )
    elif style in ("assertion", "duration"):
        whole = sequence(whole, regex(r"(?:: console\.assert|:| - timer ended)?"))
    shown = literal(" ".join((entry.text or "").split()) if typed else entry.text or "")
    return either(shown, sequence(regex(" *"), whole) if indent else whole)


def _leaves(tree: Tree) -> Iterator[str]:
    if tree["type"] in (*_ATOMS, "string"):
        yield tree["text"]
    for child in [*tree.get("items", ()), *(value for _, value in tree.get("properties", ()))]:
        yield from _leaves(child)


class _Speller:
    def __init__(self, typed: bool) -> None:
        self.typed = typed

    def text(self, text: str) -> Pattern:
        return text_pattern(text, self.typed)

    def part(self, tree: Tree) -> Pattern:
        kind = tree["type"]
        if kind == "text":
            return self.text(tree["text"])
        if kind == "unsure":
            return either(self.text(tree["text"]), unsure(ANY_TEXT))
        if kind == "quotable":
            return either(self.text(tree["text"]), self.string(tree["text"]))
        if kind in _ATOMS:
            return either(self.shown(tree), self.as_string(tree))
        spellings = [self.shown(tree, nested=False), self.as_string(tree), self.as_json(tree)]
        if tree.get("custom") or kind in ("other", "function"):
            spellings.append(unsure(_BLOCK))
        return either(*spellings, unsure(sequence(regex(r"Proxy\b"), _BLOCK)))

    # In a console.

    def string(self, text: str) -> Pattern:
        escaped = either(self.text(text), self.text(json.dumps(text, ensure_ascii=False)[1:-1]))
        quoted = either(*(sequence(literal(mark), escaped, literal(mark)) for mark in "'\"`"))
        if not _HARD_TO_SPELL.search(text):
            return quoted
        # Consoles escape it, break it over lines or cut it short, each in its own way.
        return either(quoted, unsure(sequence(regex("['\"`]"), ANY_LINES, regex("['\"`…]"))))

    def shown(self, tree: Tree, nested: bool = True) -> Pattern:
        kind = tree["type"]
        if kind == "symbol":  # Firefox quotes its description.
            return either(self.text(tree["text"]), self.text(f'Symbol("{tree["text"][7:-1]}")'))
        if kind in _ATOMS:
            return self.text(tree["text"])
        if kind == "string":
            return self.string(tree["text"])
        spell: Callable[[Tree], Pattern] = getattr(self, kind)
        pattern = sequence(regex(r"(?:<ref \*\d+> )?"), spell(tree))
        if not nested:
            return pattern
        name = "|".join(re.escape(each) for each in (tree.get("name"), "Object") if each)
        size = rf"(?:\({len(tree.get('items', ())) // (2 if kind == 'map' else 1)}\))?"
        folded = (
            rf"\[(?:{name})[^\]\n]*\]|(?:(?:{name})?{size} ?(?:\{{…\}}|\[…\]))|(?:{name}){size}"
        )
        patterns = [pattern, regex(folded)] if tree.get("name") or kind == "object" else [pattern]
        is_vague = tree.get("custom") or kind in ("other", "function", "error")
        return either(*patterns, *[unsure(_BLOCK)] * bool(is_vague))

    def listed(self, items: Sequence[Pattern], brackets: str, is_cut: bool = False) -> Pattern:
        """The items between brackets. `is_cut` asks for a list that is cut short."""

        def match_items(text: str, places: Places) -> Places:
            cut: Places = {}
            for count, item in enumerate(items):
                if count >= _FEWEST_SHOWN:
                    cut = merged(cut, _AND_MORE(text, places))
                places = item(text, _COMMA(text, places) if count else places)
                if not places:
                    break
            return cut if is_cut else merged(cut, places)

        opening, closing = map(re.escape, brackets)
        return sequence(regex(rf"{opening}\s*"), match_items, regex(rf"\s*,?\s*{closing}"))

    def properties(self, pairs: Sequence[tuple[str, Tree]]) -> list[Pattern]:
        def key(name: str) -> Pattern:
            return either(self.text(name), self.string(name))

        return [sequence(key(name), regex(r"\s*:\s*"), self.shown(tree)) for name, tree in pairs]

    def array(self, tree: Tree) -> Pattern:
        items = tree["items"]
        prefix = regex(rf"(?:{re.escape(tree['name'])} ?)?(?:\({len(items)}\) ?)?")
        if any(item["type"] == "hole" for item in items):
            return unsure(sequence(prefix, regex(r"\["), _BLOCK))
        shown = [*map(self.shown, items)]
        own = self.properties(tree["properties"])
        lists = [self.listed(shown + own, "[]"), *[self.listed(shown, "[]")] * bool(own)]
        return sequence(prefix, either(*lists))

    def object(self, tree: Tree) -> Pattern:
        name, pairs = re.escape(tree["name"]), tree["properties"]
        prefix = regex(rf"(?:(?:{name or 'Object'}|Object|\[Object: null prototype\]) ?)?")
        shown = self.properties(pairs)
        lists = [self.listed(shown, "{}")]
        # Chromium puts functions last, and a console that cuts a list short picks what to show.
        places = sorted(range(len(pairs)), key=lambda place: pairs[place][1]["type"] == "function")
        if places != sorted(places):
            lists.append(self.listed([shown[place] for place in places], "{}"))
        if len(pairs) > _FEWEST_SHOWN + 1:
            some = self.listed([either(*shown)] * min(len(pairs), 11), "{}", is_cut=True)
            lists.append(lambda text, starts: some(text, starts) if "…" in text else {})
        if tree["name"] != "Object":  # Browsers show private fields too.
            lists.append(unsure(sequence(regex(r"\{"), ANY_TEXT, regex(r"#\w"), ANY_TEXT)))
        return sequence(prefix, either(*lists))

    def map(self, tree: Tree) -> Pattern:
        def key(tree: Tree) -> Pattern:
            shown = self.shown(tree)
            return either(shown, self.text(tree["text"])) if tree["type"] == "string" else shown

        items, arrow = tree["items"], regex(r"\s*(?:=>|→|:)\s*")
        pairs = [
            sequence(key(items[i]), arrow, self.shown(items[i + 1]))
            for i in range(0, len(items), 2)
        ]
        prefix = regex(rf"{re.escape(tree['name'])} ?(?:\({len(pairs)}\))? ?")
        return sequence(prefix, either(self.listed(pairs, "{}"), _no_entries(pairs), _size(pairs)))

    def set(self, tree: Tree) -> Pattern:
        items = [*map(self.shown, tree["items"])]
        prefix = regex(rf"{re.escape(tree['name'])} ?(?:\({len(items)}\))? ?")
        lists = self.listed(items, "{}"), self.listed(items, "[]"), _no_entries(items), _size(items)
        return sequence(prefix, either(*lists))

    def promise(self, tree: Tree) -> Pattern:
        state = tree["state"]
        words = "fulfilled|resolved" if state == "fulfilled" else state
        # Outside an engine, a harness cannot see the state.
        forms = [regex("<unknown>"), regex(rf'(?:<state>: )?"(?:{words})"')]
        if state == "pending":
            forms.append(regex("<pending>"))
        else:
            labels = rf'<(?:{words})>:? ?|<state>: "{state}", <(?:value|reason)>: '
            label = regex(f"(?:{labels})?" if state == "fulfilled" else labels)
            forms.append(sequence(label, self.shown(tree["items"][0])))
        name = re.escape(tree["name"])
        return sequence(
            regex(rf"(?:{name}|Promise)(?: \[Promise\])? ?"), self.listed([either(*forms)], "{}")
        )

    def error(self, tree: Tree) -> Pattern:
        names = [self.text(name) for name in (tree["name"], tree["class"]) if name]
        name = sequence(either(*names), regex(r"(?: \[\w+\])?"))
        message = sequence(regex(": "), self.text(tree["text"])) if tree["text"] else NOTHING
        anything = sequence(regex(r"\{"), ANY_LINES, regex(r"\}"))
        if own := self.properties(tree["properties"]):
            anything = either(self.listed(own, "{}"), unsure(anything))
        fields = optional(sequence(literal(" "), anything))
        bracketed = sequence(regex(r"\["), name, message, regex(r"\]"))
        return sequence(either(sequence(name, message, STACK_LINES), bracketed), fields)

    def date(self, tree: Tree) -> Pattern:
        local = r"(?:Date )?\w{3} \w{3} \d\d \d+ \d\d:\d\d:\d\d GMT[+-]\d{4}(?: \([^)\n]*\))?"
        return either(self.text(tree["text"]), regex(local))

    def function(self, tree: Tree) -> Pattern:
        source = sequence(regex(r"(?:async )?(?:ƒ|function\b|class\b)"), _BLOCK)
        return either(self.text(tree["text"]), source)

    def other(self, tree: Tree) -> Pattern:
        named = sequence(regex(rf"{re.escape(tree.get('name', ''))}\b"), _BLOCK)
        is_judged = tree.get("name") in (None, "", "Object", "Array")
        return either(self.text(tree.get("text") or "\0"), *[named] * (not is_judged))

    def circular(self, tree: Tree) -> Pattern:
        return either(regex(r"\[Circular[^\]]*\]|[\w()]* ?[{\[]…[}\]]"), unsure(ANY_TEXT))

    # Outside a console.

    def as_string(self, tree: Tree, nested: bool = False) -> Pattern:
        kind = tree["type"]
        if kind == "array":
            items = [
                sequence(literal("," * bool(i)), self.as_string(item, True))
                for i, item in enumerate(tree["items"])
            ]
            return sequence(*items)
        if nested and kind in ("null", "undefined", "hole", "circular"):
            return NOTHING
        if kind in (*_ATOMS, "string"):
            text = tree["text"].removesuffix("n") if kind == "bigint" else tree["text"]
            return self.text("0" if (kind, text) == ("number", "-0") else text)
        if kind in ("error", "date", "function"):
            return self.shown(tree, nested=False)
        tags = {"object": "Object", "map": "Map", "set": "Set", "promise": "Promise"}
        return regex(rf"\[object {tags.get(kind, '[A-Za-z]+')}\]")

    def as_json(self, tree: Tree) -> Pattern:
        kind, text = tree["type"], tree.get("text", "")
        if kind == "array":
            return self.listed([*map(self.as_json, tree["items"])], "[]")
        if kind == "object":
            pairs = [
                sequence(self.string(key), regex(r"\s*:\s*"), self.as_json(value))
                for key, value in tree["properties"]
                if value["type"] not in ("undefined", "function", "symbol")
            ]
            return self.listed(pairs, "{}")
        if kind in ("string", "date"):
            return self.string(text)
        if kind in ("map", "set", "promise", "error"):
            return either(
                regex(r"\{\}"), *[unsure(sequence(regex(r'\{"'), ANY_TEXT))] * (kind == "error")
            )
        if kind in ("undefined", "function", "symbol", "hole") or text in (
            "NaN",
            "Infinity",
            "-Infinity",
        ):
            return regex("null")
        return self.as_string(tree) if kind in _ATOMS else unsure(ANY_TEXT)


def _no_entries(entries: Sequence[Pattern]) -> Pattern:
    return either() if entries else NOTHING


def _size(entries: Sequence[Pattern]) -> Pattern:
    return regex(rf"\{{size: {len(entries)}\}}")
