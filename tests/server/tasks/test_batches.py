from tests.support.people import answer
from tests.support.shapes import stars


def batch(person, count=24, **fields):
    return person.ok("POST", "~/tasks/batch", {"count": count, **fields})["tasks"]


def submit(person, answers):
    return person.ok("POST", "~/submissions", {"answers": answers})["results"]


def answers_to(tasks):
    return [{"task_id": task["id"], **answer(task)} for task in tasks]


def ids(tasks):
    return [task["id"] for task in tasks]


def test_a_batch_is_leased_renewed_handed_back_and_answered(admin):
    manager = admin.with_dataset(stars(5), votes_needed=1)
    other = manager.invite("other")
    tasks = batch(manager, 3)
    assert ids(batch(manager, 4))[:3] == ids(tasks)
    manager.ok("POST", "~/leases/end", {"task_ids": ids(tasks)[:1]})
    assert len(batch(other)) == 2
    renewed = manager.ok("PUT", "~/leases", {"task_ids": ids(tasks)})["results"]
    assert [result["status"] for result in renewed] == [409, 204, 204]
    results = submit(manager, [*answers_to(tasks), {"task_id": 99}, {"task_id": "a"}, 3])
    assert [result["status"] for result in results] == [409, 200, 200, 404, 422, 422]
