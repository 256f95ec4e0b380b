"""From a script's source to code that a realm can run, with every line where it was."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from tree_sitter import Node

from spec_model.ecma262.engine import thread
from spec_model.ecma262.engine.global_names import NOT_IN_BROWSERS
from spec_model.ecma262.lowering import analysis, syntax
from spec_model.ecma262.lowering.rewrite import Rewrite
from spec_model.ecma262.lowering.rewrite_async import AsyncRewrite, TopLevelAwaitRewrite
from spec_model.ecma262.script import HIDDEN, RUNTIME, Goal, Mode, Script
from spec_model.errors import NeedsModule, Unsupported, Untrackable
from spec_model.limits import Budget

if TYPE_CHECKING:
    from spec_model.ecma262.lowering.modules import Module

_WORD = re.compile(r"[\w$]+")
_ONLY_WORDS = bytes(code if _WORD.match(chr(code)) else ord(" ") for code in range(256))
_ASSIGNS_A_BUILT_IN = "|".join(
    rf"{name}(?<!\w{name})" + r"\w+" * (name == "parse") + r"(?:\.\w+)?\s*=[^=>]"
    for name in "Array Boolean Error Map Number Object Reflect RegExp Set String parse".split()
)
"""With a letter first in each branch, a search can skip ahead."""
_UNFORGEABLE = frozenset({"document", "location", "top", "window"})


_MODULES: list[tuple[str, frozenset[str], bytes]] = [
    (module, frozenset(words.split()), pattern.encode())
    for module, words, pattern in [
        ("approximations", "Math", r"sin|cos|tan|exp|Math.log|pow|cbrt|hypot"),
        ("sorting", "sort toSorted", ""),
        (
            "dynamic-code",
            "Function constructor",
            r"Function|constructor(?!\s*\([^)]{0,200}\)\s*\{)",
        ),
        ("indirect-eval", "eval", ""),
        ("array-from-async", "fromAsync", ""),
        ("promise-keyed", "allKeyed allSettledKeyed", ""),
        ("random", "Math", r"random|Math\s*\["),
        ("regexp", "RegExp match matchAll search", r"RegExp|(?:match\w*|search)\s*\((?!/)"),
        ("open-text", "toLocaleString toLocaleLowerCase toLocaleUpperCase", ""),
        ("open-text", "localeCompare captureStackTrace", ""),
        ("proxies", "Proxy", ""),
        ("whole-console", "console", r"console(?!\.log\b)"),
        # It takes the built-ins that it needs as it loads, which must be before they are patched.
        ("printed", "console alert", f"rototype|__proto__|{_ASSIGNS_A_BUILT_IN}"),
    ]
]
"""A module is loaded for a script that has one of the words and matches the pattern."""
FOR_REFLECTION = ("reflection", "indirect-eval")
MAKING_CODE = frozenset({"eval", "Function", "constructor", "import", "script"})
_TRACKING = ("open-values", "open-operators", "open-built-ins", "bulk-work")


@dataclass(slots=True, unsafe_hash=True)
class _Source:
    text: str
    goal: Goal
    native: bool
    mode: Mode
    footprints: bool
    first_line: int
    imported: frozenset[str]
    marks: bool
    is_alone: bool
    nesting: int
    budget: Budget = field(compare=False)


def lower(
    source: str,
    budget: Budget,
    *,
    goal: Goal = "script",
    native: bool = False,
    mode: Mode = "plain",
    footprints: bool = False,
    first_line: int = 1,
    imported: frozenset[str] = frozenset(),
    marks: bool = False,
    is_alone: bool = False,
) -> Script:
    """With `native`, async functions are left for the engine to run on its own job queue.

    `imported` is for code that a module gives to `eval`: the imports that it can see. A script
    `is_alone` if its realm gets no other, unless it makes one.
    """
    if len(source) > budget.limits.source_size:
        raise budget.exceeded("source_size", "The script has too many characters")
    if HIDDEN in source:
        raise Unsupported("The model cannot evaluate the source text of a function")
    request = _Source(
        source,
        goal,
        native,
        mode,
        footprints,
        first_line,
        imported,
        marks,
        is_alone,
        budget.limits.nesting,
        budget,
    )
    return thread.run(lambda: _lower(request), budget)


@lru_cache(maxsize=128)
def _lower(source: _Source) -> Script:
    budget, mode = source.budget, source.mode
    text, root, goal, es_module = _parse(source)
    imported = es_module.imported if es_module else source.imported
    words = _words_in(text)
    if goal == "script" and source.goal != "worker" and not words.isdisjoint(_UNFORGEABLE):
        _refuse_redeclaring_the_window(root, source.goal)
    holds_global = analysis.holds_global(text, root)
    reflective = analysis.is_reflective(text, root, holds_global)
    is_alone = source.is_alone and words.isdisjoint(MAKING_CODE)
    may_give_a_key = is_alone or analysis.may_give_a_key(text)
    probed = words & NOT_IN_BROWSERS
    if probed and not reflective:
        probed = analysis.probed(root, probed, words)
    modules = [] if mode == "plain" else [*_TRACKING, *["decisions"] * (mode == "decisions")]
    for module, triggers, pattern in _MODULES:
        if not words.isdisjoint(triggers) and re.search(pattern, text):
            modules.append(module)
    modules += FOR_REFLECTION * reflective
    if mode != "plain":
        from spec_model.ecma262.lowering.tracking import tracked

        text = tracked(text, root, words, imported, decisions=mode == "decisions")
        root = syntax.parse_rewritten(text, goal)

    declared: list[str] = []
    if source.footprints:
        from spec_model.ecma262.lowering.footprints import script_with_footprints

        if goal == "console" and (reflective or _reaches_its_variables_by_name(root)):
            raise Untrackable("a variable that is also a property of the window")
        modules.insert(0 if mode == "plain" else len(_TRACKING), "footprints")
        text, declared = script_with_footprints(text, root, is_global=goal == "script")
        root = syntax.parse_rewritten(text, goal)

    is_async = "async" in words or (goal in ("module", "console") and "await" in words)
    kind = AsyncRewrite if is_async and not source.native else Rewrite
    if is_async and source.native and es_module:
        kind = TopLevelAwaitRewrite
    watches_keys = reflective or (not is_alone and "in" in words)
    rewrite = kind(text, root, goal, words, watches_keys, source.first_line, imported)
    for module in modules:
        rewrite.need(module)
    if source.marks:
        from spec_model.ecma262.lowering.statement_marks import mark_statements

        mark_statements(rewrite)
    rewrite.run()
    budget.check_time()
    code = _finish(rewrite, source.native and is_async, es_module)
    return Script(
        code,
        words,
        probed,
        reflective,
        holds_global,
        may_give_a_key,
        tuple(dict.fromkeys(rewrite.modules)),
        mode,
        source.first_line,
        tuple(declared),
    )


@lru_cache(maxsize=128)
def model_with_footprints(name: str, source: str) -> str:
    from spec_model.ecma262.lowering import footprints

    return footprints.model_with_footprints(name, source)


def _words_in(text: bytes) -> frozenset[str]:
    if text.isascii():
        return frozenset(text.translate(_ONLY_WORDS).decode().split())
    return frozenset(_WORD.findall(text.decode()))


def _reaches_its_variables_by_name(root: Node) -> bool:
    properties = syntax.find(root, "(property_identifier)(shorthand_property_identifier_pattern)")
    return not set(_global_variables(root)).isdisjoint(map(syntax.text_of, properties))


def _parse(source: _Source) -> tuple[bytes, Node, Goal, Module | None]:
    goal = "script" if source.goal in ("worker", "eval") else source.goal
    budget, padding = source.budget, b"\n" * (source.first_line - 1)
    text = padding + syntax.clean(source.text)
    if goal == "module":
        from spec_model.ecma262.lowering.modules import parse_module

        text, root, module = parse_module(text, len(padding), budget)
        return text, root, goal, module
    text, root = syntax.parse(text, goal, budget)
    if goal in ("console", "commonjs"):
        if not (b"await" in text and syntax.has_top_level_await(text, root)):
            goal = "script" if goal == "console" else goal
        elif goal == "commonjs":
            raise NeedsModule("SyntaxError: top-level await works only in a module")
    syntax.validate(text, root, goal)
    return text, root, goal, None


def _refuse_redeclaring_the_window(root: Node, goal: Goal) -> None:
    """A browser then runs nothing at all, while an emulator runs the script."""
    lexical = () if goal == "eval" else ("lexical_declaration", "class_declaration")
    patterns = _declared(root, "function_declaration", *lexical)
    for name in (syntax.text_of(each) for p in patterns for each in syntax.bound_names(p)):
        if name in _UNFORGEABLE:
            raise Unsupported(
                f"A browser refuses a script with a global let, const, class or function "
                f"named {name}"
            )


def _global_variables(root: Node) -> list[str]:
    """What the script's own statements declare, and so would be properties of the window."""
    names = _declared(root, "function_declaration", "variable_declaration")
    return [syntax.text_of(name) for name in names if name.type == "identifier"]


