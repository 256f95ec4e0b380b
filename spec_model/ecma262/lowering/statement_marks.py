"""For a trace: each statement says that it is about to run, and each function that its lines are
a file's. See js/tracing.js."""

from spec_model.ecma262.lowering.rewrite import Rewrite
from spec_model.ecma262.lowering.syntax import field, find, start_of_body
from spec_model.ecma262.script import RUNTIME

_LISTS = "(program)(statement_block)(switch_case)(switch_default)"
_NEVER_RUN = (
    *("function_declaration", "comment", "hash_bang_line"),
    *("empty_statement", "import_statement", "statement_block"),
)


def mark_statements(rewrite: Rewrite) -> None:
    """Before the rewrite runs, so that each mark is outside whatever wraps its statement."""
    rewrite.need("tracing")
    rewrite.enter = rewrite.enter.replace("enter()", "enter(true)")
    rewrite.prologue.append(f"{RUNTIME}.body()")
    for block in find(rewrite.root, _LISTS):
        if block.type == "switch_case":
            start = field(block, "value").end_byte
        elif block.type == "program" and rewrite.goal == "module":
            # Up to its first `yield`, a module's body is what the lowering added for linking it.
            start = find(block, "(yield_expression)")[0].end_byte
        else:
            start = start_of_body(block)[0]
        for statement in block.named_children:
            exported = statement.child_by_field_name("declaration") or statement
            if statement.start_byte >= start and not exported.type.endswith(_NEVER_RUN):
                line = statement.start_point.row + 1
                rewrite.splices.insert(statement.start_byte, f";{RUNTIME}.statement({line});")
