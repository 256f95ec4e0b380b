"""Small pages whose scripts are mostly silent, and share state of every kind that a page has.

As in racing_programs.py, each kind has a declaration, ways to change it, and ways to look at it.
Any script may come before the declaration, so each action catches what it throws.
"""

import random
from html import escape
from itertools import count

from racing_programs import IN_A_WINDOW, STATE

from spec_model import Program

# What starts with a brace goes in a script's top level, with no `try` around it.
IN_A_PAGE = {
    **{name: STATE[name] for name in ("variable", "global", "sum", "closure", "property", "map")},
    **{name: IN_A_WINDOW[name] for name in ("listener", "port", "frame id")},
    "declaration": (
        "",
        [
            "{let d = N",
            "{var d = N",
            "{function d() {}",
            "{class d {}",
            "{{ function d() {} }",
            "d = N",
        ],
        ["typeof d", "typeof window.d", "d > 1"],
    ),
    "function": (
        "function f() { return 0; } const call = () => f();",
        ["{function f() { return N; }", "f = () => N", "window.f = () => N"],
        ["f()", "call()"],
    ),
    "tree": (
        "",
        ["document.body.append('N')", "document.getElementById('p').title = N"],
        ["!!document.body", "document.getElementById('p').title", "document.readyState"],
    ),
    "name": (
        "",
        ["document.head.id = 'mine'", "document.head.title = N", "{var mine = N", "{let mine = N"],
        ["typeof mine", "mine.title"],
    ),
    "observer": (
        "let records = 0; const observer = new MutationObserver(() => records++);",
        ["observer.observe(document, { childList: true, subtree: true })", "observer.disconnect()"],
        ["records"],
    ),
    "handler": (
        "var mark = 0; const button = document.createElement('p');"
        "button.setAttribute('onkeyup', 'mark += title + 1; tell()');"
        "function tell() { notes[0] = this === button; }",
        [
            "button.dispatchEvent(new Event('keyup'))",
            "button.dispatchEvent(new Event('keyup'))",
            "button.mark = N",
            "button.tell = tell",
            "button.title = N",
            "mark = N",
        ],
        ["mark", "button.mark"],
    ),
    "load": (
        "let heard = '';",
        [
            "onload = () => (heard += N)",
            "addEventListener('load', () => (heard += N))",
            "addEventListener('DOMContentLoaded', () => (heard += N))",
            "document.addEventListener('readystatechange', () => (heard += N))",
        ],
        ["heard", "document.readyState"],
    ),
    "module": (
        "var ns, ticks = '';",
        [
            "import('./shared.js').then((m) => { ns = m; m.add(N); })",
            "import('./shared.js').then(() => (ticks += N)); setTimeout(() => (ticks += 't'))",
            "import('./deep.js').then(() => (ticks += N))",
            "import('./none.js').catch(() => (ticks += N))",
            "ns.add(N)",
        ],
        ["ns.n", "ticks"],
    ),
}
NOTES = "var notes = Array(40).fill('');"
FILES = {
    "shared.js": "export let n = 0; export function add(x) { n = n * 2 + x; }",
    "deep.js": "import './leaf.js'; import { add } from './shared.js'; add(7);",
    "leaf.js": "export default 1;",
    "slow.js": "await new Promise((resolve) => setTimeout(resolve));",
    "bad.js": "export {",
}
IMPORTS = [
    *[""] * 4,
    *["import { n, add } from './shared.js'; notes[N] = n; add(N);"] * 3,
    "import './leaf.js';",
    "import './deep.js';",
    "import './slow.js';",
    "import './bad.js'; import './none.js';",
]
ELEMENTS = [
    *["<script>CODE</script>"] * 2,
    "<script src=FILE></script>",
    *["<script src=FILE defer></script>"] * 2,
    *["<script src=FILE async></script>"] * 3,
    '<script src=FILE async onload="HANDLER"></script>',
    '<script src=none.js defer onerror="HANDLER"></script>',
    "<script type=module>CODE</script>",
    "<script type=module async>CODE</script>",
    *["<script type=module src=FILE></script>"] * 2,
    "<script type=module src=FILE async></script>",
]
_INSERT = "{ const s = document.createElement('script'); %s; document.head.append(s); }"
TASKS = [
    *["setTimeout(() => { BODY });"] * 2,
    "setTimeout(() => { BODY }, 3);",
    "setTimeout(TEXT);",
    "fetch('/').then(() => { BODY });",
    "requestAnimationFrame(() => { BODY });",
    "Promise.resolve().then(() => { BODY });",
    "addEventListener('DOMContentLoaded', () => { BODY });",
    _INSERT % "s.src = 'FILE'",
    _INSERT % "s.src = 'FILE'; s.async = false",
    _INSERT % "s.text = TEXT",
]


def racing_page(seed, kind=None):
    choices, numbers, files = random.Random(f"{seed} page"), count(1), dict(FILES)
    declaration, changes, looks = IN_A_PAGE[kind or choices.choice(sorted(IN_A_PAGE))]
    left = choices.choice([2, 2, 3, 3, 3])

    def caught(code):
        return f"try {{ {code}; }} catch {{ notes[{next(numbers)}] = 'threw'; }}"

    def action():
        roll, number = choices.random(), str(next(numbers))
        if roll < 0.55:
            change = choices.choice(changes).replace("N", number)
            return f"{change[1:]};" if change[0] == "{" else caught(change)
        if roll < 0.75:
            return caught(f"notes[{number}] = {choices.choice(looks)}")
        return caught(f"console.log('{number}:' + ({choices.choice(looks)}))")

    def filled(form, code):
        if "FILE" in form:
            files[name := f"f{next(numbers)}.js"] = code
            form = form.replace("FILE", name)
        form = form.replace("HANDLER", escape(action())).replace("TEXT", repr(code))
        return form.replace("CODE", code).replace("BODY", code)

    def code():
        nonlocal left
        left -= 1
        own = action()
        return (
            own + filled(choices.choice(TASKS), code()) if left and choices.random() < 0.4 else own
        )

    parts = []
    while left:
        form = choices.choice(ELEMENTS)
        imports = (
            choices.choice(IMPORTS).replace("N", str(next(numbers))) if "module" in form else ""
        )
        parts.append(filled(form, imports + code()))
    first = f"<script>{NOTES}{declaration}</script>"
    if choices.random() < 0.2:
        first = f"<script>{NOTES}</script>"
        parts.insert(choices.randint(0, 1), filled(choices.choice(ELEMENTS[:6]), declaration))
    body = choices.choice([*[""] * 4, "<p id=p>", '<body onload="HANDLER"><p id=p>'])
    parts.insert(choices.randint(0, len(parts)), filled(body, ""))
    shown = "".join(caught(f"seen.push({look})") for look in looks)
    summary = (
        "addEventListener('pageshow', () => { const seen = [];"
        f"{shown} console.log(seen.join('|'), notes.join()); }});"
    )
    page = first.replace("</script>", f"{summary}</script>") + "".join(parts)
    return Program(page, page=True, files=files, network="fixed")
