"""A departure and the algorithm that it joins agree on every name, on paths never run too."""

import ast
import builtins
import symtable
from functools import cache
from itertools import permutations

import pytest

from conformance.departures.catalogue import CATALOGUE, IN_A_HARNESS
from conformance.departures.reading import overrides_in
from spec_model.ecma262.lowering import syntax
from spec_model.overrides import contradict, source

DEPARTURES = [*CATALOGUE.values(), IN_A_HARNESS]
FILES = sorted({file for each in DEPARTURES for file in (*each.files, *each.guises)})


def each_file(suffix):
    files = [file for file in FILES if file.suffix == suffix]
    return pytest.mark.parametrize("file", files, ids=[file.stem for file in files])


def variables_of(override):
    tree = ast.parse(source(override.file))
    for name in override.algorithm.split("."):
        (tree,) = (node for node in tree.body if getattr(node, "name", None) == name)
    nodes = list(ast.walk(tree))[1:]
    return (
        names(nodes, ast.Store)
        | {node.arg for node in nodes if isinstance(node, ast.arg)}
        | {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    )


def names(nodes, use):
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def globals_in(table):
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from globals_in(child)


@each_file(".py")
def test_the_parameters_are_just_the_variables_shared_with_the_algorithm(file):
    changes = [n for n in ast.parse(file.read_text()).body[1:] if not isinstance(n, ast.ImportFrom)]
    for change, override in zip(changes, overrides_in(file), strict=True):
        if isinstance(change, ast.FunctionDef):
            parameters = {parameter.arg for parameter in change.args.args}
            nodes = list(ast.walk(ast.parse(override.code)))
            read, assigned = names(nodes, ast.Load), names(nodes, ast.Store) - {"_"}
            assert parameters == (read | assigned) & variables_of(override)
            assert assigned <= parameters | read
        module = symtable.symtable(source(override.file, [override]), override.file, "exec")
        defined = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_local()}
        assert set(globals_in(module)) - defined <= {*vars(builtins), "__conditional_annotations__"}


def walk(node):
    yield node
    for child in node.named_children:
        yield from walk(child)


def declarations(node):
    """Each pattern or name that the node declares, and the node throughout which that holds."""
    field = node.child_by_field_name
    if node.type == "variable_declarator":
        yield field("name"), node.parent.parent
    elif node.type.endswith("_declaration") and field("name"):
        yield field("name"), node.parent
    if own := field("parameters") or field("parameter") or (field("kind") and field("left")):
        yield own, node


def undeclared(text):
    root = syntax.tree(text.encode())
    assert not root.has_error
    nodes = list(walk(root))
    declared = {
        (name.text, scope.id)
        for node in nodes
        for pattern, scope in declarations(node)
        for name in walk(pattern)
    }

    def is_declared(name, scope):
        return scope and ((name, scope.id) in declared or is_declared(name, scope.parent))

    used = (node for node in nodes if node.type in ("identifier", "shorthand_property_identifier"))
    return {node.text.decode() for node in used if not is_declared(node.text, node)}


@each_file(".js")
def test_javascript_uses_only_names_that_are_in_scope_at_its_step(file):
    for override in overrides_in(file):
        assert undeclared(source(override.file, [override])) <= undeclared(source(override.file))


def test_a_name_from_another_scope_is_noticed():
    override = CATALOGUE["thenable-called-at-once"].overrides[0]
    wrong = override._replace(code="job(reaction);\n")
    assert "reaction" in undeclared(source(wrong.file, [wrong])) - undeclared(source(wrong.file))


@cache
def left_in_scope(override):
    """The variables of its own that it declares outside any function or block."""
    if override.file.endswith(".py"):
        table = symtable.symtable(source(override.file, [override]), override.file, "exec")
        for name in override.algorithm.split("."):
            table = table.lookup(name).get_namespace()
        return set(table.get_locals()) - variables_of(override) - {"_"}
    root = syntax.tree(override.code.encode())
    patterns = (p for node in walk(root) for p, scope in declarations(node) if scope == root)
    declared = {name.text.decode() for pattern in patterns for name in walk(pattern)}
    return declared - variables_in(override._replace(code=source(override.file)))


def variables_in(override):
    if override.file.endswith(".py"):
        nodes = list(ast.walk(ast.parse(override.code)))
        return names(nodes, ast.Load) | names(nodes, ast.Store)
    root = syntax.tree(override.code.encode())
    return {n.text.decode() for n in walk(root) if n.type == "identifier"}


def clashes(overrides):
    return {
        (one.algorithm, name)
        for one, other in permutations(set(overrides), 2)
        if (one.file, one.algorithm) == (other.file, other.algorithm) and not contradict(one, other)
        for name in left_in_scope(one) & variables_in(other)
    }


def test_departures_that_can_hold_together_share_no_variable():
    """A diagnosis mixes them, and their code then stands in one scope."""
    assert not clashes(override for file in FILES for override in overrides_in(file))


@pytest.mark.parametrize("name", ["second-import-call-lags", "async-modules-run-in-any-order"])
def test_a_shared_variable_is_noticed(name):
    override = next(each for each in CATALOGUE[name].overrides if left_in_scope(each))
    assert clashes([override, override._replace(code=override.code + "\n")])
