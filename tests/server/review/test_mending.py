import math

import numpy as np
import pytest

from midrib.server.core.items.geometry.mend_preview import preview_mend
from midrib.server.core.items.mending import Stroke
from midrib.server.store.tables import Item
from tests.support.geometry.networks import as_opened, axis_of, lattice, segment_at, tip_at
from tests.support.people import keeping
from tests.support.shapes import png, star

ACROSS_THE_GAP = [{"radius": 4, "points": [[250, 60], [270, 60]]}]


def mend(manager, strokes):
    item = manager.item()
    body = {"target_id": item["targets"][0]["id"], "strokes": strokes}
    manager.ok("POST", f"/items/{item['id']}/mendings", body)
    return manager.item()


@pytest.fixture
def manager(admin):
    gapped = lattice()
    gapped[50:70, 255:265] = False
    return admin.with_dataset({"a.png": png(gapped)}, structure="network", labels=["vein"])


def label(person, x, y, how="submission"):
    """Cuts the left rung as well."""
    task = person.next_task()
    axis = axis_of(target := task["targets"][0])
    markup = {"cuts": [segment_at(axis, 100, 130)], "labels": {"vein": [segment_at(axis, x, y)]}}
    person.ok("PUT", f"/tasks/{task['id']}/{how}", {"targets": [as_opened(target, **markup)]})


def test_votes_are_carried_over_a_mend_and_the_rest_are_asked_again(manager, site):
    ann, bo, cy = map(manager.invite, ("ann", "bo", "cy"))
    label(ann, 160, 200)
    label(bo, 240, 60)
    label(cy, 160, 200, "draft")
    preview = preview_mend(site, manager.item()["id"], 0, [Stroke(**ACROSS_THE_GAP[0])])
    assert [(vote.username, vote.is_carried) for vote in preview.votes] == [
        ("ann", True),
        ("bo", False),
    ]

    (target,) = mend(manager, ACROSS_THE_GAP)["targets"]
    axis = axis_of(target)
    cuts, labels = [segment_at(axis, 100, 130)], {"vein": [segment_at(axis, 160, 200)]}
    (transferred,) = target["votes"]
    assert (transferred["voter"]["username"], transferred["cuts"], transferred["labels"]) == (
        "ann",
        cuts,
        labels,
    )
    assert len(transferred["tips"]) == 4
    assert ann.next_task() is None
    assert ann.ok("GET", "~/workload")["done"] == manager.member("ann")["submissions"] == 1

    for person, expected_labels in ((bo, None), (cy, labels)):
        task = person.next_task()
        (saved,) = task["saved"]["targets"]
        assert (saved["id"], saved["cuts"], saved.get("labels")) == (
            target["id"],
            cuts,
            expected_labels,
        )
        person.ok("PUT", f"/tasks/{task['id']}/submission", task["saved"])
    assert manager.export().mask("skeleton/a.png")[55:65, 260].any()


def test_undoing_a_mend_brings_the_earlier_votes_back(manager):
    label(manager.invite("bo"), 240, 60)
    before = manager.item()
    assert mend(manager, ACROSS_THE_GAP)["votes"] == 0
    manager.ok("DELETE", f"/items/{before['id']}/repairs")
    assert manager.item()["targets"] == before["targets"]


def test_a_shapes_decision_survives_the_erasing_of_a_limb(admin):
    manager = admin.with_dataset({"a.png": png(star())}, votes_needed=1)
    (old,) = manager.vote(keeping(5))["targets"]
    before = manager.export().endpoints("a")
    erased = mend(manager, [{"erases": True, "radius": 25, "points": [before[0]]}])
    assert (erased["state"], erased["votes"]) == ("final", 1)
    assert erased["targets"][0]["id"] != old["id"]
    after = manager.export().endpoints("a")
    assert all(math.dist(point, before[0]) < 35 for point in after if point not in before)
    assert [point for point in before if point not in after] == before[:1]


def test_an_imported_skeleton_is_mended_with_its_shape(admin):
    line = np.zeros((40, 100), bool)
    line[20, 5:45] = line[20, 55:95] = True
    shape = np.logical_or.reduce([np.roll(line, by, axis=0) for by in range(-2, 3)])
    files = {"shapes/a.png": png(shape), "skeletons/a.png": png(line)}
    manager = admin.with_dataset(files, source="skeleton", structure="network")
    (target,) = mend(manager, [{"radius": 2, "points": [[44, 20], [55, 20]]}])["targets"]
    axis = axis_of(target)
    assert [axis.tip_point(tip_at(axis, x, 20)) for x in (40, 60)] == [(5, 20), (94, 20)]


def test_a_mend_of_an_old_shape_is_refused_and_erasing_all_can_be_undone(manager):
    item = manager.item()
    everything = [{"erases": True, "radius": 200, "points": [[0, 130], [320, 130]]}]
    assert "erases all" in mend(manager, everything)["failure"]
    body = {"target_id": item["targets"][0]["id"], "strokes": ACROSS_THE_GAP}
    assert manager.call("POST", f"/items/{item['id']}/mendings", body).status_code == 409
    manager.ok("DELETE", f"/items/{item['id']}/repairs")
    assert manager.item()["state"] == "open"


def test_an_older_item_keeps_its_cleaning_so_that_its_votes_return(admin, site):
    shape = np.zeros((200, 600), bool)
    shape[::20] = shape[1::20] = shape[2::20] = shape[:183, :3] = True
    shape[190, 100:112] = True  # a speck by its area alone
    manager = admin.with_dataset({"a.png": png(np.pad(shape, 5))}, votes_needed=1)
    item_id = manager.item()["id"]
    with site.write() as db:
        db.get_one(Item, item_id).is_cleaned_by_width = False
    manager.ok("POST", f"/items/{item_id}/prepare", {})
    assert manager.item()["targets"][0]["specks_dropped"] == 1
    manager.vote()
    for holes, votes in (("keep", 0), ("small", 1)):
        manager.ok("POST", f"/items/{item_id}/prepare", {"holes": holes})
        assert manager.item()["votes"] == votes


def test_more_brush_work_than_a_worker_can_do_in_time_is_refused_at_once(manager):
    item = manager.item()
    stroke = {"radius": 200, "points": [[0, 0], [320, 260]] * 500}

    def send(route, count):
        body = {"target_id": manager.item()["targets"][0]["id"], "strokes": [stroke] * count}
        return manager.call("POST", f"/items/{item['id']}/{route}", body)

    for route in ("mendings/outlook", "mendings"):
        assert "too much for one mend" in send(route, 100).json()["detail"]
    assert send("mendings", 20).status_code == 204
    assert "With its earlier mends" in send("mendings", 20).json()["detail"]
