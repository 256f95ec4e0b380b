"""In which generation of microtasks each idiom calls back. The counts were measured in Node 20."""

import pytest
from bare_host import run

SETUP = """
const P = Promise.resolve(), T = { then(resolve) { resolve() } }, rejected = Promise.reject();
let tick = 0;
const L = () => console.log(tick);
const count = () => { if (++tick < 9) P.then(count) };
P.then(count);
async function* one() { yield 1 }
"""

TICKS = {
    "P.then(L)": 1,
    "Promise.resolve(P).then(L)": 1,
    "(async () => { await 1; L() })()": 1,
    "(async () => { await P; L() })()": 1,
    "(async () => { await T; L() })()": 2,
    "(async () => { await (class extends Promise {}).resolve(); L() })()": 3,
    "Promise.resolve(T).then(L)": 2,
    "new Promise((r) => r(P)).then(L)": 3,
    "P.then(() => 1).then(L)": 2,
    "P.then(() => T).then(L)": 3,
    "P.then(() => P).then(L)": 4,
    "rejected.then(() => {}).catch(L)": 2,
    "(async () => 1)().then(L)": 1,
    "(async () => await P)().then(L)": 2,
    "(async () => P)().then(L)": 3,
    "P.finally(() => {}).then(L)": 4,
    "P.finally(() => P).then(L)": 4,
    "Promise.all([]).then(L)": 1,
    "Promise.all([P]).then(L)": 2,
    "Promise.race([P]).then(L)": 2,
    "Promise.any([P]).then(L)": 2,
    "Promise.allSettled([P]).then(L)": 2,
    "(async function* () {})().next().then(L)": 1,
    "(async function* () { return })().next().then(L)": 1,
    "(async function* () { return 1 })().next().then(L)": 2,
    "one().next().then(L)": 2,
    "(async function* () { yield P })().next().then(L)": 2,
    "const g = (async function* () { yield 1; yield 2 })(); g.next(); g.next().then(L)": 3,
    "one().return(1).then(L)": 2,
    "const g = one(); g.next(); g.return().then(L)": 3,
    "(async function* () { yield* [1] })().next().then(L)": 3,
    "(async function* () { yield* one() })().next().then(L)": 3,
    "(async () => { for await (const x of [1]) L() })()": 2,
    "(async () => { for await (const x of [1]); L() })()": 4,
    "(async () => { for await (const x of [1]) break; L() })()": 3,
    "(async () => { for await (const x of one()) L() })()": 2,
    "(async () => { for await (const x of one()); L() })()": 3,
    "(async () => { for await (const x of one()) break; L() })()": 4,
}


@pytest.mark.parametrize(("idiom", "ticks"), TICKS.items())
def test_ticks(idiom, ticks):
    assert run(SETUP + idiom).log == [str(ticks)]


@pytest.mark.parametrize(("wraps", "ticks"), [(True, "3"), (False, "1")])
def test_the_host_picks_the_edition_of_promise_try(wraps, ticks):
    outcome = run(SETUP + "Promise.try(() => P).then(L)", functions={"either": lambda _: wraps})
    assert outcome.log == [ticks]


def test_the_host_learns_the_kind_of_each_job():
    kinds = []
    source = "Promise.resolve().then(); Promise.resolve({ then() {} }); (async () => await 0)()"
    run(source, functions={"enqueue_promise_job": lambda job, kind: kinds.append(kind)})
    assert kinds == ["reaction", "thenable", "await"]


def test_the_host_hears_of_a_rejection_and_of_its_late_handler():
    outcome = run("const a = Promise.reject(), b = Promise.reject(); a.catch(() => {})")
    operations = [(id_, operation) for id_, _, operation in outcome.calls["track_rejection"]]
    assert operations == [(1, "reject"), (2, "reject"), (1, "handle")]


@pytest.mark.parametrize(
    ("source", "features"),
    [
        ("// Promise\nconst unused = async () => {}", set()),
        ("Promise.resolve(); Promise.resolve()", {"promises"}),
        ("(async () => await 1)()", {"async"}),
        ("(async () => { for await (x of []); })()", {"async", "async-generators"}),
        ("Promise.withResolvers()", {"Promise.withResolvers"}),
        ("Promise.any([1])", {"Promise.any", "promises"}),
        ("Date.now()", {"clock"}),
    ],
)
def test_features_are_reported_once_when_used(source, features):
    assert sorted(run(source).calls["uses"]) == sorted((feature,) for feature in features)
