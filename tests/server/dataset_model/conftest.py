import pytest

from midrib.server.jobs.presence import announce_worker
from tests.support.dataset_models import StandIn


@pytest.fixture
def with_models(site, torch):
    with announce_worker(site.database, ["gpu"]):
        yield


@pytest.fixture
def stand_in(with_models, monkeypatch):
    stand_in = StandIn()
    for name in ("learn", "load_learned"):
        monkeypatch.setattr(f"midrib.models.detectors.learning.{name}", getattr(stand_in, name))
    return stand_in
