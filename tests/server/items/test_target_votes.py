"""Votes are counted for each target, which can be flagged, left out or unusable."""

import csv
import io

import pytest

from tests.support.photographs import with_three_targets
from tests.support.shapes import png, star
from tests.support.sites import run_all_jobs
from tests.support.voting.target_votes import (
    ABSTAINS,
    FLAG,
    UNUSABLE,
    asked,
    decisions_of,
    say,
    targets_saying,
)


@pytest.fixture
def manager(admin):
    return with_three_targets(admin, votes_needed=2, shows_outcomes=True)


def workload(person):
    return person.ok("GET", "~/workload")


def flags_of(item):
    position = {target["id"]: at for at, target in enumerate(item["targets"])}
    return [
        (flag["username"], position[flag["target_id"]], flag["point"]) for flag in item["flags"]
    ]


def review_task(manager):
    opened = manager.ok("POST", f"/items/{manager.item()['id']}/review-task")
    return manager.ok("GET", f"/tasks/{opened['id']}")


def rows_of(export):
    return list(csv.DictReader(io.StringIO(export.text("measures.csv"))))


@pytest.mark.sql
def test_a_flag_costs_only_its_target_a_vote_and_the_next_person_gets_only_that(manager, voters):
    first, second, third = voters
    say(first, 3, FLAG, 3), say(second, 3, 4, 3)
    item = manager.item()
    assert (item["state"], flags_of(item)) == ("open", [("first", 1, [150, 50])])
    assert [len(target["votes"]) for target in item["targets"]] == [2, 1, 2]
    assert manager.ok("GET", "~/review")["count"] == manager.progress()["votes_missing"] == 1
    assert first.next_task() is None

    assert asked(say(third, ABSTAINS, 4, ABSTAINS)) == [False, True, False]
    assert decisions_of(manager.item()) == [(3, 2), (4, 2), (3, 2)]
    assert [manager.member(name)["agreement"] for name in ("first", "third")] == [1, 1]
    export = manager.export(include="history")
    assert [row["votes"] for row in rows_of(export)] == ["2", "2", "2"]
    assert "legs" not in export.text("history/stars.json")  # free text could identify a person

    manager.change_member("first", is_excluded=True)
    assert not manager.item()["is_flagged"]
    manager.change_member("first", is_excluded=False)
    assert manager.item()["is_flagged"]
    manager.ok("DELETE", f"/items/{item['id']}/flags")
    assert (manager.item()["flags"], manager.item()["state"]) == ([], "final")


def test_a_correction_adds_keeps_or_withdraws_a_flag(manager, voters):
    person, path = voters[0], f"/items/{manager.item()['id']}"
    task = say(person, 3, FLAG, 3)
    manager.ok("DELETE", f"{path}/flags")
    say(person, 4, FLAG, 3, task=task)
    assert not manager.item()["is_flagged"]
    say(person, FLAG, 3, 3, task=task)
    seen = manager.item()
    assert flags_of(seen) == [("first", 0, [150, 50])]
    say(person, FLAG, FLAG, 3, task=task)
    assert manager.call("DELETE", f"{path}/flags?version={seen['version']}").status_code == 409
    say(person, FLAG, FLAG, ABSTAINS, task=task)
    assert (manager.item()["votes"], workload(person)["done"]) == (0, 0)
    say(person, 3, 3, 3, task=task)
    assert (manager.item()["flags"], workload(person)["done"]) == ([], 1)


@pytest.mark.sql
@pytest.mark.parametrize("ending", ["votes", "skips", "abstains"])
def test_someone_who_abstained_is_asked_again_when_the_target_wants_a_vote(manager, voters, ending):
    first, second, third = voters
    say(first, 3, FLAG, 3), say(second, 3, 4, 3)
    task = say(third, ABSTAINS, 4, ABSTAINS)
    manager.change_member("first", is_excluded=True)
    assert (workload(third)["remaining"], manager.items(only="stuck")) == (1, {})

    again = third.next_task()
    assert (again["id"], again["state"], asked(again)) == (task["id"], "open", [True] * 3)
    saved = again["saved"]["targets"]
    assert [target["tips"] for target in saved[::2]] == [
        t["suggested"] for t in again["targets"][::2]
    ]
    assert len(saved[1]["tips"]) == 4
    assert not any("abstains" in target for target in saved)
    assert manager.next_task() is None  # the slot is held
    assert len(manager.item()["targets"][1]["votes"]) == 2
    if ending == "skips":
        third.ok("PUT", f"/tasks/{task['id']}/skip")
    else:
        say(third, *((3, 4, 3) if ending == "votes" else (ABSTAINS, 4, ABSTAINS)), task=again)
    assert (third.next_task(), workload(third)["done"], workload(third)["remaining"]) == (
        None,
        1,
        0,
    )
    assert list(manager.items(only="stuck")) == ([] if ending == "votes" else ["stars"])
    assert manager.item()["state"] == ("final" if ending == "votes" else "open")


