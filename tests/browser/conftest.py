import pytest


@pytest.fixture(scope="session")
def lab():
    """One JupyterLab and one Chromium for the whole run. Mark the test `browser`."""
    from tests.browser.lab import running_lab

    with running_lab() as running:
        yield running
