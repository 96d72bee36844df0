"""Answers that say something different of each target."""

from tests.support.people import rung

UNUSABLE, ABSTAINS = {"unusable": True}, {"abstains": True}
FLAG = {"flag": {"reason": "The legs touch.", "point": [150, 50]}}


def asked(task):
    return [target["is_asked"] for target in task["targets"]]


def targets_saying(task, *said):
    """For each target in turn, the size of a rung, or the fields in place of a skeleton."""
    return [
        {"id": target["id"], **({"tips": rung(target, each)} if isinstance(each, int) else each)}
        for target, each in zip(task["targets"], said, strict=True)
    ]


def say(person, *said, task=None):
    """Answers the next task, or `task`, and returns it."""
    task = task or person.next_task()
    person.ok("PUT", f"/tasks/{task['id']}/submission", {"targets": targets_saying(task, *said)})
    return task


def decisions_of(item):
    """For each target, its number of tips or "unusable", and its number of votes."""
    decisions = (target["decision"] for target in item["targets"])
    return [
        ("unusable" if each["unusable"] else len(each["tips"]), each["votes"]) for each in decisions
    ]
