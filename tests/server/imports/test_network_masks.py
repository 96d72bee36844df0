"""How a dataset of networks reads its masks, and what it keeps of its earlier items."""

import numpy as np
import pytest

from midrib.server.store.tables import Item
from tests.server.imports.test_previews import preview, send
from tests.support import network_masks as masks
from tests.support.geometry.networks import crossed
from tests.support.network_masks import BLUE, RED, eight_bit, soft
from tests.support.shapes import png

ARTERY, VEIN = masks.vessels()
FAINT_VEIN = eight_bit(soft(np.maximum(ARTERY, 0.35 * VEIN)))


def networks(admin, files=None, **settings):
    return admin.with_dataset(files, structure="network", votes_needed=1, **settings)


def as_first_imported(manager, site):
    item_id = manager.item()["id"]
    with site.write() as db:
        db.get_one(Item, item_id).reading_version = 1
    manager.ok("POST", f"/items/{item_id}/prepare", {})
    manager.progress()
    return item_id


def test_the_preview_asks_about_faint_strokes_and_the_item_follows_the_answer(admin):
    manager = networks(admin)
    upload = send(manager, {"a.png": FAINT_VEIN})
    asked = preview(manager, upload)
    assert asked["items"] == 0
    manager.ok("PUT", f"{upload}/options", asked["offers"][0]["options"])
    (target,) = preview(manager, upload)["sheet"][0]["targets"]
    manager.ok("POST", f"{upload}/confirm")
    manager.progress()
    shape = manager.finish().mask("shape/a.png")
    assert shape.sum() == target["area"]
    assert shape[VEIN].mean() > 0.9


def test_an_earlier_item_keeps_its_shape_and_its_votes(admin, site):
    files = {"a.png": eight_bit(soft(masks.painted(RED, BLUE, RED, width=2)))}
    manager = networks(admin, files)
    item_id = as_first_imported(manager, site)
    assert manager.finish().mask("shape/a.png")[masks.vessels(2)[1]].mean() < 0.1
    for mode, votes in ("all", 0), ("binary", 1):
        manager.ok("POST", f"/items/{item_id}/prepare", {"masks": mode})
        assert manager.item()["votes"] == votes


def test_an_earlier_item_that_nobody_worked_on_can_get_its_fine_pieces(admin, site):
    manager = networks(admin, {"a.png": png(masks.thick_root_and_fine_pieces())})
    assert manager.item()["targets"][0]["specks_dropped"] == 0
    item_id = as_first_imported(manager, site)
    assert manager.item()["targets"][0]["specks_dropped"] == 12
    manager.ok("POST", f"/items/{item_id}/prepare", {"holes": "small"})
    assert manager.item()["targets"][0]["specks_dropped"] == 0


def test_a_file_that_the_dataset_has_already_raises_no_question(admin):
    manager = networks(admin)
    manager.upload({"a.png": FAINT_VEIN}, masks="binary")
    report = manager.upload({"a.png": FAINT_VEIN})
    assert (report["unchanged"], report["rejected"]) == (1, [])


@pytest.mark.sql
def test_saying_that_strands_never_cross_changes_the_items_that_nobody_worked_on(admin):
    manager = networks(admin, {"a.png": png(crossed(60)), "b.png": png(crossed(90))})
    manager.vote()

    def have_crossings():
        manager.progress()
        items = [manager.item(index) for index in range(len(manager.items()))]
        return [
            (item["votes"], bool(item["targets"][0]["opening_markup"].get("crossings")))
            for item in items
        ]

    manager.ok("PATCH", "~", {"strands_cross": False})
    manager.wait_for_jobs(lambda: (0, True) not in have_crossings())
    manager.upload({"c.png": png(crossed(75))})
    assert sorted(have_crossings()) == [(0, False), (0, False), (1, True)]
    manager.ok("PATCH", "~", {"strands_cross": True})
    manager.wait_for_jobs(lambda: sorted(have_crossings()) == [(0, True), (0, True), (1, True)])
