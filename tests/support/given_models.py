"""A dataset's model and its proposals, for the tests that never run it."""

import json

from sqlalchemy import select

from midrib.formats.files.rle import Rle
from midrib.formats.stored.model_card import CARD, WEIGHTS, RunSettings
from midrib.formats.stored.outlines import Proposal, Proposals
from midrib.server.core.dataset_model.models import current_model
from midrib.server.core.items.proposals import set_proposals, store_proposals
from midrib.server.store.tables import DatasetModel, Item
from tests.support.shapes import zipped


def model_files(model="thin", **settings):
    """Both files are well formed, but the weights are of no network."""
    card = {
        "format_version": 2,
        "settings": RunSettings.of(model, **settings).model_dump(),
        "data": {"sha256": "0" * 64, "pictures": 1},
        "progress": {},
        "device": "cpu",
        "versions": {},
        "threshold": 0.5,
        "scores": {},
    }
    header = json.dumps({"w": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}}).encode()
    weights = len(header).to_bytes(8, "little") + header + bytes(8)
    return {CARD: json.dumps(card).encode(), WEIGHTS: weights}


def upload_model(manager, files):
    return manager.call("POST", "~/model/upload", files=[("files", each) for each in files.items()])


def model_proposes(site, manager, masks_by_item):
    """A new current model proposes for the items in turn, except where None is given."""
    data = zipped(model_files())
    with site.write() as db:
        if earlier := current_model(db, manager.dataset):
            earlier.state, earlier.file = "replaced", None
        model = DatasetModel(dataset_id=manager.dataset, state="current", is_given=True)
        model.file, model.size, model.picture_keys = site.storage.put(data), len(data), ["key"]
        db.add(model)
        db.flush()
        items = db.scalars(select(Item).filter_by(dataset_id=manager.dataset).order_by(Item.id))
        for item, masks in zip(items.all(), masks_by_item, strict=True):
            if masks is not None:
                found = [Proposal(label="", score=0.9, shape=Rle.of(mask)) for mask in masks]
                proposals = Proposals(proposals=found, made_by="dataset", model_id=model.id)
                set_proposals(db, item, store_proposals(site.storage, proposals))
        return model.id