def test_people_at_work_together_share_out_the_votes_that_each_target_lacks(manager, voters):
    say(manager, 3, FLAG, ABSTAINS)
    tasks = [person.next_task() for person in voters]
    assert [task and asked(task) for task in tasks] == [[True] * 3, [False, True, True], None]
    voters[0].ok("POST", "~/leases/end", {"task_ids": [tasks[0]["id"]]})
    say(voters[1], 3, 3, 3)
    assert asked(voters[0].next_task()) == [False, True, True]


def test_an_answer_without_a_vote_earns_nothing_and_frees_its_slot(manager, voters):
    first, second, third = voters
    say(first, ABSTAINS, ABSTAINS, ABSTAINS), say(second, FLAG, FLAG, FLAG)
    assert [(w["done"], w["skipped"]) for w in map(workload, voters[:2])] == [(0, 1), (0, 0)]
    assert manager.progress()["votes_missing"] == 2
    assert manager.next_task()
    task = say(third, 3, 3, 3)
    withdrawal = targets_saying(task, ABSTAINS, ABSTAINS, ABSTAINS)
    assert third.submit(task, targets=withdrawal).status_code == 422
    assert manager.item()["votes"] == 1


def test_a_target_that_everyone_flags_waits_for_the_manager(manager, voters):
    for person in voters:
        say(person, 3, FLAG, 3)
    late, path = manager.invite("late"), f"/items/{manager.item()['id']}"
    assert (late.next_task(), workload(late)["held_by_others"]) == (None, 0)
    assert manager.ok("GET", "~/review")["count"] == 1
    assert manager.call("POST", f"{path}/decide").status_code == 409

    manager.ok("DELETE", f"{path}/flags")
    task = late.next_task()
    assert asked(task) == [False, True, False]
    late.ok("PUT", f"/tasks/{task['id']}/skip")
    assert list(manager.items(only="stuck")) == ["stars"]
    assert manager.ok("POST", "~/decide") == {"count": 0}
    say(late, ABSTAINS, 2, ABSTAINS, task=task)
    assert manager.ok("POST", "~/decide") == {"count": 1}
    assert decisions_of(manager.item()) == [(3, 3), (2, 1), (3, 3)]


def test_flagging_a_target_does_not_send_its_photograph_back_to_outlining(admin):
    manager = admin.with_dataset({"a.png": png(star())}, source="image")
    manager.outline(star())
    manager.progress()
    task = manager.next_task()
    path, body = (
        f"/tasks/{task['id']}/flag",
        {"reason": "Cut", "target_id": task["targets"][0]["id"]},
    )
    for wrong in ({"target_id": 1}, {"point": [161, 0]}, {"target_id": None, "point": [1, 1]}):
        assert manager.call("PUT", path, body | wrong).status_code == 422
    for _ in range(2):
        manager.ok("PUT", path, body | {"point": [160, 0]})
    item = manager.item()
    assert (item["state"], flags_of(item)) == ("open", [("admin", 0, [160, 0])])
    assert manager.submit(task, version=task["version"]).status_code == 409  # from another tab
    manager.ok("POST", f"/items/{item['id']}/outline")
    assert manager.next_task()["outlining"]["reasons"] == ["Cut"]


def test_a_target_is_one_thing_only_and_a_review_leaves_none_open(manager):
    task = manager.next_task()
    for said in (FLAG | UNUSABLE, {"unusable": False}, UNUSABLE | {"tips": [99]}):
        assert manager.submit(task, targets=targets_saying(task, 3, said, 3)).status_code == 422
    review = review_task(manager)
    assert manager.submit(review, targets=targets_saying(task, 3, FLAG, 3)).status_code == 422