def _declared(root: Node, *kinds: str) -> Iterator[Node]:
    """The names and patterns of the script's own declarations whose types end in these."""
    for statement in (each for each in root.children if each.type.endswith(kinds)):
        declarators = [each for each in statement.children if each.type == "variable_declarator"]
        yield from (syntax.field(each, "name") for each in declarators or [statement])


def _finish(rewrite: Rewrite, native_async: bool, module: Module | None) -> str:
    """Add the prologue, and the function that a module's code is the body of."""
    # A declaration leaves the completion value alone, which eval returns. See `token` in realm.js.
    begin = f"{{let {HIDDEN}={{}},{{}}=({RUNTIME}.begin({HIDDEN}),%s0)}}"
    start = syntax.start_of_body(rewrite.root)[0]
    prologue = "".join(step + "," for step in rewrite.prologue)
    if rewrite.goal == "script":
        rewrite.splices.close(start, ";" + begin % prologue)
        return rewrite.splices.result().decode()
    rewrite.need("source-text-modules" if module else "function-goals")
    if rewrite.goal == "console":
        prologue += "".join(
            f'{RUNTIME}.expose("{name}",()=>{name},{HIDDEN}=>{name}={HIDDEN}),'
            for name in _global_variables(rewrite.root)
        )
    rewrite.splices.close(start, f";{prologue}0;")
    body = rewrite.splices.result().decode()
    if rewrite.goal == "commonjs":
        return f"{begin % ''}{RUNTIME}.commonjs(function(){{{body}\n}})"
    awaits = isinstance(rewrite, AsyncRewrite) and rewrite.has_top_level_await
    if module:
        return begin % "" + module.around(body, awaits)
    head = "async function" if native_async else "function*" if awaits else "function"
    return f"{begin % ''}{RUNTIME}.console({head}(){{{body}\n}})"
