import cv2
import numpy as np
import pytest

from midrib.server.core.tasks import scoring_job
from tests.support.people import keeping, rung
from tests.support.qualifying import campaign, train
from tests.support.shapes import star


def spider(legs):
    grid = np.zeros((241, 241), np.uint8)
    for angle in np.linspace(0, 2 * np.pi, legs, endpoint=False):
        cv2.line(
            grid, (120, 120), np.int32(120 + 110 * np.array([np.cos(angle), np.sin(angle)])), 1, 7
        )
    return grid > 0


@pytest.mark.parametrize("shape", [star(), spider(16)], ids=["6 limbs", "16 limbs"])
def test_accepting_every_suggestion_fails_and_pruning_like_the_gold_passes(admin, shape):
    manager, like_gold = campaign(admin, shape=shape, training_items=3)
    lazy, careful = manager.invite("lazy"), manager.invite("careful")

    assert train(lazy, 3)["training"]["state"] == "failed"
    assert (lazy.next_task(), lazy.ok("GET", "~/workload")["obstacle"]) == (None, "untrained")
    feedback = train(careful, 3, like_gold)
    assert (feedback["agreement"], feedback["training"]["state"]) == (1, "passed")
    assert careful.next_task()["kind"] == "prune"
    assert manager.progress()["submissions"] == 0


def test_the_gold_is_shown_only_after_an_answer_that_cannot_be_corrected(admin):
    manager, like_gold = campaign(admin, training_items=1)
    person = manager.invite("person")
    task = person.next_task()
    path = f"/tasks/{task['id']}"
    assert person.call("GET", f"{path}/feedback").status_code == 409
    assert person.call("PUT", f"{path}/skip").status_code == 409
    assert [person.submit(task).status_code for _ in range(2)] == [200, 200]
    assert person.call("POST", "~/tasks/next").status_code == 202
    (gold,) = person.ok("GET", f"{path}/feedback")["gold"]
    assert gold == like_gold(task["targets"][0])
    assert person.submit(task, gold).status_code == 409
    manager.wait_for_jobs(lambda: True)
    assert manager.member("person")["training_score"] == 0.8


def test_a_second_round_needs_unseen_gold_and_a_manager_can_waive_it(admin):
    manager, like_gold = campaign(admin, gold=4, training_items=2)
    learner, other = manager.invite("learner"), manager.invite("other")
    for person in (learner, other):
        assert train(person, 2)["training"]["can_try_again"]
        person.ok("POST", "~/training")
    assert train(learner, 2, like_gold)["training"]["state"] == "passed"
    assert [manager.member(name)["training_score"] for name in ("learner", "other")] == [1, None]
    train(other, 2)
    assert other.call("POST", "~/training").status_code == 409
    manager.change_member("other", waive_training=True)
    assert other.next_task()["kind"] == "prune"


def test_gold_that_is_what_the_editor_opens_with_is_counted(admin):
    manager, _ = campaign(admin, gold=1, real=3)
    size = len(manager.item(1)["targets"][0]["opening"])
    assert manager.ok("GET", "~/dashboard")["gold_as_opened"] == 0
    manager.review(size, 1, is_gold=True)
    manager.review(size, 2)
    assert [manager.ok("GET", "~/dashboard")[name] for name in ("gold", "gold_as_opened")] == [2, 1]
    manager.review(size - 1, 1)
    assert manager.ok("GET", "~/dashboard")["gold_as_opened"] == 0


def test_only_a_newcomer_is_trained_and_only_once_there_is_gold(admin):
    manager, _ = campaign(admin, gold=0, real=3, training_items=5)
    early = manager.invite("early")
    assert early.vote()["kind"] == "prune"
    manager.review(4, 2, is_gold=True)
    assert early.next_task()["kind"] == "prune"
    assert train(manager.invite("late"), 1, keeping(4))["training"]["state"] == "passed"


@pytest.mark.sql
def test_hidden_gold_looks_and_behaves_like_any_task(admin, monkeypatch):
    manager, like_gold = campaign(admin, gold=2, real=2, gold_share=0.5, votes_needed=2)
    person, seen = manager.invite("person"), {}
    for kind, chance in (("gold", 0.1), ("real", 0.9)):
        monkeypatch.setattr("random.random", lambda chance=chance: chance)
        before, task = person.ok("GET", "~/workload"), person.next_task()
        (target,), path = task["targets"], f"/tasks/{task['id']}"
        assert (task["item"]["name"] < "item002") == (kind == "gold")
        assert target["id"] > 2**20  # and so not from a counter
        replies = [
            person.call("PUT", f"{path}/lease"),
            person.submit(task, rung(target, 2)),
            person.submit(task, like_gold(target)),
            person.call("GET", f"{path}/feedback"),
            person.call("PUT", f"{path}/flag", {"reason": "Odd"}),
        ]
        after = person.ok("GET", "~/workload")
        seen[kind] = [
            task
            | {
                "id": 0,
                "leased_until": 0,
                "item": task["item"] | {"name": ""},
                "targets": target | {"id": 0},
            },
            [(reply.status_code, reply.text) for reply in replies],
            [after[name] - before[name] for name in ("done", "remaining")],
            person.ok("GET", "~/tasks")[0]["kind"],
        ]
    assert seen["gold"] == seen["real"]
    assert manager.progress()["submissions"] == 1
    figures = manager.member("person")
    assert (figures["gold_answers"], figures["gold_score"]) == (1, 1)
    assert "gold_score" not in person.ok("GET", "~/figures")


def test_with_hidden_gold_the_items_come_in_no_order_and_gold_never_comes_last(admin):
    manager, _ = campaign(admin, gold=3, real=12, gold_share=0.5)
    person = manager.invite("person")
    names = [task["item"]["name"] for task in iter(person.vote, None)]
    real = [name for name in names if name >= "item003"]
    assert (len(real), names[-1]) == (12, real[-1])
    assert real != sorted(real)


def test_a_task_holds_nothing_of_anyone_elses_answer(manager, voters):
    blind = voters[0].next_task()
    voters[1].vote(keeping(2))
    voters[2].vote(keeping(3))
    manager.review(2)
    manager.progress()
    assert voters[0].ok("GET", f"/tasks/{blind['id']}") | {"lost": None} == blind


def test_gold_that_is_corrected_while_an_answer_is_being_scored_decides_its_score(
    admin, monkeypatch
):
    manager, like_gold = campaign(admin, gold=1, training_items=1)
    person, real_agreement = manager.invite("person"), scoring_job.agreement
    item = manager.item()
    task = person.vote(keeping(2))
    corrected = {"id": item["targets"][0]["id"], "tips": rung(item["targets"][0], 2)}
    assert corrected["tips"] != like_gold(task["targets"][0])

    def correct_the_gold_once(*arguments):
        monkeypatch.setattr(scoring_job, "agreement", real_agreement)
        manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": [corrected]})
        return real_agreement(*arguments)

    monkeypatch.setattr(scoring_job, "agreement", correct_the_gold_once)
    person.wait_for_jobs(lambda: True)
    assert person.ok("GET", f"/tasks/{task['id']}/feedback")["agreement"] == 1
