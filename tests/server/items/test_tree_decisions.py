"""How the votes on networks and trees are decided."""

import networkx
import pytest
from sqlalchemy import func, select, update

from midrib.server.core.items import lifecycle
from midrib.server.store.tables import Item, Target
from tests.server.items.test_networks import vote
from tests.support.geometry.networks import as_opened, axis_of, lattice, segment_at, tip_at
from tests.support.shapes import png

SIDES = {"left": (100, 130), "right": (220, 130), "top": (160, 60), "bottom": (160, 200)}


def on_the_lattice(admin, structure="tree", **settings):
    """Returns the manager, and what makes a vote that cuts the named sides of the loop."""
    manager = admin.with_dataset({"a.png": png(lattice())}, structure=structure, **settings)
    axis = axis_of(manager.item()["targets"][0])
    roots = [tip_at(axis, 20, 60)] if structure == "tree" else []

    def cutting(*sides):
        cuts = sorted(segment_at(axis, *SIDES[side]) for side in sides)
        return {"cuts": cuts, "roots": roots, "crossings": []}

    return manager, cutting


def decision_of(manager):
    return manager.item()["targets"][0]["decision"]


def exported_graph(manager):
    return networkx.parse_graphml(manager.export(include="graphml").text("graphml/a.graphml"))


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        ({}, "paper"),
        ({"structure": "network"}, "majority"),
        ({"structure": "tree"}, "majority"),
        ({"structure": "tree", "rule": "paper"}, "paper"),
    ],
)
def test_the_default_rule_follows_the_structure(admin, settings, rule):
    assert admin.ok("POST", "/datasets", {"name": "A", **settings})["rule"] == rule


def test_each_cut_of_a_network_goes_by_majority_by_default(admin):
    manager, cutting = on_the_lattice(admin, "network")
    tips = manager.item()["targets"][0]["opening"]
    vote(manager.invite("ann"), **cutting("left"), tips=tips[1:])
    vote(manager.invite("bo"), **cutting("left"), tips=tips[:-1])
    vote(manager.invite("cy"), **cutting("right"))
    decision = decision_of(manager)
    assert (decision["cuts"], decision["tips"]) == (cutting("left")["cuts"], tips)


def test_three_votes_that_open_a_loop_at_three_places_give_a_tree(admin):
    manager, cutting = on_the_lattice(admin)
    for name, side in ("ann", "left"), ("bo", "right"), ("cy", "top"):
        vote(manager.invite(name), **cutting(side))
    assert (manager.item()["state"], decision_of(manager)["rule"]) == ("final", "repaired")
    assert networkx.is_tree(exported_graph(manager))
    assert manager.export().rows["a"]["rule"] == "repaired"


@pytest.mark.sql
@pytest.mark.parametrize("sides", [(), ("left", "right")], ids=["loop", "loose part"])
def test_votes_that_make_no_tree_wait_for_a_review_and_are_no_gt(admin, sides):
    manager, cutting = on_the_lattice(admin, votes_needed=1)
    vote(ann := manager.invite("ann"), **cutting(*sides))
    manager.upload({"b.png": png(lattice()[:, ::-1][:120])})
    vote(ann)
    item, progress = manager.item(), manager.progress()
    assert (item["state"], decision_of(manager)["tree_faults"]) == ("reviewing", 1)
    assert (progress["items"], progress["final"], progress["reviewing"]) == (2, 1, 1)
    assert [each["name"] for each in manager.ok("GET", "~/review")["items"]] == ["a", "b"]
    assert list(manager.export().rows) == ["b"]
    left_out = manager.report("~/release-outlook")["left_out"]
    assert left_out["reviewing"]["names"] == ["a"]

    (target,) = item["targets"]
    tree = {"id": target["id"], "tips": target["opening"], **cutting("left")}
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": [tree]})
    assert (manager.progress()["final"], manager.progress()["reviewing"]) == (2, 0)
    assert networkx.is_tree(exported_graph(manager))


