"""A dataset that has gold, and a round of training on it."""

from tests.support.people import keeping
from tests.support.shapes import png, star


def campaign(admin, gold=3, real=2, shape=None, **settings):
    """Returns the manager, and a way to vote like the gold, which lacks two suggested limbs."""
    files = {f"item{i:03}.png": png(star() if shape is None else shape) for i in range(gold + real)}
    manager = admin.with_dataset(files, **settings)
    size = len(manager.next_task()["targets"][0]["suggested"]) - 2
    for index in range(gold):
        manager.review(size, index, is_gold=True)
    manager.progress()
    return manager, keeping(size)


def train(person, count, *choose):
    tasks = [person.vote(*choose) for _ in range(count)]
    assert [task["kind"] for task in tasks] == ["training"] * count
    person.wait_for_jobs(lambda: True)
    return person.ok("GET", f"/tasks/{tasks[-1]['id']}/feedback")
