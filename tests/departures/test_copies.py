import gc
import sys
import weakref

from conformance.departures import CATALOGUE
from spec_model import orders, variant
from spec_model.overrides import Override

SCRIPT = "queueMicrotask(() => console.log('a')); queueMicrotask(() => console.log('b'));"
BACKWARDS = CATALOGUE["newest-microtask-first"].overrides


def push_out_every_copy():
    for number in range(variant.KEPT):
        variant.copy_with((Override(f"{number}.py", "", "", ""),), False, None)


def test_a_copy_that_is_no_longer_used_is_freed():
    assert orders(SCRIPT, overrides=BACKWARDS).orders == [["b", "a"]]
    page = weakref.ref(variant.copy_with(BACKWARDS, False, None).load("html.page").Page)
    module = page().__module__
    push_out_every_copy()
    gc.collect()
    gc.collect()
    assert module not in sys.modules
    assert page() is None
    assert orders(SCRIPT, overrides=BACKWARDS).orders == [["b", "a"]]


def test_a_copy_that_is_held_can_still_import():
    copy = variant.copy_with(BACKWARDS, False, None)
    event_loop = copy.load("html.event_loop")
    push_out_every_copy()
    gc.collect()
    assert copy.load("html.timers").queue_a_global_task is event_loop.queue_a_global_task
