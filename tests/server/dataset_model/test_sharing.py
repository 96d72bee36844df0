"""A dataset's model is downloaded, uploaded, and given to another dataset."""

import io
import pickle
import zipfile

import pytest

from midrib.formats.stored.model_card import CARD, WEIGHTS
from midrib.server.features.dataset_model import sharing, sharing_routes
from midrib.server.store.tables import DatasetModel
from tests.support.given_models import model_files, model_proposes, upload_model
from tests.support.shapes import zipped
from tests.support.sites import run_delayed_jobs

FILES = model_files()


def networks(admin, structure="network", source="image"):
    return admin.with_dataset(source=source, structure=structure)


def files_of(site, model):
    with site.read() as db:
        data = site.storage.read(db.get_one(DatasetModel, model["id"]).file)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.sql
def test_a_given_model_outlives_the_dataset_that_it_came_from(site, admin):
    source, receiver = networks(admin), networks(admin, "tree")
    gift = {"to": receiver.dataset}
    assert source.call("POST", "~/model/gifts", gift).status_code == 409
    assert source.call("GET", "~/model/download").status_code == 409
    model_proposes(site, source, [])
    download = source.call("GET", "~/model/download")
    assert zipfile.ZipFile(io.BytesIO(download.content)).namelist() == [CARD, WEIGHTS]
    given = source.ok("POST", "~/model/gifts", gift)
    assert (given["is_given"], given["pictures"]) == (True, 1)
    assert source.ok("POST", "~/model/gifts", gift)["id"] == given["id"]
    source.ok("DELETE", "~")
    source.ok("DELETE", "~", params={"purge": True})
    run_delayed_jobs(site)
    assert files_of(site, given) == FILES


def test_a_model_goes_only_to_a_fitting_dataset_that_the_giver_manages(site, admin):
    source, theirs = networks(admin), networks(admin)
    model_proposes(site, source, [])
    unfit = [source, networks(admin, "shape"), networks(admin, source="shape")]
    for receiver in unfit:
        assert source.call("POST", "~/model/gifts", {"to": receiver.dataset}).status_code == 422
    manager, gift = source.invite("manager", role="manager"), {"to": theirs.dataset}
    assert manager.call("POST", "~/model/gifts", gift).status_code == 404
    code = theirs.ok("POST", "~/invites", {"role": "viewer"})["code"]
    manager.ok("POST", f"/invites/{code}/join")
    assert manager.call("POST", "~/model/gifts", gift).status_code == 403
    assert [each.ok("GET", "~/model")["models"] for each in (theirs, *unfit[1:])] == [[]] * 3


def test_an_upload_keeps_only_the_card_and_the_weights(site, admin):
    in_folder = {f"run/{name}": data for name, data in FILES.items()}
    with_more = in_folder | {"run/notes.txt": b"private", f"__MACOSX/run/{CARD}": b""}
    for files in (FILES, {"Model.ZIP": zipped(with_more)}):
        assert files_of(site, upload_model(networks(admin), files).json()) == FILES


def test_a_bad_upload_is_refused_with_its_reason(admin, monkeypatch):
    manager, shapes = networks(admin), networks(admin, "shape")
    monkeypatch.setattr(sharing, "MAX_MODEL_BYTES", 1000)
    for receiver, files, reason in [
        (manager, {"model.zip": b"PK"}, "no zip"),
        (manager, {CARD: FILES[CARD]}, f"no {WEIGHTS}"),
        (manager, FILES | {CARD: b"{}"}, "card"),
        (manager, FILES | {WEIGHTS: FILES[WEIGHTS][:-1]}, "damaged"),
        (manager, FILES | {WEIGHTS: pickle.dumps({"w": [1.0]})}, "damaged"),
        (manager, {"model.zip": zipped(FILES | {WEIGHTS: bytes(2000)})}, "over the limit"),
        (manager, FILES | {"other.zip": zipped(FILES)}, "several models"),
        (manager, model_files("midrib"), "--model thin"),
        (shapes, FILES, "--model midrib"),
        (shapes, model_files("midrib", backbone="vit_giant_patch14_224"), "only the backbones"),
    ]:
        response = upload_model(receiver, files)
        assert (response.status_code, reason in response.text) == (422, True), response.text
    monkeypatch.setattr(sharing_routes, "MAX_MODEL_BYTES", 100)
    assert upload_model(manager, FILES).status_code == 413
    assert manager.ok("GET", "~/model")["models"] == []
