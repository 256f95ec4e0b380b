"""Programs whose tasks are mostly silent, and share state of every kind.

Each kind of state has a declaration, ways to change it, and ways to look at it. A program takes one
or two kinds, so that its tasks meet, and a last timer may print what they have come to.
"""

import random
from itertools import count

from spec_model import Program

# In a change, N is a number of its own.
STATE = {
    "variable": ("let v = 0;", ["v = N", "v += N", "v++", "v ||= N", "[v] = [N]"], ["v"]),
    "global": ("var g = 0;", ["g = N", "g *= 2", "g++"], ["g", "typeof g + g"]),
    "sum": (
        "let total = 0; var tally = 0;",
        [
            "total += N",
            "total--",
            "tally++",
            "tally -= N",
            "total += 'N'",
            "total += total",
            "for (let i = 0; i < N; i++) total++",
        ],
        ["total", "tally"],
    ),
    "late": ("let late;", ["{ late = () => mine; let mine = N; }"], ["late?.()"]),
    "closure": (
        "const cell = (() => { let n = 0; return { set: (x) => (n = x), get: () => n }; })();",
        ["cell.set(N)", "cell.set(cell.get() + 1)", "[N].forEach(cell.set)"],
        ["cell.get()"],
    ),
    "countdown": (
        "let left = 2, done = 0; const arrive = (n) => { if (--left === 0) done = n; };"
        "const count = (n) => { left++; if (left === 4) done = -n; };",
        ["arrive(N)", "arrive(N)", "count(N)"],
        ["done", "left"],
    ),
    "property": (
        "const o = { a: 0, inner: { b: 0 } };",
        ["o.a = N", "o.inner.b += N", "o['a']++", "o.inner = { b: N }", "({ x: o.a } = { x: N })"],
        ["o.a", "o?.inner?.b", "JSON.stringify(o)", "(({ inner: { b } }) => b)(o)", "({ ...o }).a"],
    ),
    "keys": (
        "const k = { z: 0 };",
        ["k.kN = 1", "k[N] = 1", "delete k.z", "k.z = N", "Object.assign(k, { aN: 1 })"],
        ["Object.keys(k) + ''", "'z' in k", "k.z", "(() => { for (const n in k) return n; })()"],
    ),
    "prototype": (
        "const base = { p: 0 }, heir = Object.create(base);",
        ["base.p = N", "heir.p = N", "delete heir.p", "base.toString = () => 'N'"],
        ["heir.p", "`${heir}`", "Object.hasOwn(heir, 'p')"],
    ),
    "class": (
        "class A { #n = 0; static made = 0; add(x) { this.#n = this.#n * 2 + x; }"
        " get n() { return this.#n; } } class B extends A { more(x) { this.add(x + 1); } }"
        " const b = new B(), add = b.more.bind(b);",
        ["b.add(N)", "add(N)", "A.made += N"],
        ["b.n", "B.made"],
    ),
    "array": (
        "const list = [0], push = list.push.bind(list);",
        [
            "list.push(N)",
            "list[N] = N",
            "list[0] = N",
            "list.pop()",
            "list.length = 0",
            "push([N])",
        ],
        ["list.length", "list[0]", "`${list}`", "[...list].length", "list.at(-1) + ''", "list[1]"],
    ),
    "map": (
        "const map = new Map([[0, 0]]), set = new Set(), weak = new WeakMap();",
        ["map.set(N, 1)", "map.set(0, N)", "map.delete(0)", "set.add(N)", "weak.set(map, N)"],
        ["map.get(0)", "map.size", "[...map.keys()] + ''", "[...set] + ''", "weak.get(map)"],
    ),
    "iterator": (
        "const source = [1, 2], values = source.values(); let step = 1, got;"
        "const numbers = (function* () { for (let i = 0; ; i += step) yield i; })();",
        ["got = values.next().value", "source[1] = N", "numbers.next()", "step = N"],
        ["got", "numbers.next().value", "[...values] + ''", "(([n]) => n)(numbers)"],
    ),
    "built-in": (
        "const date = new Date(0), pattern = /./g;",
        ["date.setTime(N)", "pattern.test('abc')"],
        ["+date", "pattern.lastIndex", "pattern.exec('abc')?.[0]"],
    ),
    "promise": (
        "let seen = 0, settle, fail; const p = new Promise((a, b) => { settle = a; fail = b; });"
        "p.then((n) => (seen = n), (n) => (seen = -n));",
        ["settle(N)", "fail(N)", "p.then(() => (seen += 'N'), () => {})"],
        ["seen"],
    ),
    "combinator": (
        "let all = '', ends = [];"
        "const inputs = [0, 1].map((i) => new Promise((r) => (ends[i] = r)));"
        "Promise.all(inputs).then((list) => (all += list));"
        "Promise.race(inputs).then((n) => (all += n));",
        ["ends[0](N)", "ends[1](N)"],
        ["all"],
    ),
    "await": (
        "const box = { n: 0 }, items = [1]; let sum = 0;",
        [
            "(async () => { box.n = box.n + (await WAIT.then(() => N)); })()",
            "(async () => { for (const item of items) {"
            " await WAIT; sum += item; if (sum > 1) break; } })()",
            "(async () => { try { await WAIT.then(() => Promise.reject()); }"
            " catch { sum = N; } })()",
            "(async () => { for await (const { n } of [WAIT.then(() => box)]) sum += n; })()",
            "items[1] = 5",
            "box.n = N",
        ],
        ["box.n", "sum"],
    ),
    "timer id": (
        "let fired = 0, id = setTimeout(() => (fired += 1), 1);",
        ["clearTimeout(id)", "id = setTimeout(() => (fired += N), 1)"],
        ["fired"],
    ),
    "interval": (
        "let ticks = 0;"
        "const beat = setInterval(() => { if (++ticks > 1) clearInterval(beat); }, 1);",
        ["clearInterval(beat)"],
        ["ticks"],
    ),
    "console": ("", ["console.group()", "console.groupEnd()"], ["1"]),
}
IN_A_WINDOW = {
    "node": (
        "const el = document.createElement('p'); document.body.append(el); let records = 0;"
        "new MutationObserver((all) => (records += all.length)).observe(el, { childList: true });",
        ["el.append('N')", "el.id = 'iN'", "el.remove()", "el.mark = N", "el.dataset.n = N"],
        ["el.textContent", "el.id", "el.isConnected", "el.mark", "el.dataset.n", "records"],
    ),
    "body": (
        "",
        ["document.body.id += N", "document.head.id = 'h'"],
        ["document.body.id"],
    ),
    "listener": (
        "const target = new EventTarget(); let heard = '';"
        "const ear = { handleEvent() { heard += 'e'; } };",
        [
            "target.addEventListener('x', ear)",
            "target.addEventListener('x', () => (heard += N), { once: true })",
            "target.removeEventListener('x', ear)",
            "ear.handleEvent = () => (heard += N)",
            "target.dispatchEvent(new Event('x'))",
        ],
        ["heard", "(target.dispatchEvent(new Event('x')), heard)"],
    ),
    "port": (
        "const { port1, port2 } = new MessageChannel(); let mail = '';",
        ["port2.postMessage(N)", "port1.onmessage = (e) => (mail += e.data)", "port1.close()"],
        ["mail"],
    ),
    "message": (
        "let posts = '';",
        ["postMessage(N)", "postMessage(N)", "onmessage = (e) => (posts += e.data)"],
        ["posts"],
    ),
    "frame id": (
        "let drawn = '', frame = requestAnimationFrame(() => (drawn += 0));",
        ["cancelAnimationFrame(frame)", "frame = requestAnimationFrame(() => (drawn += N))"],
        ["drawn"],
    ),
    "abort": (
        "const stop = new AbortController(); let answer = '';"
        "fetch('/', { signal: stop.signal }).then(() => (answer += 'y'), () => (answer += 'n'));",
        ["stop.abort()", "stop.signal.onabort = () => (answer += N)"],
        ["answer", "stop.signal.aborted"],
    ),
    "rejection": (
        "let lost = '', bad = Promise.resolve(); onunhandledrejection = (e) => (lost += e.reason);"
        "onrejectionhandled = () => (lost += 'h');",
        ["bad = Promise.reject(N)", "bad.catch(() => {})"],
        ["lost"],
    ),
    "priority": (
        "const urgency = new TaskController(); let ran = '';",
        [
            "scheduler.postTask(() => (ran += N), { signal: urgency.signal })",
            "scheduler.postTask(() => (ran += N))",
            "urgency.setPriority('background')",
        ],
        ["ran"],
    ),
    "document": (
        "let let_go = ''; $loop.setFullyActive('doc', false);",
        ["$loop.queueTask('a', () => (let_go += N), 'doc')", "$loop.setFullyActive('doc', true)"],
        ["let_go"],
    ),
}
IN_NODE = {
    "emitter": (
        "const emitter = new (require('events'))(); let heard = '';",
        ["emitter.once('x', () => (heard += N))", "emitter.emit('x')"],
        ["heard", "emitter.listenerCount('x')"],
    ),
    "handle": (
        "let rang = 0;const bell = setTimeout(() => rang++, 2), soon = setImmediate(() => rang--);",
        ["bell.refresh()", "clearTimeout(bell)", "clearImmediate(soon)"],
        ["rang"],
    ),
}

