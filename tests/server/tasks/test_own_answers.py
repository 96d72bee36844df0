"""Whose an answer is, whether it stands, and what became of it."""

from unittest.mock import patch

from tests.support.people import PASSWORD, answer, keeping, rung
from tests.support.shapes import png, star, stars


def test_a_page_that_expects_someone_else_is_refused_and_changes_nothing(http, manager, voters):
    first, second = (voter.ok("GET", "/me")["id"] for voter in voters[:2])
    http.post("/api/v1/session", json={"username": "second", "password": PASSWORD})

    def call(method, path, expected):
        headers = {"X-Requested-With": "midrib", "X-Midrib-Account": str(expected)}
        return http.request(method, f"/api/v1{path}", headers=headers)

    home = f"/datasets/{manager.dataset}"
    for request in [("POST", f"{home}/tasks/next"), ("GET", "/me"), ("DELETE", "/session")]:
        response = call(*request, expected=first)
        assert (response.status_code, response.json()["code"]) == (401, "someone-else")
    assert voters[2].ok("GET", "~/workload")["remaining"] == 1
    assert call("GET", "/me", second).json()["username"] == "second"


def test_a_task_tells_its_draft_from_its_submission(manager):
    def sizes():
        task = manager.ok("GET", path)
        return [task[key] and len(task[key]["targets"][0]["tips"]) for key in ("saved", "standing")]

    task = manager.next_task()
    path, (target,) = f"/tasks/{task['id']}", task["targets"]
    manager.ok("PUT", f"{path}/draft", answer(task, rung(target, 5)) | {"editor_state": "trail"})
    assert sizes() == [5, None]
    assert manager.ok("GET", path)["saved"]["editor_state"] == "trail"
    manager.submit(task, rung(target, 4), editor_state="trail")
    assert sizes() == [4, 4]
    assert "editor_state" not in manager.ok("GET", path)["standing"]
    manager.ok("PUT", f"{path}/draft", answer(task, rung(target, 3)))
    assert (sizes(), manager.ok("GET", "~/tasks")[0]["has_draft"]) == ([3, 4], True)
    manager.ok("PUT", f"{path}/skip")
    assert (sizes(), manager.ok("GET", "~/tasks")[0]["has_draft"]) == ([4, 4], False)

    review = f"/items/{manager.item()['id']}/review-task"
    path = f"/tasks/{manager.ok('POST', review)['id']}"
    assert sizes() == [None, None]
    manager.review(2)
    manager.progress()
    assert sizes() == [None, 2]


def test_tasks_whose_answers_are_on_their_way_are_not_offered_again(admin):
    manager = admin.with_dataset(stars(3))
    held = []
    for _ in range(3):
        held.append(manager.ok("POST", "~/tasks/next", params={"without": held})["id"])
    assert len(set(held)) == 3
    assert manager.ok("POST", "~/tasks/next", params={"without": held}) is None
    ahead = manager.ok("POST", "~/tasks/next", params={"after": held[0], "without": held[1:2]})
    assert ahead["id"] == held[2]


def test_an_outcome_shows_once_the_item_is_final_and_ends_corrections(manager, voters):
    def has_outcome():
        manager.progress()
        (listed,) = first.ok("GET", "~/tasks")
        response = first.call("POST", f"/tasks/{task['id']}/outcome")
        assert response.status_code == (200 if listed["has_outcome"] else 409)
        return listed["has_outcome"]

    first = voters[0]
    manager.ok("PATCH", "~", {"shows_outcomes": True})
    task = first.vote(keeping(3))
    (target,) = task["targets"]
    voters[1].vote(keeping(5))
    assert not has_outcome()
    manager.ok("PATCH", "~", {"shows_outcomes": False})
    voters[2].vote(keeping(5))
    assert not has_outcome()
    assert first.submit(task, rung(target, 4)).is_success

    manager.ok("PATCH", "~", {"shows_outcomes": True})
    assert has_outcome()
    assert first.ok("POST", f"/tasks/{task['id']}/outcome") == {
        "targets": [{"id": target["id"], "tips": rung(target, 5), "rule": "hints", "votes": 3}]
    }
    assert first.submit(task, rung(target, 4)).is_success
    assert first.submit(task, rung(target, 5)).json()["code"] == "answered"
    votes = manager.item()["targets"][0]["votes"]
    assert sorted(len(vote["tips"]) for vote in votes) == [4, 5, 5]


def test_hidden_gold_is_not_given_away_by_an_outcome(admin):
    settings = {"gold_share": 0.5, "shows_outcomes": True, "votes_needed": 1}
    manager = admin.with_dataset({"gold.png": png(star())}, **settings)
    manager.review(4, is_gold=True)
    manager.upload({"real.png": png(star(5))})
    person = manager.invite("person")
    with patch("random.random", lambda: 0.1):
        task = person.vote()
    assert task["item"]["name"] == "gold"
    person.vote()
    assert manager.progress()["final"] == 2
    assert [listed["has_outcome"] for listed in person.ok("GET", "~/tasks")] == [False, False]
    assert person.call("POST", f"/tasks/{task['id']}/outcome").status_code == 409
