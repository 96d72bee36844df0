"""What tests may need from outside. A test skips, with the reason, when its need is not met."""

import gc
import importlib
import os
from pathlib import Path

import pytest

from midrib.models import availability
from midrib.models.settings import ModelSettings
from tests.support.databases import new_database, postgres_server_url
from tests.support.services import redis_server

_OUTER_FIXTURES = {"downloaded_models", "outside_tools"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")
    parser.addoption(
        "--full",
        action="store_true",
        help="Also run the tests that are marked `full`, and every server test on PostgreSQL.",
    )


def pytest_configure():
    gc.set_threshold(50_000)  # at the usual 700, collecting takes a sixth of the time


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk all that the imports made


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker("real_data")
        if _OUTER_FIXTURES.intersection(item.fixturenames) or _repeats_on_postgres(item):
            item.add_marker("full")
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[item for item in items if _is_full(item)])
        items[:] = [item for item in items if not _is_full(item)]


def _repeats_on_postgres(item):
    """Whether this is the PostgreSQL copy of a test that is not about the database itself."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    databases = [parameters.get(fixture) for fixture in ("site", "database_url")]
    return "postgresql" in databases and not item.get_closest_marker("sql")


def _is_full(item):
    return item.get_closest_marker("full") is not None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Would be skipped: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("MIDRIB_") and not name.startswith("MIDRIB_TEST_"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("MIDRIB_TEST_DATA")):
        pytest.skip("MIDRIB_TEST_DATA does not name a folder of public datasets")
    return Path(folder)


@pytest.fixture(scope="session")
def outside_tools():
    """In an environment of their own, since cffconvert needs old libraries."""
    if not (folder := os.environ.get("MIDRIB_TEST_OUTSIDE_TOOLS")):
        pytest.skip("MIDRIB_TEST_OUTSIDE_TOOLS does not name cffconvert's and mlcroissant's folder")
    return Path(folder)


@pytest.fixture(scope="session")
def torch():
    if not availability.are_installed():
        pytest.skip("the extra `models` is not installed")
    return importlib.import_module("torch")


@pytest.fixture(scope="session")
def downloaded_models(torch):
    from huggingface_hub import hf_hub_download

    settings = ModelSettings()
    try:
        for name in (settings.proposal_model, settings.sam_model):
            hf_hub_download(name, "model.safetensors")
    except Exception as error:
        pytest.skip(f"the models cannot be downloaded: {error}")


@pytest.fixture(scope="session")
def backbone(torch):
    from huggingface_hub import hf_hub_download

    torch.set_num_threads(1)  # beside other tests, a second one would only spin
    try:
        hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
    except Exception as error:
        pytest.skip(f"the backbone cannot be downloaded: {error}")


@pytest.fixture
def postgres_url():
    """A new, empty database."""
    with new_database(postgres_server_url()) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.db'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def redis_url(tmp_path):
    with redis_server(tmp_path) as service:
        yield service.url
