"""Relabelling, dropping and restoring one target of a photograph."""

import pytest

from tests.support.people import keeping, rung
from tests.support.photographs import LABELS, with_three_targets
from tests.support.shapes import png, star


@pytest.fixture
def manager(admin):
    return with_three_targets(admin, votes_needed=2)


def path_of(manager, label):
    item = manager.item()
    target = next(
        candidate
        for candidate in item["targets"] + item["dropped_targets"]
        if candidate["label"] == label
    )
    return f"/items/{item['id']}/targets/{target['id']}"


def graph(manager):
    targets = manager.export().json("graph/stars.json")["targets"]
    return {target["label"]: target["endpoints"] for target in targets}


def test_the_other_targets_keep_their_votes_and_all_comes_back(manager):
    manager.invite("a").vote(keeping(3)), manager.invite("b").vote(keeping(3))
    before = graph(manager)
    manager.ok("PUT", f"{path_of(manager, 'seven')}/label", {"label": "last"})
    for label in ("five", "six"):
        manager.ok("DELETE", path_of(manager, label))
    manager.ok("POST", f"/items/{manager.item()['id']}/prepare", {})
    assert graph(manager) == {"last": before["seven"]}
    assert (manager.member("a")["submissions"], manager.progress()["submissions"]) == (1, 2)

    for label in ("five", "six"):
        manager.ok("POST", f"{path_of(manager, label)}/restore")
    assert list(graph(manager).items()) == list(
        zip(["five", "six", "last"], before.values(), strict=True)
    )
    assert manager.progress()["submissions"] == 2


def test_a_vote_from_while_a_target_was_dropped_opens_again_with_its_choices(manager):
    early, late = manager.invite("early"), manager.invite("late")
    early.vote(keeping(3))
    manager.ok("DELETE", path_of(manager, "six"))
    assert [target["label"] for target in late.vote(keeping(4))["targets"]] == ["five", "seven"]
    manager.ok("POST", f"{path_of(manager, 'six')}/restore")
    assert [len(target["votes"]) for target in manager.item()["targets"]] == [2, 1, 2]
    assert (manager.progress()["submissions"], early.next_task()) == (2, None)
    five, six, seven = (task := late.next_task())["targets"]
    saved = [target["tips"] for target in task["saved"]["targets"]]
    assert saved == [rung(five, 4), six["suggested"], rung(seven, 4)]


def test_a_review_and_its_gold_mark_are_transferred_even_past_no_target_at_all(manager):
    manager.review(2, is_gold=True)
    before = graph(manager)
    for label in LABELS:
        manager.ok("DELETE", path_of(manager, label))
    assert manager.progress()["without_targets"] == 1
    for label in LABELS:
        manager.ok("POST", f"{path_of(manager, label)}/restore")
    assert (graph(manager), manager.item()["is_gold"]) == (before, True)


def test_a_mend_reaches_the_target_that_is_shown(manager):
    manager.ok("DELETE", path_of(manager, "five"))
    item = manager.item()
    strokes = [{"radius": 3, "points": [[150, 50], [105, 95]]}]
    mending = {"target_id": item["targets"][0]["id"], "strokes": strokes}
    manager.ok("POST", f"/items/{item['id']}/mendings", mending)
    pairs = zip(item["targets"], manager.item()["targets"], strict=True)
    assert [old["sketch"] == new["sketch"] for old, new in pairs] == [False, True]


def test_a_csv_labels_single_targets_as_measures_csv_numbers_them(manager):
    manager.ok("DELETE", path_of(manager, "five"))
    curation = manager.curate_from(b"name,target,label\nstars,1,'=odd\nstars,2,x\nstars,0,six")
    assert manager.items()["stars"]["labels"] == ["six", "=odd"]
    assert curation["notes"] == ["Row 3 is left out. Its item has no target 2. They count from 0."]


def test_outlining_again_starts_from_the_curated_targets_and_a_new_label_loses_no_vote(admin):
    manager = admin.with_dataset({"a.png": png(star())}, source="image", votes_needed=1)
    manager.outline(star(4), star(6), label="blob")
    manager.progress(), manager.vote()
    manager.ok("DELETE", path_of(manager, "blob"))
    manager.curate("label", label="star")
    manager.ok("POST", f"/items/{manager.item()['id']}/outline")
    task = manager.next_task()
    assert [outline["label"] for outline in task["outlining"]["outlines"]] == ["star"]
    manager.outline(star(6), task=task, label="sea star")
    assert (manager.progress()["final"], manager.export().rows["a"]["label"]) == (1, "sea star")


def test_a_restore_is_undone_by_dropping_again(manager):
    manager.ok("DELETE", path_of(manager, "six"))
    manager.invite("a").vote(keeping(3)), manager.invite("b").vote(keeping(3))
    manager.review(2, is_gold=True)
    before = graph(manager)
    manager.ok("POST", f"{path_of(manager, 'six')}/restore")
    assert manager.progress()["final"] == 0
    manager.ok("DELETE", path_of(manager, "six"))
    assert (graph(manager), manager.item()["votes"], manager.item()["is_gold"]) == (before, 2, True)


def test_votes_return_with_their_shapes_though_no_revision_had_just_those(manager):
    manager.invite("a").vote(keeping(3)), manager.invite("b").vote(keeping(3))
    item, strokes = manager.item(), [{"radius": 9, "points": [[150, 5], [150, 30]], "erases": True}]
    mending = {"target_id": item["targets"][1]["id"], "strokes": strokes}
    manager.ok("POST", f"/items/{item['id']}/mendings", mending)
    manager.ok("DELETE", path_of(manager, "five"))
    manager.ok("DELETE", f"/items/{item['id']}/repairs")
    assert [target["votes"] for target in manager.item()["targets"]] == [
        target["votes"] for target in item["targets"][1:]
    ]


def test_dropping_a_target_revives_no_review_that_votes_have_replaced(manager):
    manager.review(2)
    manager.ok("DELETE", path_of(manager, "five"))
    more_votes = f"/items/{manager.item()['id']}/more-votes"
    manager.ok("POST", more_votes, {"count": 2})
    manager.invite("a").vote(keeping(4)), manager.invite("b").vote(keeping(4))
    manager.progress()
    manager.ok("POST", more_votes, {"count": 2})
    manager.ok("DELETE", path_of(manager, "six"))
    assert (len(graph(manager)["seven"]), manager.item()["is_reviewed"]) == (4, False)
