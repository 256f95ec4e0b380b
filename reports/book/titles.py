"""Titles for links into the standards, such as “HTML: HostEnqueuePromiseJob”.

An anchor is nearly always its title, in lower case and with hyphens. The transcription and the
programs use the same names, so their text gives the spelling back.
"""

import re
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files
from urllib.parse import unquote

import tomli

from reports.text import web_address

_TABLES = tomli.loads((files("reports.book") / "titles.toml").read_text(encoding="utf-8"))

_RUN_TOGETHER = 12
"""An unknown word of this many letters is taken for several."""


class Titles:
    def __init__(self, text: str, algorithms: Mapping[str, str]) -> None:
        """`text` is where words are looked up, and `algorithms` has names by link."""
        text = re.sub(r"https?://\S+", "", text)
        used = [word for word, _ in Counter(re.findall("[A-Za-z]+", text)).most_common()][::-1]
        humped = [word for word in used if re.search("[a-z][A-Z]", word)]
        self._algorithms = algorithms
        self._usual = {word.lower(): word for word in used}
        self._classes = {word.lower(): word for word in humped if word[0].isupper()}
        self._members = {word.lower(): word for word in humped if word[0].islower()}
        self._parts = {part.lower() for part in re.findall("[A-Za-z][a-z]{2,}", " ".join(used))}

    def __call__(self, url: str) -> str:
        """The standard and the place in it. A link to anything else is shown as its address."""
        if not web_address(url):
            return url
        address = url.partition("://")[2]
        for start, standard in _TABLES["standards"].items():
            if address.startswith(start) and (place := self._place(url)):
                return f"{standard}: {place}"
        return address

    def phrase(self, words: str) -> str:
        """Words in lower case, with the names among them as they are spelled."""
        return re.sub("[a-z]+", lambda word: self._word(word[0]), words).replace("-", " ")

    def _place(self, url: str) -> str:
        path, _, anchor = unquote(url).partition("#")
        if file := re.search(r"/blob/[^/]+/(.+)", path):
            return file[1]
        anchor = anchor or path.rpartition("/")[2].removesuffix(".html")
        if anchor in _TABLES["places"]:
            return str(_TABLES["places"][anchor])
        # The anchor of an algorithm may start with the names of what it belongs to.
        name = self._algorithms.get(url, "")
        if anchor.endswith(f"-{name.replace(' ', '-')}") and not anchor.startswith("dom-"):
            return self.phrase(name)
        anchor = re.sub(r"^(sec|concept|dfn|abstract-opdef)-", "", anchor).lower()
        if "/ecma262/" in path:
            return self._in_ecmascript(anchor)
        match anchor.split("-"):
            case ["dom", name]:
                return self._word(name)
            case ["dom", owner, member]:
                return f"{self._class(owner)}.{self._member(member)}"
            case ["attr", element, *words]:
                return f"the {'-'.join(words)} attribute of <{element}>"
            case ["event", name] if "nodejs.org/" in path:
                return f"the {self._member(name)} event"
        return self.phrase(anchor.replace(":", ", "))

    def _in_ecmascript(self, anchor: str) -> str:
        if re.search(r"\.|-prototype-", anchor):
            owner, *members = re.split("[.-]", anchor)
            owner = re.sub("[a-z]+", lambda word: self._class(word[0]), owner)
            return ".".join([owner, *map(self._member, members)])
        anchor = re.sub("-?(runtime|static)-semantics-?", "-", anchor).strip("-")
        # An algorithm's name is one word, though some anchors part it.
        return self._classes.get(anchor.replace("-", "")) or self.phrase(anchor)

    def _word(self, word: str) -> str:
        if word in _TABLES["initials"]:
            return word.upper()
        if word not in self._usual and len(word) >= _RUN_TOGETHER:
            return self._joined(word) or word
        usual = self._usual.get(word, word)
        return usual if re.search("[a-z][A-Z]", usual) else word

    def _member(self, word: str) -> str:
        return self._members.get(word) or word

    def _class(self, word: str) -> str:
        return self._classes.get(word) or self._joined(word) or word.title()

    def _joined(self, word: str) -> str:
        """The word as the fewest known ones, each with a capital; or nothing."""
        splits: dict[int, list[str]] = {0: []}
        for end in range(1, len(word) + 1):
            ways = [[*splits[at], word[at:end]] for at in splits if word[at:end] in self._parts]
            if ways:
                splits[end] = min(ways, key=len)
        return "".join(part.title() for part in splits.get(len(word), []))
