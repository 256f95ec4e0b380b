"""What the harness adds to a browser: its own page, and a start for each page and worker in it."""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from conformance.targets.command import with_set_up
from spec_model.ecma262.lowering import syntax
from spec_model.program import Program

STAND_IN = "/* The program's text goes here. */"
"""Holds the place of a script that markup cannot carry, until just before it runs."""

MARK = "loopspec harness"
"""Tells the harness's messages, and the name that carries its code, from a program's."""

_RUN_THE_NAME = (
    f'if(typeof globalThis.name!="string")throw "{MARK}: name";'
    f'if(globalThis.name.startsWith("/*{MARK}*/"))(0,eval)(globalThis.name);'
)
WORKER_START = {
    "classic": _RUN_THE_NAME,
    "module": f'import "data:text/javascript,{quote(_RUN_THE_NAME)}";',
}
"""See page/workers.js. A module's imports run before its statements, so there it is an import."""

_CHANGED_BY_THE_PARSER = re.compile(r"</script|<!--|[\r\0\ud800-\udfff]", re.IGNORECASE)
_ATTRIBUTES = r"""(?=[\s/>])(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+>"""
_UP_TO_THE_HEAD = re.compile(
    rf"""\ufeff?(?: \s | <!--(?:-?>|.*?--!?>) | <(?!!--)[!?][^>]*+> | <html{_ATTRIBUTES}
                  | </(?!(?:head|body|html|br)[\s/>])[^>]*+> )*+
        (?: <head{_ATTRIBUTES} )?""",
    re.ASCII | re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
"""The tokens that the parser takes before it has a head. A script after them changes no node."""


@cache
def source(name: str) -> str:
    """One of the files in the `page` folder."""
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _declared(**names: str) -> str:
    """Each of these files is one expression, with its semicolon."""
    return "".join(f"const {name} =\n{text}\n" for name, text in names.items())


def harness_page() -> str:
    """The formatter knows errors by their prototype, so it belongs to the program's realm."""
    engine = files("spec_model") / "ecma262/engine/js"
    urls = _declared(Urls=source("urls.js"))
    shared = _declared(
        makeFormatter=(engine / "format.js").read_text(encoding="utf-8"),
        makeConsole=(engine / "console-methods.js").read_text(encoding="utf-8"),
        builtIns=source("built-ins.js"),
        watchWorkers=source("workers.js"),
        watch=source("watch.js"),
    )
    in_worker = shared + urls + _declared(join=source("in-worker.js"))
    sources = {
        "page": f"{{ {shared} watch(frameElement.run) }}",
        # A worker's script has declared its variables by then, and `with` looks past them.
        "worker": "function start(settings) {"
        f"with (globalThis) {{ {in_worker} watch(join(settings, `${{start}}`)) }} }}",
    }
    scripts = [urls + _declared(SOURCES=json.dumps(sources).replace("<", r"\u003c"))]
    scripts += map(source, ("work.js", "mouse.js", "harness.js"))
    return source("harness.html") + "".join(f"<script>{each}</script>" for each in scripts)


def needs_stand_in(program: Program) -> bool:
    return not program.page and bool(_CHANGED_BY_THE_PARSER.search(program.script))


def program_page(program: Program, preload_urls: Sequence[str]) -> str:
    """The harness's scripts remove themselves, and add no line and no text, not even at the end."""
    ours = "<script>(0, eval)(frameElement.run.pageSource)</script>"
    ours += "".join(f'<script src="{url}"></script>' for url in preload_urls)
    ours += "<script>frameElement.run.prepare()</script>"
    markup = program.script
    if not program.page:
        script = STAND_IN if needs_stand_in(program) else program.script
        markup = f"<!doctype html><body>{program.html}<script>{script}</script>"
    before = _UP_TO_THE_HEAD.match(markup)
    assert before, "every part of it is optional"
    return before[0] + ours + markup[before.end() :]


def worker_script(text: str) -> str:
    """A request does not say whether it is for a module, but only a module can have imports."""
    statements = syntax.tree(syntax.clean(text)).children
    imports = any(
        each.type == "import_statement" or each.child_by_field_name("source") for each in statements
    )
    return with_set_up(
        WORKER_START["module" if imports else "classic"], text.removeprefix("\ufeff")
    )
