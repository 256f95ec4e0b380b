"""Prints a Markdown table: `python -m benchmarks [speed] [scaling] [search] [fuzzing]`."""

import os
import platform
import sys
from importlib import import_module

if __name__ == "__main__":
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}\n")
    print("| Figure | Measured |\n|---|---|")
    for name in sys.argv[1:] or ["speed", "scaling", "search", "fuzzing"]:
        for figure in import_module(f"benchmarks.{name}").figures():
            print(figure, flush=True)
