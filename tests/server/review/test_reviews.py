import numpy as np

from tests.support.people import keeping, points_of, rung
from tests.support.shapes import disc, png, star, stars


def cast(voters, *sizes):
    return [voter.vote(keeping(size)) for voter, size in zip(voters, sizes, strict=False)]


def decided(manager, name="star"):
    export = manager.export()
    return len(export.endpoints(name)), export.rows[name]["rule"]


def test_no_job_replaces_a_review_and_every_decision_is_kept(manager, voters):
    tasks = cast(voters, 3, 3, 5)
    manager.review(5)
    assert decided(manager) == (5, "review")
    voters[2].submit(tasks[2], rung(tasks[2]["targets"][0], 3))
    manager.ok("PATCH", "~", {"rule": "majority", "votes_needed": 5})
    manager.change_member("first", is_excluded=True)
    assert decided(manager) == (5, "review")
    decisions = manager.item()["targets"][0]["decisions"]
    assert [(d["rule"], d["reviewer"]) for d in decisions[-2:]] == [
        ("review", "admin"),
        ("hints", None),
    ]


def test_a_review_that_comes_while_the_job_runs_is_not_lost(manager, voters, monkeypatch):
    from midrib.server.core.item_jobs import integration_job

    (target,), sketch = cast(voters, 3, 3, 3)[0]["targets"], integration_job.sketch_skeleton

    def review_meanwhile(*arguments):
        monkeypatch.undo()
        choice = {"id": target["id"], "tips": rung(target, 4)}
        manager.ok("POST", "/items/1/reviews", {"targets": [choice]})
        return sketch(*arguments)

    monkeypatch.setattr(integration_job, "sketch_skeleton", review_meanwhile)
    assert [d["rule"] for d in manager.item()["targets"][0]["decisions"]] == ["review"]


def test_a_review_must_be_a_skeleton(manager):
    (target,) = manager.item()["targets"]
    for choice in ({"id": target["id"], "tips": [0]}, {"id": target["id"] + 1, "tips": [0, 1]}):
        assert manager.call("POST", "/items/1/reviews", {"targets": [choice]}).status_code == 422
    assert manager.call("PUT", "/items/1/gold").status_code == 409
    assert manager.item()["is_reviewed"] is False


def test_a_review_task_opens_with_the_decision_and_is_no_vote(manager, voters):
    cast([manager, *voters], 3, 3, 5)
    for suggested, size in ((3, 4), (4, 2)):
        manager.progress()
        task = manager.ok("GET", f"/tasks/{manager.ok('POST', '/items/1/review-task')['id']}")
        (target,) = task["targets"]
        assert (task["kind"], task["saved"], target["suggested"]) == (
            "review",
            None,
            rung(target, suggested),
        )
        manager.submit(task, rung(target, size))
        assert manager.export().endpoints("star") == points_of(target, rung(target, size))
    assert manager.progress()["submissions"] == 3


def test_the_decision_stands_while_more_votes_are_gathered(manager, voters):
    cast(voters, 3, 4, 5)
    manager.review(2)
    manager.progress()
    manager.ok("POST", "/items/1/more-votes", {"count": 2})
    more = [manager.invite(f"more{index}") for index in range(3)]
    more[0].vote(keeping(5))
    assert (decided(manager), manager.progress()["final"]) == ((2, "review"), 1)
    more[1].vote(keeping(5))
    assert (decided(manager), more[2].next_task()) == ((5, "hints"), None)


def test_extra_votes_go_only_where_people_disagree(admin):
    manager = admin.with_dataset(stars(2), votes_needed=2, extra_votes=1)
    voters = [manager.invite(f"voter{index}") for index in range(4)]
    cast(voters, 3, 3)
    cast(voters, 2, 4)
    assert manager.progress()["final"] == 1
    assert voters[2].vote(keeping(4))["item"]["name"] == "star1"
    assert (decided(manager, "star1"), voters[3].next_task()) == ((4, "hints"), None)


def test_switching_extra_votes_off_decides_the_items_that_wait_for_them(manager, voters):
    manager.ok("PATCH", "~", {"extra_votes": 2})
    cast(voters, 2, 4, 6)
    assert manager.progress()["final"] == 0
    manager.ok("PATCH", "~", {"extra_votes": 0})
    assert decided(manager) == (4, "median")


def test_a_change_of_rule_integrates_again(manager, voters):
    for voter, tips in zip(voters, ([0, 1, 2], [0, 1, 3], [0, 2, 3]), strict=True):
        voter.vote(lambda target, tips=tips: tips)
    assert decided(manager) == (3, "median")
    manager.ok("PATCH", "~", {"rule": "majority"})
    assert decided(manager) == (4, "majority")
    assert manager.item()["targets"][0]["decision"]["merged"] == [0, 1, 2, 3]


def test_the_queue_has_the_flagged_first_and_then_the_least_agreement(admin):
    manager = admin.with_dataset(stars(5), votes_needed=2)
    voters = [manager.invite(name) for name in ("first", "second")]
    for sizes in ((4, 4), (2, 4), (3, 4), (2, 3)):
        cast(voters, *sizes)
    voters[0].ok("PUT", f"/tasks/{voters[0].next_task()['id']}/flag", {"reason": "A hole"})
    manager.review(3, index=3)

    def queue():
        return [item["name"] for item in manager.ok("GET", "~/review")["items"]]

    assert queue() == ["star4", "star1", "star2", "star0"]
    manager.ok("DELETE", f"/items/{manager.item(4)['id']}/flags")
    assert queue() == ["star1", "star2", "star0"]


def test_a_hole_is_filled_and_a_speck_dropped_and_both_can_be_undone(admin):
    shape = np.pad(disc(30, hole=6), ((0, 0), (0, 20)))
    body = shape.copy()
    shape[5:9, -9:-5] = True
    manager = admin.with_dataset({"ring.png": png(shape)}, holes="keep", votes_needed=1)
    manager.vote()
    flaws = manager.item()["targets"][0]["flaws"]
    assert [(flaw["kind"], flaw["area"] > 16) for flaw in flaws] == [
        ("hole", True),
        ("speck", False),
    ]
    outside, whole = {"kind": "hole", "point": [0, 0]}, {"kind": "speck", "point": [15, 30]}
    for flaw in (*flaws, outside, whole):
        manager.ok("POST", "/items/1/repairs", {"target": 0, **flaw})
    assert (manager.progress()["submissions"], manager.item()["targets"][0]["flaws"]) == (0, [])
    filled = manager.finish().mask("shape/ring.png")
    assert np.array_equal(filled, body | np.pad(disc(30), ((0, 0), (0, 20))))
    manager.ok("DELETE", "/items/1/repairs")
    manager.progress()
    assert np.array_equal(manager.finish().mask("shape/ring.png"), shape)


def test_a_new_shape_is_neither_reviewed_nor_gold(admin):
    manager = admin.with_dataset({"star.png": png(star())})
    manager.review(4, is_gold=True)
    manager.ok("POST", "/items/1/prepare", {"foreground": "dark"})
    item = manager.item()
    assert (item["state"], item["is_reviewed"], item["is_gold"]) == ("open", False, False)
