"""A target that does what each program says. Its argument is `lines` or the program's file."""

import json
import os
import sys
import time
from pathlib import Path


def misbehave(script):
    if script == "hang":
        time.sleep(60)
    if script == "die":
        sys.exit("out of cheese")
    if script == "abort":
        os.abort()
    if script == "decline":
        print("chained then is not simulated", file=sys.stderr)
        sys.exit(77)
    while script == "flood":
        print("x" * 100_000)


def serve():
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "hello":
            print(os.environ.get("HELLO", '{"type": "hello", "format": 1}'), flush=True)
            continue
        script = request["script"]
        misbehave(script)
        result = {"type": "result", "id": request["id"], "log": [str(os.getpid()), line]}
        if script.startswith("{"):
            result |= json.loads(script)
        print("Welcome!" if script == "garbage" else json.dumps(result), flush=True)
        if result.get("last"):
            return


if sys.argv[1:] == ["lines"]:
    serve()
else:
    program = Path(sys.argv[1]).read_bytes() if sys.argv[1:] else sys.stdin.buffer.read()
    sys.stdout.buffer.write(program)
    sys.stdout.flush()
    misbehave(program.decode())