TASKS = {
    "html": [
        *(f"setTimeout(() => {{ BODY }}, {delay});" for delay in (0, 1, 2, 5)),
        *["fetch('/').then(() => { BODY });"] * 3,
        "requestAnimationFrame(() => { BODY });",
        "$loop.queueTask('a', () => { BODY });",
        "$loop.queueTask('b', () => { BODY });",
        "scheduler.postTask(() => { BODY }, { delay: 1 });",
        "(async () => { await fetch('/'); BODY })();",
    ],
    "node": [
        *(f"setTimeout(() => {{ BODY }}, {delay});" for delay in (1, 1, 2, 5, 30)),
        *["require('fs').readFile(__filename, () => { BODY });"] * 3,
        "setImmediate(() => { BODY });",
        "(async () => { await require('fs/promises').readFile(__filename); BODY })();",
    ],
}
WAITS = {"html": "fetch('/')", "node": "require('fs/promises').readFile(__filename)"}
LOOPS = {
    "html": [
        "(function spin() { if (STOP) { BODY } else requestAnimationFrame(spin); })();",
        "(function poll() { if (STOP) { BODY } else setTimeout(() => poll(), 4); })();",
        "(async () => { while (!(STOP)) await new Promise(requestAnimationFrame); BODY })();",
        "(function poll(n) { if (STOP) { console.log(n > 3); BODY } else"
        " requestAnimationFrame(() => poll(Math.min(n + 1, 5))); })(0);",
    ],
    "node": [
        "(function poll() { if (STOP) { BODY } else setTimeout(poll, 4); })();",
        "{ const own = setInterval(() => { if (STOP) { clearInterval(own); BODY } }, 4); }",
    ],
}


