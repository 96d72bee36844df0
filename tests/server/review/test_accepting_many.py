"""A manager accepts a screen of decisions, and never one that they have not seen."""

import pytest
from sqlalchemy import event

from tests.support.people import keeping, rung
from tests.support.photographs import with_three_targets
from tests.support.shapes import png, star, stars


def decided(manager, **query):
    manager.progress()
    return manager.ok("GET", "~/review/decided", params=query)


def accept(manager, items):
    seen = [
        {
            "id": item["id"],
            "version": item["version"],
            "decisions": [target["decision_id"] for target in item["targets"]],
        }
        for item in items
    ]
    return [
        result["status"] for result in manager.ok("POST", "~/reviews", {"items": seen})["results"]
    ]


def paged(manager, **query):
    """The items' names, read one at a time."""
    names = []
    while items := decided(manager, targets=1, **query)["items"]:
        names += [item["name"] for item in items]
        query["after"] = items[-1]["id"]
    return names


@pytest.mark.sql
def test_only_what_is_still_as_it_was_seen_is_accepted(admin):
    manager = admin.with_dataset(stars(6), votes_needed=1)
    voter, colleague = manager.invite("voter"), manager.invite("colleague", "manager")
    tasks = {task["item"]["name"]: task for task in iter(lambda: voter.vote(keeping(3)), None)}
    items = decided(manager)["items"]
    paths, of = [f"/items/{item['id']}" for item in items], [tasks[item["name"]] for item in items]

    assert voter.submit(of[1], rung(of[1]["targets"][0], 4)).is_success
    colleague.review(5, index=2)
    colleague.ok("POST", f"{paths[3]}/more-votes", {})
    flag = {"id": of[4]["targets"][0]["id"], "flag": {"reason": "Odd"}}
    assert voter.submit(of[4], targets=[flag]).is_success
    manager.progress()
    other = admin.with_dataset({"star.png": png(star())}, votes_needed=1)
    other.vote()
    items[5] = decided(other)["items"][0]

    assert accept(manager, items) == [
        *("accepted", "changed", "reviewed", "changed", "flagged", "gone")
    ]
    manager.progress()
    reviews = [manager.ok("GET", path)["review"] for path in paths]
    assert [r and (r["reviewer"], len(r["targets"][0]["tips"])) for r in reviews] == [
        *(("admin", 3), None, ("colleague", 5), None, None, None)
    ]
    assert not other.item()["is_reviewed"]
    now = decided(manager)
    assert (now["count"], now["flagged"]) == (2, 1)
    assert [len(item["targets"][0]["tips"]) for item in now["items"]] == [4, 3]
    twice = {"items": [{"id": 1, "version": "", "decisions": []}] * 2}
    assert manager.call("POST", "~/reviews", twice).status_code == 422


def test_a_photograph_comes_whole_and_is_accepted_with_its_unusable_target(admin):
    manager = with_three_targets(admin, votes_needed=1)
    task = manager.next_task()
    targets = [{"id": target["id"], "tips": rung(target, 3)} for target in task["targets"]]
    targets[1] = {"id": targets[1]["id"], "unusable": True}
    assert manager.submit(task, targets=targets).is_success
    (item,) = decided(manager, targets=1)["items"]
    shown = [(t["label"], len(t["tips"]), "unusable" in t) for t in item["targets"]]
    assert shown == [("five", 3, False), ("six", 0, True), ("seven", 3, False)]
    assert accept(manager, [item | {"targets": item["targets"][:2]}]) == ["changed"]
    assert accept(manager, [item]) == ["accepted"]
    decisions = [target["decision"] for target in manager.item()["targets"]]
    assert [(d["rule"], d["unusable"]) for d in decisions] == [
        *(("review", False), ("review", True), ("review", False))
    ]


@pytest.mark.sql
def test_the_doubtful_come_first_and_no_order_is_sorted_for_a_request(admin, site):
    files = {f"{name}.png": png(star(6, 101 + 2 * n)) for n, name in enumerate("abcdef")}
    manager = admin.with_dataset(files, votes_needed=2)
    voters = [manager.invite(name) for name in ("first", "second")]
    answers = {"a": (6, 6), "b": (5, 6), "c": (6, None), "d": (6, 6), "e": (2, 6), "f": (6, 6)}
    for index, voter in enumerate(voters):
        while task := voter.next_task():
            (target,), size = task["targets"], answers[task["item"]["name"]][index]
            vote = {"tips": rung(target, size)} if size else {"unusable": True}
            if index and task["item"]["name"] in "df":
                voter.ok("PUT", f"/tasks/{task['id']}/flag", {"reason": "Odd"})
            else:
                assert voter.submit(task, targets=[{"id": target["id"], **vote}]).is_success
    ids = {name: item["id"] for name, item in manager.items().items()}
    manager.ok("POST", f"/items/{ids['d']}/decide")
    manager.ok("DELETE", f"/items/{ids['d']}/flags")
    manager.curate("label", [ids["b"], ids["d"]], label="ant")
    manager.curate("label", [ids["a"], ids["c"], ids["e"]], label="bee")

    plans = []

    def explain(connection, cursor, statement, parameters, *_):
        if "items.awaits_review = 1" in statement:  # as it is written for SQLite
            plans.append(
                str(cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall())
            )

    event.listen(site.database.engine, "before_cursor_execute", explain)
    assert paged(manager) == list("cebad")
    assert paged(manager, order="label") == list("bdace")
    queue = [manager.ok("GET", "~/review", params={"offset": at, "limit": 3}) for at in (0, 3)]
    assert [item["name"] for page in queue for item in page["items"]] == list("fcebad")
    assert plans or site.database.engine.name != "sqlite"
    assert [plan for plan in plans if "ix_items_review_by" not in plan or "TEMP" in plan] == []
