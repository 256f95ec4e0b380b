"""What a worker may yet do, as far as its code shows. In doubt, it may do anything."""

import re
from functools import lru_cache

from tree_sitter import Node

from spec_model.ecma262.engine.modules import module_called, name_of
from spec_model.ecma262.lowering import syntax
from spec_model.ecma262.script import Script
from spec_model.oracle.html.causality import Loop

_WAYS_OUT = re.compile(rb"\b(?:console|Worker|importScripts|BroadcastChannel|revokeObjectURL)\b")
"""The names by which a worker can reach the log, another loop, or more code."""
_MAKING_CODE = frozenset(
    name_of(module_called(stem)) for stem in ("dynamic-code", "indirect-eval", "import-calls")
)
_RUN_LATER = {*syntax.FUNCTIONS, "class_body"}


def is_discreet(loop: Loop) -> bool:
    """Whether nothing that this worker does can show in the log, but by a message to its owner."""
    run, scope = loop.user_agent.run, loop.user_agent.event_loop.worker_global_scope
    assert scope is not None
    has_started, given = scope.inside_port.port_message_queue.fully_active, run.question.given
    if not has_started or (given and given.may_have_reports):
        return False
    scripts = scope.realm.scripts.values()
    has_ended = scope.type == "classic" or not any("await" in each.words for each in scripts)
    if any(
        _makes_code(each) or _has_a_way_out(run.sources.at(each.first_line).text, has_ended)
        for each in scripts
    ):
        return False
    return not (run.may_use("error listeners") or run.may_use("port-transfer"))


def may_surprise(loop: Loop) -> bool:
    """Whether this worker may print, or reach a loop in a way that no run has shown so far."""
    scope = loop.user_agent.event_loop.worker_global_scope
    assert scope is not None and loop.owner is not None
    if not is_discreet(loop):
        return True
    source = scope.worker.outside_port.source
    may_post = any("postMessage" in each.words for each in scope.realm.scripts.values())
    inboxes = loop.user_agent.run.question.inboxes
    return may_post and (loop.owner.key, source, source) not in inboxes()


def _makes_code(script: Script) -> bool:
    return script.reflective or not _MAKING_CODE.isdisjoint(script.modules)


@lru_cache(maxsize=64)
def _has_a_way_out(source: str, has_ended: bool) -> bool:
    """With `has_ended`, its top level will run no further."""
    text = syntax.clean(source)
    root = syntax.masked_tree(text, "script")
    for match in _WAYS_OUT.finditer(text):
        node = root.descendant_for_byte_range(*match.span())
        if not node or root.has_error:
            return True
        if not (_is_prose(node) or (has_ended and _is_called_at_the_top(node))):
            return True
    return False


def _is_prose(node: Node) -> bool:
    """A string may be a timer's code."""
    is_a_string = node.type == "string_fragment"
    return node.type == "comment" or (is_a_string and "(" not in syntax.text_of(node))


def _is_called_at_the_top(name: Node) -> bool:
    """Such a call leaves no function behind with which to make another."""
    is_an_object = name.parent and name.parent.child_by_field_name("object") == name
    callee = name.parent if is_an_object and syntax.text_of(name) == "console" else name
    call = callee and callee.parent
    if not call or call.child_by_field_name("function") != callee:
        return False
    return _RUN_LATER.isdisjoint(each.type for each in syntax.ancestors(call))
