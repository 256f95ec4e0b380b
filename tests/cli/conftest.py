import pytest


@pytest.fixture(autouse=True)
def _always(in_an_empty_folder):
    """The commands write into the current folder."""
