"""Fixes and mends edit a traced target's own graph, also if it came from a GT folder."""

import csv
import io

import pytest

from tests.support.fixing import fix, send_fix
from tests.support.geometry.networks import as_opened, axis_of, tip_at
from tests.support.shapes import photograph, saved

# Two dendrites leave the soma. The left has a rising side branch, which crosses the right one.
SWC = b"""1 1 35 8 0 4 -1
2 3 15 20 0 1 1
3 3 15 30 0 1 2
4 3 15 55 0 1 3
5 4 45 20 0 1 1
6 4 45 55 0 1 5
7 2 60 30 0 0.5 3
8 2 72 30 5 0.5 7
"""
KNIFE = {"tool": "knife", "points": [[54, 25], [54, 35]]}
BRIDGE = {"tool": "bridge", "points": [[56, 30], [45, 42]], "radius": 1}
SETTINGS = {"source": "image_and_shape", "structure": "tree", "votes_needed": 1}


@pytest.fixture
def manager(admin):
    picture = saved(photograph().resize((80, 60)), "JPEG")
    return admin.with_dataset({"a.jpg": picture, "a.swc": SWC}, **SETTINGS)


def submit(person, task, **changes):
    assert person.submit(task, targets=[as_opened(task["targets"][0], **changes)]).is_success


def prune_stub(person, task):
    (target,) = task["targets"]
    stub = tip_at(axis_of(target), 52, 30)
    submit(person, task, tips=[tip for tip in target["suggested"] if tip != stub])


def axon(manager):
    """Its parent's label, its length and its projected length."""
    table = manager.export(include="branches").text("branches.csv")
    rows = list(csv.DictReader(io.StringIO(table)))
    (row,) = (row for row in rows if row["label"] == "axon")
    parent = next(each["label"] for each in rows if each["strand"] == row["parent"])
    return parent, float(row["length"]) - float(row["projected_length"])


@pytest.mark.sql
def test_a_volunteer_hangs_a_branch_on_another_parent(manager):
    ada = manager.invite("ada")
    first = ada.next_task()
    task = fix(ada, fix(ada, first, 0, [KNIFE]), 0, [KNIFE, BRIDGE])
    filling = {"tool": "fill", "points": [[30, 20]]}
    assert "no holes" in send_fix(ada, task, 0, [KNIFE, BRIDGE, filling]).json()["detail"]
    undone = fix(ada, task, 0, [], restores=True)
    assert undone["targets"][0]["axis"] == first["targets"][0]["axis"]
    prune_stub(ada, fix(ada, undone, 0, [KNIFE, BRIDGE], restores=True))
    assert axon(manager) == ("apical dendrite", pytest.approx(1))

    before = manager.item()
    manager.ok("POST", f"/items/{before['id']}/prepare", {"holes": "fill"})
    assert manager.item()["targets"] == before["targets"]


def test_a_bridge_that_follows_the_photograph_links_along_its_path(manager):
    path = [[56, 30], [56, 42], [45, 42]]
    curved = BRIDGE | {"points": path, "radii": [2, 2, 2]}
    prune_stub(manager, fix(manager, manager.next_task(), 0, [KNIFE, curved]))
    assert axon(manager)[0] == "apical dendrite"
    assert manager.export().mask("skeleton/a.png")[42, 46:56].all()


def test_a_managers_brush_relinks_it_and_keeps_an_untouched_vote(manager):
    submit(manager, manager.next_task())
    item = manager.item()
    strokes = [
        {"erases": True, "radius": 2, "points": [[19, 30], [39, 30]]},
        {"erases": True, "radius": 2, "points": [[52, 30]]},
        {"radius": 1, "points": [[55, 30], [52, 40], [45, 42]]},
    ]
    mending = {"target_id": item["targets"][0]["id"], "strokes": strokes}
    outlook = manager.ok("POST", f"/items/{item['id']}/mendings/outlook", mending)
    assert outlook["changes_shape"]
    assert outlook["votes"][0]["is_carried"]
    manager.ok("POST", f"/items/{item['id']}/mendings", mending)
    table = manager.export(include="branches").text("branches.csv")
    orders = sorted(
        row["order"] for row in csv.DictReader(io.StringIO(table)) if row["label"] == "axon"
    )
    assert orders == ["0", "1"]  # the piece between the two erasures is a tree of its own
    manager.ok("DELETE", f"/items/{item['id']}/repairs")
    assert axon(manager) == ("basal dendrite", pytest.approx(1))


def test_a_traced_network_from_a_gt_folder_is_relinked_and_keeps_its_pruning(admin, manager):
    task = manager.next_task()
    (target,) = task["targets"]
    pruned = tip_at(axis_of(target), 15, 55)
    submit(manager, task, tips=[tip for tip in target["suggested"] if tip != pruned])
    folder = {"gt.zip": manager.export().fp.getvalue()}
    again = admin.with_dataset(folder, **SETTINGS)
    task = fix(again, again.next_task(), 0, [KNIFE, BRIDGE])
    (target,) = task["targets"]
    axis = axis_of(target)
    assert axis.lines
    assert set(range(axis.tip_count)) - set(target["suggested"]) == {tip_at(axis, 15, 55)}
    prune_stub(again, task)
    assert axon(again) == ("apical dendrite", pytest.approx(1))


def test_an_accepted_proposal_relinks_one_of_two_plants_and_keeps_all_votes(admin):
    def plant(x):
        points = "".join(f'<point x="{x}" y="{y}"/>' for y in (5, 30, 55))
        return f"<plant><root><geometry><polyline>{points}</polyline></geometry></root></plant>"

    files = {
        "a.jpg": saved(photograph().resize((80, 60)), "JPEG"),
        "a.rsml": f"<rsml><metadata/><scene>{plant(15)}{plant(60)}</scene></rsml>".encode(),
    }
    manager = admin.with_dataset(files, **SETTINGS | {"votes_needed": 2})
    ada, bo = manager.invite("ada"), manager.invite("bo")
    task = ada.next_task()
    answers = [as_opened(target) for target in task["targets"]]
    answers[1]["roots"] = [tip_at(axis_of(task["targets"][1]), 60, 55)]
    assert ada.submit(task, targets=answers).is_success
    before = manager.item()

    lateral = {"tool": "bridge", "points": [[60, 20], [75, 30]]}
    assert fix(bo, bo.next_task(), 1, [lateral])["fixes"][0]["applied"] == 0
    (proposal,) = manager.ok("GET", f"/items/{before['id']}/fixes")["proposals"]
    manager.ok("POST", f"/fix-proposals/{proposal['id']}/accept")
    same, relinked = manager.item()["targets"]
    assert (same["axis"], len(same["votes"])) == (before["targets"][0]["axis"], 1)
    (vote,) = relinked["votes"]
    assert (len(vote["tips"]), vote["roots"]) == (3, [tip_at(axis_of(relinked), 60, 55)])
