"""What `orders` says in place of a list that would not fit on a screen."""

from collections.abc import Iterator

from conformance.cli.text import in_full
from spec_model.answers import Guarantees

_MOST_ROWS = 12


def text(found: Guarantees) -> list[str]:
    lines = []
    if found.always:
        lines += ["Guaranteed:", *_at_most(list(_chains(found.always)))]
    elif found.complete:
        lines.append("No line is guaranteed to come before another.")
    if found.races:
        lines += ["Racing, each pair in either order:", *_at_most(list(_groups(found.races)))]
    if lines and not found.complete:
        lines.append("Nothing is said here of any other pair: `loopspec before FILE A B` tells.")
    return lines


def _at_most(rows: list[str]) -> list[str]:
    more = [f"and {len(rows) - _MOST_ROWS} more"] if len(rows) > _MOST_ROWS else []
    return [f"  {row}" for row in [*rows[:_MOST_ROWS], *more]]


def _chains(pairs: list[tuple[str, str]]) -> Iterator[str]:
    """Lines with the same neighbours stand together, as in `start < {a, b} < end`."""
    alike: dict[tuple[frozenset[str], ...], list[str]] = {}
    for line in dict.fromkeys(line for pair in pairs for line in pair):
        earlier = frozenset(a for a, b in pairs if b == line)
        alike.setdefault((earlier, frozenset(b for a, b in pairs if a == line)), []).append(line)
    name = {line: _set_of(group) for group in alike.values() for line in group}
    links = list(dict.fromkeys((name[a], name[b]) for a, b in pairs))
    while links:
        chain = list(links.pop(0))
        while link := next((each for each in links if each[0] == chain[-1]), None):
            links.remove(link)
            chain.append(link[1])
        yield " < ".join(chain)


def _groups(pairs: list[tuple[str, str]]) -> Iterator[str]:
    """Sets in which every two lines race, until each line that races is in one."""
    racing = {frozenset(pair) for pair in pairs}
    lines = list(dict.fromkeys(line for pair in pairs for line in pair))
    shown: set[str] = set()
    for line in lines:
        if line not in shown:
            group = [line]
            for other in sorted(lines, key=shown.__contains__):
                if all(frozenset((other, each)) in racing for each in group):
                    group.append(other)
            shown.update(group)
            yield _set_of(group)


def _set_of(lines: list[str]) -> str:
    entries = ", ".join(in_full([line]) for line in lines)
    return f"{{{entries}}}" if len(lines) > 1 else entries
