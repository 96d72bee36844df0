import pytest

from midrib.server.jobs.presence import announce_worker


@pytest.fixture(autouse=True)
def _interactive_worker(site):
    with announce_worker(site.database, ["previews"]):
        yield
