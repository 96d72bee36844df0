"""The store of files: what it costs on S3, and what is said when its settings are wrong."""

import os
from contextlib import closing

import pytest
from s3fs import S3FileSystem

from midrib.errors import OutageError
from midrib.server.core.access.identity import Identity
from midrib.server.core.dataset_settings import NewDataset
from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.features.datasets.actions import create_dataset
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib.server.store.outages import StoreSettingError, outage_message
from midrib.server.store.ownership import claim_if_free
from midrib.server.store.storage import Storage
from midrib.server.store.sweep import sweep
from midrib.server.store.tables import Illustration
from tests.support.servers import free_port, run
from tests.support.services import s3_server


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("store") / "s3") as server_variables:
        yield server_variables


@pytest.fixture
def storage_with(variables, monkeypatch):
    def storage(**changes):
        for name, value in (variables | changes).items():
            monkeypatch.setenv(name, value)
        S3FileSystem.clear_instance_cache()
        return Storage(os.environ["MIDRIB_STORAGE_URL"])

    yield storage
    S3FileSystem.clear_instance_cache()


def test_a_small_file_costs_one_request_each_way(storage_with):
    storage, requests = storage_with(), []
    storage.check()
    assert storage._files.find("midrib") == []
    # Not "before-send", which also counts the retries that a busy store asks for.
    storage._files.s3.meta.events.register(
        "before-call", lambda params, **_: requests.append(params["method"])
    )
    for data in (b"", b"a skeleton"):
        assert storage.read(storage.put(data)) == data
    assert requests == ["PUT", "GET"] * 2

    digest = storage.put(large := os.urandom(9 * 2**20))
    assert storage.open(digest).read() == large
    requests.clear()
    assert (storage.put(large), requests) == (digest, ["HEAD"])
    with pytest.raises(FileNotFoundError):
        storage.read("0" * 64)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MIDRIB_STORAGE_URL", "s3://absent/files"),
        ("AWS_ACCESS_KEY_ID", "unknown"),
        ("AWS_SECRET_ACCESS_KEY", "wrong"),
        ("AWS_ENDPOINT_URL", "127.0.0.1"),
    ],
)
def test_a_wrong_setting_is_named_at_start_and_at_work(storage_with, name, value):
    storage = storage_with(**{name: value})
    for attempt in (storage.check, lambda: storage.read("0" * 64)):
        with pytest.raises(StoreSettingError) as failure:
            attempt()
        assert name in outage_message(failure.value)  # so a request gets 503, and a job waits


def test_a_store_that_is_unreachable_is_no_wrong_setting(storage_with):
    with pytest.raises(OutageError, match="not answering"):
        storage_with(AWS_ENDPOINT_URL=f"http://127.0.0.1:{free_port()}").check()


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "a file").touch()
    with pytest.raises(StoreSettingError, match="MIDRIB_STORAGE_URL"):
        Storage(str(tmp_path / "a file")).check()


def test_a_server_with_a_missing_bucket_stops_in_one_line(storage_with, tmp_path):
    storage_with()
    result = run(["serve", "--port", "0"], tmp_path, storage_url="s3://absent/files")
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "lacks the bucket that MIDRIB_STORAGE_URL" in line) == (2, True)


def test_a_sweep_on_s3_frees_only_what_is_neither_referenced_nor_pinned(storage_with, tmp_path):
    url = {"MIDRIB_STORAGE_URL": f"{storage_with()._location}-swept"}
    storage_with(**url)
    with closing(Site(Settings(data_dir=tmp_path))) as site:
        migrate(site.database)
        ensure_admin(site)
        claim_if_free(site.database, site.storage)
        storage = site.storage
        named, unused = storage.put(b"named"), [storage.put(b"%d" % n) for n in range(20)]
        with site.write() as db:
            dataset = create_dataset(db, Identity(1, "admin", True), NewDataset(name="A"))
            db.add(Illustration(dataset_id=dataset.dataset_id, digest=named, media_type=""))
        storage.move_to_trash([named, unused[0]])
        assert storage.read(named) == storage.open(named).read() == b"named"
        with storage.pins.scope():
            pinned = storage.put(b"pinned")
            assert sweep(site.database, storage) == {pinned}
        assert (set(storage.digests()), storage.trashed_digests()) == ({named, pinned}, [])
        assert storage.pins.pinned_digests() == set()