def test_more_votes_can_make_a_tree_and_an_exclusion_takes_it_away_again(admin):
    manager, cutting = on_the_lattice(admin, votes_needed=1)
    vote(manager.invite("ann"), **cutting())
    manager.ok("POST", f"/items/{manager.item()['id']}/more-votes", {"count": 1})
    vote(manager.invite("bo"), **cutting("top"))
    assert (manager.item()["state"], decision_of(manager)["cuts"]) == (
        "final",
        cutting("top")["cuts"],
    )
    manager.change_member("bo", is_excluded=True)
    assert manager.item()["state"] == "reviewing"


def test_equal_votes_that_make_no_tree_do_not_stop_early(admin):
    manager, cutting = on_the_lattice(admin, stop_early=True)
    for name in "ann", "bo":
        vote(manager.invite(name), **cutting())
    assert manager.item()["state"] == "open"
    vote(manager.invite("cy"), **cutting("right"))
    assert (manager.item()["state"], decision_of(manager)["rule"]) == ("final", "repaired")


def test_equal_trees_still_stop_early(admin):
    manager, cutting = on_the_lattice(admin, stop_early=True)
    for name in "ann", "bo":
        vote(manager.invite(name), **cutting("left"))
    assert (manager.item()["state"], manager.progress()["votes_missing"]) == ("final", 0)


def test_what_an_earlier_version_decided_stands_until_its_votes_or_its_rule_change(admin, site):
    manager, cutting = on_the_lattice(admin, votes_needed=1, rule="paper")
    vote(manager.invite("ann"), **cutting())
    manager.progress()
    with site.write() as db:  # its keys did not say that a tree was asked for
        unchecked = func.replace(Item.decision_key, "/tree", "")
        db.execute(update(Item).values(decision_key=unchecked, tree_check=None))
        lifecycle.refresh_status(db, db.scalars(select(Item.id)).all())
    assert manager.item()["state"] == "final"
    assert not networkx.is_tree(exported_graph(manager))
    manager.ok("PATCH", "~", {"rule": "majority"})
    assert manager.item()["state"] == "reviewing"


@pytest.mark.parametrize("voters", [["ann"], ["ann", "bo", "cy"]])
def test_a_node_that_an_older_target_lacks_is_left_out_of_its_decision(admin, site, voters):
    manager, cutting = on_the_lattice(admin, votes_needed=len(voters))
    with site.write() as db:
        target = db.scalar(select(Target))
        network = dict(target.network)
        unknown, target.network = network.pop("node_count"), network
    tree = cutting("left")
    vote(manager.invite(voters[0]), **tree | {"roots": [unknown], "breaks": [unknown]})
    for name in voters[1:]:
        vote(manager.invite(name), **tree)
    decision = decision_of(manager)
    assert manager.item()["state"] == "final"
    assert unknown not in decision.get("roots", []) + decision.get("breaks", [])


def test_a_label_that_was_removed_meanwhile_is_dropped_from_an_answer(admin):
    manager, _ = on_the_lattice(admin, "network", labels=["artery", "vein"], votes_needed=1)
    task = (ann := manager.invite("ann")).next_task()
    targets = [as_opened(task["targets"][0], labels={"artery": [0], "vein": [1]})]
    ann.ok("PUT", f"/tasks/{task['id']}/draft", {"targets": targets})
    manager.ok("PATCH", "~", {"labels": ["vein"]})
    assert ann.submit(task, targets=targets).status_code == 200
    assert decision_of(manager)["labels"] == {"vein": [1]}


def test_edits_count_the_markup(admin):
    manager, cutting = on_the_lattice(admin, "network", labels=["vein"], votes_needed=1)
    vote(manager.invite("ann"), **cutting("left"), labels={"vein": [0, 1]})
    timeline = manager.ok("GET", "~/dashboard")["timeline"]
    assert [moment["edits"] for moment in timeline if moment["edits"] is not None] == [3]
