"""A gap in an imported skeleton can be closed, although the shape round it is unbroken."""

import numpy as np
import pytest

from tests.support.fixing import fix, send_fix
from tests.support.shapes import png

ACROSS = [[49, 20], [70, 20]]
BRIDGE = {"tool": "bridge", "points": ACROSS, "radius": 2}


@pytest.fixture
def manager(admin):
    shape, skeleton = np.zeros((2, 40, 120), bool)
    shape[12:29, 10:110], skeleton[20, 18:50], skeleton[20, 70:102] = True, True, True
    files = {"shapes/bar.png": png(shape), "skeletons/bar.png": png(skeleton)}
    return admin.with_dataset(files, source="skeleton", votes_needed=2)


def tip_count(target):
    return target["axis"]["tip_count"]


def test_a_mend_closes_it_and_an_undo_opens_it_again(manager):
    manager.invite("ada").vote()
    (before,) = (item := manager.item())["targets"]
    path = f"/items/{item['id']}"
    mending = {"target_id": before["id"], "strokes": [{"radius": 2, "points": ACROSS}]}
    assert manager.ok("POST", f"{path}/mendings/outlook", mending)["changes_shape"]
    manager.ok("POST", f"{path}/mendings", mending)
    (mended,) = manager.item()["targets"]
    assert (tip_count(before), tip_count(mended), len(mended["votes"])) == (4, 2, 1)

    manager.ok("POST", f"{path}/prepare", {})
    assert manager.item()["targets"] == [mended]
    again = mending | {"target_id": mended["id"]}
    assert not manager.ok("POST", f"{path}/mendings/outlook", again)["changes_shape"]
    manager.ok("DELETE", f"{path}/repairs")
    assert manager.item()["targets"] == [before]


def test_a_volunteers_bridge_closes_it_and_can_be_undone(manager):
    ada = manager.invite("ada")
    task = fix(ada, ada.next_task(), 0, [BRIDGE])
    assert tip_count(task["targets"][0]) == 2
    assert "adds nothing" in send_fix(ada, task, 0, [BRIDGE, BRIDGE]).json()["detail"]
    assert tip_count(fix(ada, task, 0, [], restores=True)["targets"][0]) == 4


def test_a_fix_proposal_ends_when_another_has_changed_the_skeleton(manager):
    ada, bo = manager.invite("ada"), manager.invite("bo")
    tasks = ada.next_task(), bo.next_task()
    for person, task in zip((ada, bo), tasks, strict=True):
        assert fix(person, task, 0, [BRIDGE])["fixes"][0]["applied"] == 0
    path = f"/items/{manager.item()['id']}/fixes"
    first, _ = manager.ok("GET", path)["proposals"]
    manager.ok("POST", f"/fix-proposals/{first['id']}/accept")
    assert tip_count(manager.item()["targets"][0]) == 2
    assert manager.ok("GET", path)["proposals"] == []
