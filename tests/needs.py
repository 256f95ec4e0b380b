"""Outside programs that some tests need."""

import os

import pytest


def require(found, remedy):
    """Skip on a machine that lacks something. CI installs everything, so there it is a failure."""
    if found:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(f"nothing is skipped in CI: {remedy}")
    pytest.skip(remedy)
