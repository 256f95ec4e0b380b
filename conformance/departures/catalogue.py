"""Reads the departures."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import tomli

from spec_model.overrides import ROOT, Override, edited

BROWSERS = ("chromium", "firefox", "webkit")


@dataclass(frozen=True)
class Evidence:
    """What shows a departure in a freshly started browser."""

    browser: str
    scenario: str
    """The name of a shipped one."""
    log: tuple[str, ...]
    times: int
    """How many of the `runs` printed that log."""
    runs: int


@dataclass(frozen=True)
class Departure:
    name: str
    text: str
    url: str
    """The algorithm that it contradicts."""
    step: str
    rule: str
    """A key of `spec_model.RULES`."""
    overrides: tuple[Override, ...]
    seen: tuple[Evidence, ...] = ()
    features: frozenset[str] = frozenset()
    """What a program must use to show it."""
    broad: bool = False
    """It explains many logs, so a narrower departure is named first."""

    @property
    def browsers(self) -> tuple[str, ...]:
        return tuple(sighting.browser for sighting in self.seen)

    @property
    def everywhere(self) -> bool:
        return set(self.browsers) == set(BROWSERS)


def combined_overrides(departures: Iterable[Departure]) -> tuple[Override, ...] | None:
    """The edits of all of them, or None if two change the same text in different ways."""
    ordered = sorted(departures, key=lambda departure: departure.name)
    overrides = tuple(dict.fromkeys(edit for departure in ordered for edit in departure.overrides))
    try:
        for file in {edit.file for edit in overrides}:
            edited(ROOT / file, overrides)
    except ValueError:
        return None
    return overrides


def _load(path: Path) -> Departure:
    table = tomli.loads(path.read_text(encoding="utf-8"))
    return Departure(
        name=path.stem,
        overrides=tuple(Override(**edit) for edit in table.pop("edit")),
        seen=tuple(
            Evidence(browser, log=tuple(keys.pop("log")), **keys)
            for browser, keys in table.pop("seen", {}).items()
        ),
        features=frozenset(table.pop("features", ())),
        **table,
    )


CATALOGUE: dict[str, Departure] = {
    path.stem: _load(path) for path in sorted(Path(__file__).parent.glob("*.toml"))
}

RETIRED: dict[str, str] = {}
"""Why each former departure left the catalogue. A user's stored files may still name it."""
