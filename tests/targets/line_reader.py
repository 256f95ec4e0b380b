"""A teaching simulator, as a command. It reads a line at a time, and knows only basic syntax.

With `--hasty`, the later links of a chain run at once. With `--polite`, it declines what it cannot
read. Each program that it gets is added to seen.jsonl.
"""

import heapq
import json
import sys
from collections import deque
from itertools import count

OPENINGS = ("setTimeout(() => {", "queueMicrotask(() => {", "Promise.resolve().then(() => {")
microtasks, timers, numbers = deque(), [], count()


def read(lines):
    """The statements up to a closing line, and that line."""
    statements = []
    for line in lines:
        if line.startswith("}"):
            return statements, line
        if line in OPENINGS:
            bodies, closing = [], "}).then(() => {"
            while closing == "}).then(() => {":
                body, closing = read(lines)
                bodies.append(body)
            statements.append((bodies, int(closing[3:-2]) if line == OPENINGS[0] else None))
        elif line.startswith('console.log("') and line.count('"') == 2:
            statements.append(line.split('"')[1])
        elif "--polite" in sys.argv:
            sys.exit(77)
    return statements, ""


def run(statements, now, level):
    for statement in statements:
        if isinstance(statement, str):
            print(statement)
            continue
        bodies, delay = statement
        if delay is not None:
            due = now + (max(delay, 4) if level > 5 else delay)
            heapq.heappush(timers, (due, next(numbers), level + 1, bodies[0]))
        elif "--hasty" in sys.argv:
            microtasks.append(bodies[:1])
            for body in bodies[1:]:
                run(body, now, level)
        else:
            microtasks.append(bodies)


script = sys.stdin.read()
with open("seen.jsonl", "a", encoding="utf-8") as seen:
    seen.write(json.dumps(script) + "\n")
timers.append((0, -1, 0, read(line.strip() for line in script.splitlines())[0]))
while timers:
    now, _, level, body = heapq.heappop(timers)
    run(body, now, level)
    while microtasks:
        first, *rest = microtasks.popleft()
        run(first, now, 0)
        if rest:
            microtasks.append(rest)
