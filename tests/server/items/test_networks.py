import csv
import io

import networkx
import pytest

from midrib.skeleton.axis.tree import AxisTree
from tests.support.geometry.networks import as_opened, axis_of, lattice, plant, segment_at, tip_at
from tests.support.people import Export
from tests.support.shapes import png

NETWORK = {"structure": "network", "labels": ["artery", "=vein"], "pixel_size": 0.5, "unit": "mm"}


def branches_of(manager):
    return list(
        csv.DictReader(io.StringIO(manager.export(include="branches").text("branches.csv")))
    )


def vote(person, **changes):
    task = person.next_task()
    response = person.submit(task, targets=[as_opened(task["targets"][0], **changes)])
    assert response.status_code == 200, response.text
    return task


def test_three_votes_become_labelled_branches_in_millimetres(admin):
    manager = admin.with_dataset({"a.png": png(lattice())}, **NETWORK)
    axis = axis_of(manager.item()["targets"][0])
    left, right = segment_at(axis, 100, 130), segment_at(axis, 220, 130)
    vote(manager.invite("ann"), cuts=[left], labels={"=vein": [right]})
    vote(manager.invite("bo"), cuts=[left], labels={"artery": [right]})
    task = vote(manager.invite("cy"), labels={"=vein": [right]})
    assert task.items() >= NETWORK.items()

    decision = manager.item()["targets"][0]["decision"]
    assert (decision["cuts"], decision["labels"]) == ([left], {"=vein": [right]})
    (rung,) = (row for row in branches_of(manager) if row["label"])
    assert (rung["label"], rung["unit"]) == ("'=vein", "mm")
    assert (float(rung["length"]), float(rung["mean_width"])) == pytest.approx((69, 4.5), abs=1)
    export = manager.export(include="graphml,history")
    assert networkx.is_tree(networkx.parse_graphml(export.text("graphml/a.graphml")))
    assert not export.mask("skeleton/a.png")[130, 95:105].any()
    assert export.json("history/a.json")["submissions"][0]["targets"][0]["cuts"] == [left]


def test_tips_alone_mean_no_markup_and_empty_sets_change_nothing(admin):
    manager = admin.with_dataset({"a.png": png(plant())}, structure="tree", votes_needed=1)
    task = manager.vote()
    (target,) = task["targets"]
    assert target["markup"].keys() == {"crossings", "roots"}
    empty = as_opened(target, cuts=[], crossings=[], roots=[], labels={})
    assert manager.submit(task, targets=[empty]).json() == {"version": 1}
    assert "crossings" not in manager.item()["targets"][0]["decision"]
    assert manager.item()["targets"][0]["decision"]["tree_faults"] == 1  # the laterals' loop


def test_markup_that_cannot_be_is_refused_with_its_cause(admin):
    manager = admin.with_dataset({"a.png": png(lattice())}, **NETWORK | {"structure": "tree"})
    task = manager.next_task()
    (target,) = task["targets"]
    axis, tips = axis_of(target), target["suggested"]
    loop = sorted(AxisTree(axis).loop_segments)
    for changes, message in [
        ({"cuts": [segment_at(axis, 40, 60)]}, "on no loop"),
        ({"cuts": loop, "tips": [], "roots": []}, "leave nothing"),
        ({"crossings": [[0, 999]]}, "no segment 999"),
        ({"crossings": [[-1, 0]]}, "no segment -1"),
        ({"crossings": [[1, 1]]}, "twice"),
        ({"tips": tips[1:], "roots": tips[:1]}, "not among the tips"),
        ({"labels": {"nerve": [0]}}, "'nerve' is not one"),
        ({"labels": {"artery": [0], "=vein": [0]}}, "two labels"),
    ]:
        response = manager.submit(task, targets=[as_opened(target, **changes)])
        assert (response.status_code, message in response.json()["detail"]) == (422, True), changes
    assert manager.progress()["submissions"] == 0


