"""Kept bytecode and a fresh compile give the same model."""

import sys

import _quickjs
import pytest

import spec_model
from spec_model.ecma262.engine import bytecode

SCRIPT = """
(async () => { for await (const n of [1]) console.log(n, [n]); })();
function deep(n) { return n ? deep(n - 1) : Promise.any([2]); }
deep(3000).then(console.log);
"""


@pytest.mark.parametrize("kept", [True, False])
def test_modules_load_either_way(kept, monkeypatch):
    if not kept:
        monkeypatch.setattr(bytecode, "_api", None)
    assert spec_model.orders(SCRIPT).orders == [["1 [ 1 ]", "2"]]


@pytest.mark.skipif(sys.platform == "win32", reason="the binding exports no C API there")
def test_bytecode_runs_in_the_given_context_and_a_failure_leaves_it_usable():
    context = _quickjs.Context()
    assert bytecode.run(context, "globalThis.answer = 42")
    assert not bytecode.run(context, "throw 1")
    assert not bytecode.run(context, "syntax error")
    assert context.eval("answer") == 42
