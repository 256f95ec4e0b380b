"""`python -m conformance` is the `loopspec` command."""

from conformance.cli.main import main

if __name__ == "__main__":
    main()