@pytest.mark.parametrize(("structure", "markup"), [("shape", "cuts"), ("network", "roots")])
def test_markup_needs_its_structure(admin, structure, markup):
    manager = admin.with_dataset({"a.png": png(lattice())}, structure=structure)
    task = manager.next_task()
    response = manager.submit(task, targets=[as_opened(task["targets"][0], **{markup: [0]})])
    assert (response.status_code, "need a dataset of" in response.text) == (422, True)
    assert "structure tree" in manager.call("GET", "~/export?include=swc").json()["detail"]


@pytest.mark.parametrize(
    "settings",
    [
        {"pixel_size": 0.5},
        {"unit": "mm"},
        {"pixel_size": 0, "unit": "mm"},
        {"labels": ["artery"]},
        {"structure": "network", "labels": ["a\ufffeb"]},
        {"structure": "network", "labels": ["vein", "Vein"]},
        {"structure": "tree", "is_study": True},
    ],
)
def test_settings_that_do_not_fit_make_no_dataset(admin, settings):
    assert admin.call("POST", "/datasets", {"name": "A", **settings}).status_code == 422
    assert admin.ok("GET", "/datasets") == []


def test_an_items_scale_comes_before_the_datasets_and_a_release_keeps_its_own(admin):
    manager = admin.with_dataset({"a.png": png(lattice())}, **NETWORK, votes_needed=1)
    task, path = manager.vote(), f"/items/{manager.item()['id']}/scale"
    in_mm = float(branches_of(manager)[0]["length"])
    release = manager.ok("POST", "~/releases", {"name": "v1", "include": ["branches"]})

    def first_branch():
        row = branches_of(manager)[0]
        return round(float(row["length"]) / in_mm, 3), row["unit"]

    manager.ok("PUT", path, {"pixel_size": 20, "unit": "µm"})
    assert first_branch() == (40, "µm")
    assert manager.ok("GET", f"/tasks/{task['id']}")["unit"] == "µm"
    manager.ok("PUT", path, {"pixel_size": None})
    manager.ok("PATCH", "~", {"pixel_size": None})
    assert first_branch() == (2, "px")
    released = Export(
        io.BytesIO(manager.call("GET", f"/releases/{release['id']}/download").content)
    )
    assert ",mm," in released.text("branches.csv")


def test_a_label_stays_once_an_answer_has_it(admin):
    manager = admin.with_dataset({"a.png": png(lattice())}, **NETWORK)
    vote(manager, labels={"artery": [0]})
    manager.ok("PATCH", "~", {"labels": ["artery"]})
    assert manager.call("PATCH", "~", {"labels": ["vein"]}).status_code == 409
    manager.ok("PATCH", "~", {"labels": ["vein", "artery"]})


def test_a_review_and_its_gold_hold_the_markup(admin):
    manager = admin.with_dataset({"a.png": png(plant())}, structure="tree", training_items=1)
    item = manager.item()
    (target,) = item["targets"]
    gold = {"id": target["id"], "tips": target["opening"], **target["opening_markup"]}
    gold["roots"] = [tip_at(axis_of(target), 60, 250)]
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": [gold], "is_gold": True})
    assert manager.item()["targets"][0]["decision"]["roots"] == gold["roots"]
    assert manager.ok("GET", "~/dashboard")["gold_as_opened"] == 0

    ann = manager.invite("ann")
    path = f"/tasks/{vote(ann)['id']}/feedback"
    manager.progress()
    feedback = ann.ok("GET", path)
    assert feedback["markups"][0]["roots"] == gold["roots"]
    assert feedback["agreement"] < 1


def test_lists_of_networks_carry_no_geometry(admin):
    manager = admin.with_dataset({"a.png": png(lattice())}, structure="network")
    (item,) = manager.ok("GET", "~/items")
    assert ("sketches" in item, item["target_count"]) == (False, 1)
    assert manager.ok("GET", f"/items/{item['id']}/sketches")[0]["skeleton"].count("M") == 8
