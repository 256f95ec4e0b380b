"""Small Node programs in which real time matters: close delays, busy-waits, reads, exceptions."""

import random
from itertools import count

from spec_model.program import Program

_PRELUDE = """\
const fs = require("node:fs");
let timer, immediate, refreshes = 0;
process.on("uncaughtException", (error) => console.log("uncaught", error.message));
process.on("unhandledRejection", (error) => console.log("unhandled", error.message));
"""
_FORMS = {
    "setTimeout(TASK, DELAY);": 8,
    "timer = setTimeout(TASK, DELAY);": 4,
    "{ let n = 0; const i = setInterval(() => { if (++n > 1) clearInterval(i); (TASK)(); }, "
    "DELAY); }": 1,
    "setImmediate(TASK);": 4,
    "immediate = setImmediate(TASK);": 1,
    "process.nextTick(TASK);": 2,
    "queueMicrotask(TASK);": 3,
    "fs.readFile(__filename, TASK);": 1,
    'fs.readFile("missing", TASK);': 1,
    'process.once("beforeExit", TASK);': 0.5,
    "clearTimeout(timer);": 1,
    "clearImmediate(immediate);": 0.5,
    "if (refreshes++ < 2) timer?.refresh();": 1,
    "timer?.unref();": 1,
    "immediate?.unref();": 0.5,
    "for (const end = Date.now() + 3; Date.now() < end; );": 1,
    'throw new Error("LABEL");': 1,
    'Promise.reject(new Error("LABEL"));': 0.5,
}


def timing_program(seed, size=6):
    choices, labels = random.Random(seed), count(1)
    # Each program favours a few forms, so that rare ones meet.
    weights = [weight * choices.choice((0.2, 1, 1, 8)) for weight in _FORMS.values()]

    def block(size):
        lines = []
        while size:
            (form,) = choices.choices(list(_FORMS), weights)
            inner = choices.randrange(size) // choices.choice((1, 2)) if "TASK" in form else 0
            size -= 1 + inner
            form = form.replace("DELAY", choices.choice("111235"))
            form = form.replace("LABEL", str(next(labels)))
            task = f'() => {{ console.log("{next(labels)}"); {block(inner)} }}'
            lines.append(form.replace("TASK", task))
        return " ".join(sorted(lines, key=lambda line: line.startswith("throw")))

    return Program(_PRELUDE + block(size), host="node")