def racing_program(seed, host, with_a_loop=False, kind=None):
    choices, numbers = random.Random(f"{seed} {host}"), count(1)
    kinds = STATE | (IN_NODE if host == "node" else IN_A_WINDOW)
    if with_a_loop:
        del kinds["console"]  # Its remarks match any line, which only a whole plain search knows.
    chosen = [kinds[name] for name in choices.sample(sorted(kinds), choices.choice([1, 1, 2]))]
    chosen = [kinds[kind]] if kind else chosen
    left = choices.randint(2, 3) if with_a_loop else choices.randint(2, 4)

    def action():
        _, changes, looks = choices.choice(chosen)
        roll, number = choices.random(), str(next(numbers))
        if roll < 0.62:
            return choices.choice(changes).replace("N", number).replace("WAIT", WAITS[host]) + ";"
        if roll < 0.8:
            return f"notes[{number}] = {choices.choice(looks)};"
        if roll < 0.92:
            return f"console.log('{number}:' + ({choices.choice(looks)}));"
        return ""

    def task():
        nonlocal left
        left -= 1
        body = " ".join(action() for _ in range(choices.choice([1, 1, 2])))
        if left > 0 and choices.random() < 0.3:
            inner = task()
            body += (
                inner if choices.random() < 0.7 else f"if ({choices.choice(chosen[0][2])}) {inner}"
            )
        return choices.choice(TASKS[host]).replace("BODY", body)

    lines = ["const notes = {};", *(declaration for declaration, _, _ in chosen)]
    if with_a_loop:
        lines.append(choices.choice(TASKS[host]).replace("BODY", f"notes.stop = 1; {action()}"))
        lines.append(choices.choice(LOOPS[host]).replace("STOP", "notes.stop"))
        lines[-1] = lines[-1].replace("BODY", action())
        left -= 1
    while left > 0:
        lines.append(task())
    looks = [look for _, _, each in chosen for look in choices.sample(each, min(2, len(each)))]
    summary = f"console.log([{', '.join(looks)}].join('|'), JSON.stringify(notes))"
    if host == "node":
        lines.append(f"process.on('exit', () => {summary});")
    else:
        lines.append(choices.choice(TASKS[host][2:5]).replace("BODY", summary))
    return Program("\n".join(lines), host=host, network="fixed")
