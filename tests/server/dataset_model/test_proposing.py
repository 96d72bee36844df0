"""Who gets which proposals, and which picture comes next."""

import pytest
from sqlalchemy import event, select

from midrib.formats.files.rle import Rle
from midrib.server.store.tables import Item
from tests.support.dataset_models import (
    BAR,
    FORK,
    finish_next,
    learning_dataset,
    model_states,
    outline_task,
    pictures,
    run_model_jobs,
    skip_general_model,
)
from tests.support.proposals import propose, propose_for_item
from tests.support.sites import expire_leases


def assistance(person, task):
    return person.ok("GET", f"/tasks/{task['id']}/assistance")


@pytest.mark.sql
def test_held_and_drafted_tasks_keep_their_proposals_and_are_offered_the_newer(
    site, admin, stand_in
):
    manager = learning_dataset(admin, 6)
    finish_next(site, manager)
    drafter, holder, absent = people = [manager.invite(name) for name in "abc"]
    tasks = {person: outline_task(person) for person in people}
    draft = {"outlines": [{"shape": Rle.of(BAR).model_dump(), "proposal": 0}]}
    drafter.ok("PUT", f"/tasks/{tasks[drafter]['id']}/draft", draft)
    before = {person: assistance(person, tasks[person]) for person in people}
    finish_next(site, manager)
    last = outline_task(manager)
    expire_leases(site)
    holder.ok("PUT", f"/tasks/{tasks[holder]['id']}/lease")
    assert manager.outline(FORK, task=last).is_success
    run_model_jobs(site)

    assert assistance(absent, tasks[absent])["model_id"] == 2
    for person in (drafter, holder):
        kept = assistance(person, tasks[person])
        assert kept | {"newer": None} == before[person]
        assert kept["newer"]["proposals"] != kept["proposals"]
    path = f"/tasks/{tasks[holder]['id']}/proposals"
    assert holder.call("PUT", path, {"id": kept["proposals_id"]}).status_code == 409
    holder.ok("PUT", path, {"id": kept["newer"]["id"]})
    taken = assistance(holder, tasks[holder])
    assert (taken["proposals"], taken["newer"]) == (kept["newer"]["proposals"], None)


def test_uploaded_proposals_stay_and_a_later_upload_gets_the_models(site, admin, stand_in):
    manager = learning_dataset(admin, 2)
    propose_for_item(site, manager.items()["p1"]["id"], [FORK], "upload")
    finish_next(site, manager)
    manager.upload(pictures(2))
    run_model_jobs(site)
    with site.read() as db:
        assert db.scalars(select(Item.proposed_by).order_by(Item.id)).all()[1:] == [
            "upload",
            "dataset",
        ]
    assert propose(site, outline_task(manager)["id"], [FORK], "general") is None


@pytest.mark.parametrize(
    ("general", "states"),
    [
        (FORK, [["candidate"], ["rejected", "candidate"]]),
        (BAR, [["current"], ["current", "candidate"]]),
    ],
    ids=["it finds the objects", "it finds something else"],
)
def test_a_model_of_shapes_does_not_displace_better_general_proposals(
    site, admin, stand_in, general, states
):
    manager = learning_dataset(admin, 3, structure="shape")
    skip_general_model(site)
    for item in manager.items().values():
        propose_for_item(site, item["id"], [general], "general")
    for expected in states:
        finish_next(site, manager)
        assert model_states(manager) == expected
    made_by = assistance(manager, outline_task(manager))["made_by"]
    assert made_by == ("general" if general is FORK else "dataset")


@pytest.mark.sql
def test_the_least_sure_come_first_after_a_managers_first_and_within_teams(site, admin, stand_in):
    manager = learning_dataset(admin, 8)
    stand_in.sureness = {1: 0.9, 2: 0.5, 3: 0.99, 4: 0.2, 5: 0.1, 6: 0.8, 7: 0.7}
    finish_next(site, manager)
    person = manager.invite("tracer")
    ids = {name: item["id"] for name, item in manager.items().items()}
    manager.curate("first", [ids["p3"]])
    manager.curate("give", [ids["p5"]], usernames=["admin"])
    manager.curate("give", [ids["p6"], ids["p7"]], usernames=["tracer"])
    manager.upload(pictures(8))  # the model has yet to propose for it
    statements, names = [], []

    def trace(connection, *_):
        connection.set_trace_callback(statements.append)

    if site.database.is_sqlite:
        event.listen(site.database.engine, "checkout", trace)
    while task := outline_task(person):
        names.append(task["item"]["name"])
        person.ok("PUT", f"/tasks/{task['id']}/skip")
    assert names == ["p3", "p7", "p6", "p4", "p2", "p1", "p8"]
    if site.database.is_sqlite:
        searches = [statement for statement in statements if "ORDER BY items.sureness" in statement]
        with site.database.engine.connect() as connection:
            plans = [
                str(connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {search}").all())
                for search in searches
            ]
        assert plans
        assert [plan for plan in plans if "queue_by_sureness" not in plan or "TEMP" in plan] == []


def test_a_large_dataset_is_proposed_for_in_turns(site, admin, stand_in, monkeypatch):
    job = "midrib.server.features.dataset_model.model_proposals_job"
    monkeypatch.setattr(f"{job}._MOST_IN_A_TURN", 1)
    manager = learning_dataset(admin, 4)
    finish_next(site, manager)
    status = manager.ok("GET", "~/model")
    assert (status["state"], status["unproposed"]) == ("waiting", 0)
