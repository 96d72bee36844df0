"""Datasets whose attention checks a test can tell, and volunteers who work through a grid."""

from tests.support.people import rung
from tests.support.shapes import png, strokes


def tripod(variant):
    """Three long limbs, all of which the suggestion has."""
    ends = (35 + variant % 10, 5), (5, 60 + variant // 10), (70, 66)
    return strokes(*((38, 42, *end) for end in ends), size=(76, 76), width=7)


def with_tripods(admin, count, folders=("",), **settings):
    names = (f"{folders[n * len(folders) // count]}{n:02}.png" for n in range(count))
    files = {name: png(tripod(n)) for n, name in enumerate(names)}
    grid = {"workspace": "grid", "extra_tips": 0, "check_share": 0.25, "learns": False}
    return admin.with_dataset(files, **grid | settings)


def is_check(task):
    return len(task["targets"][0]["suggested"]) < 3


def batch(person, count=8, **fields):
    return person.ok("POST", "~/tasks/batch", {"count": count, **fields})["tasks"]


def carefully(target):
    return {"tips": rung(target, 3)}


def carelessly(target):
    return {"tips": target["suggested"]}


def confirm(person, tasks, choose=carefully, **fields):
    """Returns the reply's workload."""
    answers = [
        {"task_id": task["id"], "targets": [{"id": t["id"], **choose(t)} for t in task["targets"]]}
        for task in tasks
    ]
    reply = person.ok("POST", "~/submissions", {"answers": [a | fields for a in answers]})
    assert {result["status"] for result in reply["results"]} == {200}, reply
    return reply["workload"]


def work_through(person, choose=carefully, count=8, **fields):
    """Confirms screens until there are no more, and returns them."""
    screens = []
    while tasks := batch(person, count):
        confirm(person, tasks, choose, **fields)
        screens.append(tasks)
    return screens