@pytest.mark.sql
def test_a_majority_drops_a_target_and_a_review_has_the_last_word(manager, voters):
    manager.ok("PATCH", "~", {"votes_needed": 3})
    first, second, third = voters
    task = say(first, UNUSABLE, UNUSABLE, 3)
    say(second, UNUSABLE, 2, 3), say(third, 3, 4, 3)
    item = manager.item()
    # The one vote against the second target is left out, so that the other two are merged.
    assert decisions_of(item) == [("unusable", 3), (4, 3), (3, 3)]
    assert item["targets"][0]["decision"]["agreement"] == pytest.approx(1 / 3, abs=1e-5)
    assert first.ok("POST", f"/tasks/{task['id']}/outcome")["targets"][0]["unusable"]
    for _ in ("drawn", "from the cache"):
        assert [(r["label"], r["rule"]) for r in rows_of(manager.export())] == [
            ("six", "merged"),
            ("seven", "hints"),
        ]
    view, release = manager.release("1", include=["history"])
    assert (view["card"]["targets"], len(rows_of(release))) == (2, 2)
    axes = release.json("history/stars.json")["axes"]
    assert [axis.get("unusable") for axis in axes] == [True, None, None]
    assert not release.mask("shape/stars.png")[:, :101].any()

    editor = review_task(manager)
    assert editor["targets"][0]["suggested"]
    assert editor["standing"]["targets"][0]["unusable"]
    say(manager, 2, UNUSABLE, UNUSABLE, task=editor)
    assert decisions_of(manager.item()) == [(2, 3), ("unusable", 3), ("unusable", 3)]
    assert [row["label"] for row in rows_of(manager.export())] == ["five"]
    everything = targets_saying(task, UNUSABLE, UNUSABLE, UNUSABLE)
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": everything})
    assert (manager.item()["state"], rows_of(manager.export())) == ("final", [])


def test_gold_that_is_unusable_scores_those_who_say_so(manager, voters):
    item = manager.item()
    gold = {"targets": targets_saying(item, 3, UNUSABLE, 3), "is_gold": True}
    manager.ok("POST", f"/items/{item['id']}/reviews", gold)
    manager.ok("PATCH", "~", {"training_items": 1})
    tasks = [say(voters[0], 3, UNUSABLE, 3), say(voters[1], 3, 3, UNUSABLE)]
    manager.progress()
    feedback = [
        p.ok("GET", f"/tasks/{t['id']}/feedback") for p, t in zip(voters, tasks, strict=False)
    ]
    assert [each["agreement"] for each in feedback] == [1, pytest.approx(1 / 3)]
    assert feedback[0]["unusable"] == [False, True, False]


def test_a_mend_asks_again_only_for_what_was_said_of_the_old_shape(manager, voters):
    first, second, _ = voters
    say(first, FLAG, FLAG, 3), say(second, 3, UNUSABLE, UNUSABLE)
    item = manager.item()
    stroke = {"radius": 4, "points": [[151, 50], [195, 95]]}
    mend = {"target_id": item["targets"][1]["id"], "strokes": [stroke]}
    manager.ok("POST", f"/items/{item['id']}/mendings", mend)
    item = manager.item()
    assert flags_of(item) == [("first", 0, [150, 50])]
    assert [len(target["votes"]) for target in item["targets"]] == [1, 0, 2]
    task = first.next_task()
    assert ["flag" in target for target in task["saved"]["targets"]] == [True, False, False]
    say(first, 3, 2, 3, task=task), say(second, 3, 2, UNUSABLE)
    assert decisions_of(manager.item()) == [(3, 2), (2, 2), (3, 2)]
    assert workload(first)["done"] == 1


def test_a_persons_data_has_their_flags_and_erasure_keeps_only_their_votes(site, manager, voters):
    person = voters[0]
    task = say(person, 3, FLAG, 3)
    say(person, 4, FLAG, 3, task=task)
    assert "The legs touch." in person.call("GET", "/me/data").text
    person.ok("POST", "/me/erasure", {"votes": "keep", "password": "a long password"})
    run_all_jobs(site)
    item = manager.item()
    assert (item["is_flagged"], [len(t["votes"]) for t in item["targets"]]) == (False, [1, 0, 1])
    with site.read() as db:
        for table in ("tasks", "submissions"):
            assert "legs" not in str(
                db.connection().exec_driver_sql(f"SELECT * FROM {table}").all()
            )


def test_a_flag_on_hidden_gold_reaches_review_and_the_other_targets_are_scored(admin, monkeypatch):
    manager = with_three_targets(admin, gold_share=0.5)
    manager.review(3, is_gold=True)
    manager.upload({"real.png": png(star()), "real_mask.png": png(star())})
    monkeypatch.setattr("random.random", lambda: 0)
    say(manager.invite("first"), 3, FLAG, UNUSABLE)
    assert flags_of(manager.item()) == [("first", 1, [150, 50])]
    assert manager.member("first")["gold_score"] == 0.5
