"""The two pages: the harness, which stays, and the one that holds a program, in a frame of it."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from spec_model.program import Program

STAND_IN = "/* The program's text goes here. */"
"""Holds the place of a script that markup cannot carry, until just before it runs."""

_CHANGED_BY_THE_PARSER = re.compile(r"</script|<!--|[\r\0\ud800-\udfff]", re.IGNORECASE)


@cache
def source(name: str) -> str:
    """One of the files in the `page` folder."""
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def harness_page() -> str:
    scripts = (f"<script>{source(name)}</script>" for name in ("work.js", "mouse.js", "harness.js"))
    return source("harness.html") + "".join(scripts)


@cache
def _first_script() -> str:
    """The formatter knows errors by their prototype, so it belongs to the program's realm."""
    folder = files("spec_model") / "ecma262/engine/js"
    shared = {"makeFormatter": "format.js", "makeConsole": "console-methods.js"}
    makers = (
        f"frameElement.run.{name} =\n{(folder / file).read_text(encoding='utf-8')}\n"
        for name, file in shared.items()
    )
    return "".join(makers) + source("watch.js")


def fits_in_markup(script: str) -> bool:
    return not _CHANGED_BY_THE_PARSER.search(script)


def program_page(program: Program, preload_urls: Sequence[str]) -> str:
    """The head's scripts remove themselves, and nothing follows the program, not even a newline."""
    head = f"<script>{_first_script()}</script>"
    head += "".join(f'<script src="{url}"></script>' for url in preload_urls)
    head += "<script>frameElement.run.prepare()</script>"
    script = program.script if fits_in_markup(program.script) else STAND_IN
    return f"<!doctype html><head>{head}</head><body>{program.html}<script>{script}</script>"
