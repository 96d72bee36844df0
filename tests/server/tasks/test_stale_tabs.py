"""What the editor is told when a task has changed behind its back."""

from unittest.mock import patch

from tests.support.people import answer, rung
from tests.support.shapes import png, star


def dataset(admin, count=1, **settings):
    files = {f"item{index}.png": png(star()) for index in range(count)}
    manager = admin.with_dataset(files, votes_needed=1, **settings)
    return manager, manager.invite("ann")


def test_a_flag_is_replaced_only_by_someone_who_has_seen_it(admin):
    manager, ann = dataset(admin)
    task = ann.next_task()
    path = f"/tasks/{task['id']}"
    draft = answer(task) | ann.ok("PUT", f"{path}/draft", answer(task))
    for _ in range(2):
        ann.ok("PUT", f"{path}/flag", {"reason": "A hole"})
    for method, route in [("PUT", "draft"), ("PUT", "submission"), ("POST", "advance")]:
        response = ann.call(method, f"{path}/{route}", draft)
        assert (response.status_code, response.json()["code"]) == (409, "stale")
    seen = ann.ok("GET", path)
    assert (seen["state"], seen["version"], manager.item()["votes"]) == ("flagged", 2, 0)
    assert ann.submit(task, version=2).status_code == 200


def test_discarding_a_correction_spares_one_that_another_tab_has_made(admin):
    _, ann = dataset(admin)
    task = ann.vote()
    path = f"/tasks/{task['id']}"
    ann.ok("PUT", f"{path}/draft", answer(task, [0, 1]))
    for version, has_draft in [(1, True), (2, False)]:
        ann.ok("PUT", f"{path}/skip", params={"version": version})
        assert ann.ok("GET", "~/tasks")[0]["has_draft"] == has_draft


def test_a_task_says_why_it_is_no_longer_offered(admin):
    manager, ann = dataset(admin, 3)
    tasks = [ann.next_task()]
    for _ in range(2):
        without = [task["id"] for task in tasks]
        tasks.append(ann.ok("POST", "~/tasks/next", params={"without": without}))

    def reasons():
        return [ann.ok("GET", f"/tasks/{task['id']}")["lost"] for task in tasks]

    manager.ok("DELETE", f"~/members/{manager.member('ann')['id']}/leases")
    manager.ok("GET", "~/workload")
    assert reasons() == [None, None, None]
    manager.vote()
    manager.curate("aside", [manager.item(1)["id"]])
    assert reasons() == [
        "Others took this item while you were away.",
        "A manager has set this item aside.",
        None,
    ]
    assert ann.next_task()["id"] == tasks[2]["id"]


def test_a_corrected_answer_is_listed_first_and_says_that_a_review_stands(admin):
    manager, ann = dataset(admin, 2)
    first, second = ann.vote(), ann.vote()
    ann.submit(first, rung(first["targets"][0], 4))
    manager.review(3)
    listed = [ann.ok("GET", f"/tasks/{task['id']}") for task in ann.ok("GET", "~/tasks")]
    assert [(task["id"], task["is_reviewed"]) for task in listed] == [
        (first["id"], True),
        (second["id"], False),
    ]


def test_hidden_gold_does_not_say_that_it_is_reviewed(admin):
    manager, ann = dataset(admin, 2, gold_share=0.5)
    manager.review(3, is_gold=True)
    with patch("midrib.server.core.tasks.kinds.gold.random.random", return_value=0):
        task = ann.vote()
    assert task["item"]["name"] == "item0"
    assert not ann.ok("GET", f"/tasks/{task['id']}")["is_reviewed"]
