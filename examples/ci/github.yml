# Copy to .github/workflows/event-loop.yml. Replace OWNER with the account that hosts loopspec,
# `main` with a commit that you trust, and the target with your own.
name: Event loop

on: [push, pull_request]

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: OWNER/loopspec@main
        with:
          targets: simulator.py:Loop
