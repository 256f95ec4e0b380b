"""From a script's source to code that a realm can run, with every line where it was."""

import re

from tree_sitter import Node

from spec_model.ecma262 import analysis, syntax, thread
from spec_model.ecma262.module_syntax import without_module_syntax
from spec_model.ecma262.rewrite import Rewrite
from spec_model.ecma262.rewrite_async import AsyncRewrite
from spec_model.ecma262.script import HIDDEN, RUNTIME, Goal, Script
from spec_model.errors import Unsupported
from spec_model.limits import Budget

__all__ = ["Script", "lower"]

_WORD = re.compile(r"[\w$]+")
_INTRINSIC = r"\b(?:Array|Boolean|Error|Map|Number|Object|Reflect|RegExp|Set|String|parse\w+)"
_UNFORGEABLE = frozenset({"document", "location", "top", "window"})

_MODULES: list[tuple[str, frozenset[str], re.Pattern[bytes]]] = [
    (module, frozenset(words.split()), re.compile(pattern.encode()))
    for module, words, pattern in [
        (
            "approximations",
            "Math sort toSorted",
            r"[sS]ort|sin|cos|tan|exp|Math.log|pow|cbrt|hypot",
        ),
        (
            "dynamic-code",
            "Function constructor",
            r"Function|constructor(?!\s*\([^)]{0,200}\)\s*\{)",
        ),
        ("indirect-eval", "eval", ""),
        ("promise-keyed", "allKeyed allSettledKeyed", ""),
        ("random", "Math", r"random|Math\s*\["),
        ("regexp", "RegExp match matchAll search", r"RegExp|(?:match\w*|search)\s*\((?!/)"),
        ("unfixed-text", "toLocaleString toLocaleLowerCase toLocaleUpperCase", ""),
        ("unfixed-text", "localeCompare captureStackTrace", ""),
        # It takes the built-ins that it needs as it loads, which must be before they are patched.
        ("format", "console", rf"rototype|__proto__|{_INTRINSIC}(?:\.\w+)?\s*=[^=>]"),
    ]
]
"""A module is loaded for a script that has one of the words and matches the pattern."""


def lower(source: str, budget: Budget, *, goal: Goal = "script", native: bool = False) -> Script:
    """With `native`, async code is left for the engine to run on its own job queue."""
    if len(source) > budget.limits.source_size:
        raise budget.exceeded("source_size", "The script has too many characters")
    if HIDDEN in source:
        raise Unsupported("The model cannot evaluate the source text of a function")
    return thread.run(lambda: _lower(source, budget, goal, native), budget)


def _lower(source: str, budget: Budget, goal: Goal, native: bool) -> Script:
    text, root = syntax.parse(syntax.clean(source), goal, budget)
    if goal == "module" and not root.has_error:
        text, root = syntax.parse(without_module_syntax(text, root), goal, budget)
    syntax.validate(text, root, goal)

    words = frozenset(_WORD.findall(text.decode()))
    if goal == "script" and not words.isdisjoint(_UNFORGEABLE):
        _refuse_redeclaring_the_window(root)
    reflective = analysis.is_reflective(text, root)
    is_async = "async" in words or (goal == "module" and "await" in words)
    kind = AsyncRewrite if is_async and not native else Rewrite
    rewrite = kind(text, root, goal, words, reflective)
    for module, triggers, pattern in _MODULES:
        if not words.isdisjoint(triggers) and pattern.search(text):
            rewrite.need(module)
    if reflective:
        rewrite.need("reflection")
        rewrite.need("indirect-eval")
    rewrite.run()
    budget.check_time()
    return Script(
        code=_finish(rewrite, native and is_async),
        words=words,
        variables=frozenset(rewrite.variables),
        reflective=reflective,
        modules=tuple(dict.fromkeys(rewrite.modules)),
        waits_only=analysis.waits_only(text, root, words, reflective),
    )


def _refuse_redeclaring_the_window(root: Node) -> None:
    """A browser then runs nothing at all, while an emulator or a worker runs the script."""
    declared = "(program (lexical_declaration (variable_declarator name: (identifier) @node)))"
    for node in syntax.find(root, declared):
        if (name := (node.text or b"").decode()) in _UNFORGEABLE:
            raise Unsupported(f"In a browser, a global let or const named {name} is a SyntaxError")


def _finish(rewrite: Rewrite, native_async: bool) -> str:
    """Add the prologue, and the function that a module's code is the body of."""
    # A declaration leaves the completion value alone, which eval returns. See `token` in realm.js.
    begin = f"{{let {HIDDEN}={{}},{{}}=({RUNTIME}.begin({HIDDEN}),%s0)}}"
    start = rewrite.start_of_body(rewrite.root)[0]
    prologue = "".join(step + "," for step in rewrite.prologue)
    if rewrite.goal == "script":
        rewrite.splices.close(start, ";" + begin % prologue)
        return rewrite.splices.result().decode()
    rewrite.need("module-goals")
    rewrite.splices.close(start, f";{prologue}0;")
    body = rewrite.splices.result().decode()
    if rewrite.goal == "commonjs":
        return f"{begin % ''}{RUNTIME}.commonjs(function(){{{body}\n}})"
    awaits = native_async or (isinstance(rewrite, AsyncRewrite) and rewrite.has_top_level_await)
    head = "async function" if native_async else "function*" if awaits else "function"
    return f'{begin % ""}{RUNTIME}.module({head}(){{"use strict";{body}\n}},{int(awaits)})'
