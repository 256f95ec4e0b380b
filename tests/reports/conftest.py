import pytest
from real_chromium import real_chromium


@pytest.fixture(scope="module")
def chromium():
    with real_chromium() as tab:
        yield tab


@pytest.fixture
def tab(chromium):
    """A tab whose pages must raise no error and load nothing that is not there."""
    chromium.size(1280, 900)
    yield chromium
    assert chromium.errors() == []
