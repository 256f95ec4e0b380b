"""The departures. Only their headers are read until their overrides are needed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path

import tomli

from conformance.departures.reading import overrides_in
from spec_model.overrides import Override, contradict, link

BROWSERS = ("chromium", "firefox", "webkit")

_HERE = Path(__file__).parent
_HOSTS = {"html": ("html",), "node": ("node",), "ecma262": ("html", "node")}
_HEADER = re.compile(r'(?:"""|/\* )(.*?)\n(\w+ = .*?)(?:"""|\*/)', re.DOTALL)


@dataclass(frozen=True)
class Evidence:
    """What shows a departure in a freshly started browser."""

    browser: str
    scenario: str
    """The name of a shipped one."""
    log: tuple[str, ...]
    times: int
    """How many of 100 runs printed that log."""


@dataclass(frozen=True)
class Sign:
    """A program whose log tells a departure that fits many logs from other faults."""

    script: str
    log: tuple[str, ...]
    """If empty, any that only the departure permits."""


@dataclass(frozen=True, eq=False)
class Departure:
    name: str
    text: str
    rule: str
    """A key of `spec_model.RULES`."""
    hosts: tuple[str, ...]
    files: tuple[Path, ...]
    """Its own source, and then what that includes."""
    cites: tuple[str | None, str | None] = (None, None)
    """The `url` and the `step`, where they are not those of the first override."""
    seen: tuple[Evidence, ...] = ()
    features: frozenset[str] = frozenset()
    """What a program must use to show it."""
    broad: bool = False
    """It explains many logs, so a narrower departure is named first."""
    signs: tuple[Sign, ...] = ()
    """If it has any, it is named only for a target that shows one of them."""
    guises: tuple[Path, ...] = ()
    """Changes that may come with it, one at a time, and that are no fault of their own."""
    scripted: bool = False
    """Only something that runs the JavaScript can have it, and no bare loop."""
    breach: str = ""
    """Words of the reason, if in a bare loop it is a broken contract and gives no log."""

    @cached_property
    def in_each_guise(self) -> tuple["Departure", ...]:
        return self, *(replace(self, files=(*self.files, each), guises=()) for each in self.guises)

    @property
    def overrides(self) -> tuple[Override, ...]:
        return _overrides(self.files)

    @property
    def url(self) -> str:
        """The algorithm that it contradicts."""
        return self.cites[0] or link(self.overrides[0])

    @property
    def step(self) -> str:
        return self.overrides[0].step if self.cites[1] is None else self.cites[1]

    @property
    def browsers(self) -> tuple[str, ...]:
        return tuple(sorted({evidence.browser for evidence in self.seen}))

    @property
    def everywhere(self) -> bool:
        return self.browsers == BROWSERS


def combined_overrides(departures: Iterable[Departure]) -> tuple[Override, ...] | None:
    """The overrides of all of them, or None if two contradict each other."""
    ordered = sorted(departures, key=lambda departure: departure.name)
    overrides = tuple(dict.fromkeys(each for departure in ordered for each in departure.overrides))
    return None if any(contradict(*pair) for pair in combinations(overrides, 2)) else overrides


@cache
def _overrides(files: tuple[Path, ...]) -> tuple[Override, ...]:
    return tuple(override for file in files for override in overrides_in(file))


def _load(path: Path) -> Departure:
    header = _HEADER.match(path.read_text(encoding="utf-8"))
    assert header, f"{path} has no header"
    table = tomli.loads(header[2])
    return Departure(
        name=path.stem,
        text=" ".join(header[1].split()),
        hosts=_HOSTS[path.parent.name],
        files=(path, *(_HERE / f"{name}.py" for name in table.pop("includes", ()))),
        guises=tuple(_HERE / f"{name}.py" for name in table.pop("guises", ())),
        signs=tuple(
            Sign(each["script"], tuple(each.get("log", ()))) for each in table.pop("signs", ())
        ),
        cites=(table.pop("url", None), table.pop("step", None)),
        seen=tuple(
            Evidence(browser, scenario, tuple(keys.pop("log")), **keys)
            for scenario, browsers in table.pop("seen", {}).items()
            for browser, keys in browsers.items()
        ),
        features=frozenset(table.pop("features", ["node"] if path.parent.name == "node" else [])),
        **table,
    )


_FILES = (path for folder in _HOSTS for path in (_HERE / folder).glob("*.[pj][ys]"))
CATALOGUE: dict[str, Departure] = dict(sorted((path.stem, _load(path)) for path in _FILES))

IN_A_HARNESS = Departure("harness", "", "", ("html",), (_HERE / "shared/in-a-harness.py",))
"""No fault, but how the model differs when a bare loop's harness runs it."""

RETIRED: dict[str, str] = {}
"""Why each former departure left the catalogue. A user's stored files may still name it."""
