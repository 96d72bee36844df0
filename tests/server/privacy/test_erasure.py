from pathlib import Path

import pytest

from tests.support.people import PASSWORD, answer, keeping, rung
from tests.support.shapes import stars
from tests.support.stores import rows_of

TRACES = ("Zebulon", "zebulon", "ID-7781", "My own words", "My laptop", "987654")


@pytest.fixture
def manager(admin):
    return admin.with_dataset(stars(4), votes_needed=1)


@pytest.fixture
def person(manager):
    """Has voted on two items, flagged the third and begun the fourth."""
    person = manager.invite("Zebulon")
    code = manager.ok("POST", "~/invites", {"consent": "Do you agree?"})["code"]
    person.ok("POST", f"/invites/{code}/join", {"participant": "ID-7781", "agrees": True})
    person.ok("POST", "/me/tokens", {"name": "My laptop"})
    manager.curate("give", usernames=["Zebulon", "admin"])
    manager.curate("give", usernames=[])
    for _ in range(2):
        task = person.next_task()
        person.submit(task, rung(task["targets"][0], 3), active_ms=987654)
    person.ok("PUT", f"/tasks/{person.next_task()['id']}/flag", {"reason": "My own words"})
    task = person.next_task()
    person.ok("PUT", f"/tasks/{task['id']}/draft", answer(task))
    manager.progress()
    return person


@pytest.mark.sql
def test_a_person_gets_all_that_is_theirs_and_no_secret(manager, person):
    manager.invite("somebody").vote()
    text = person.call("GET", "/me/data").text
    data = person.ok("GET", "/me/data")
    assert all(trace in text for trace in (*TRACES, "Do you agree?"))
    assert not any(word in text for word in ("somebody", "argon2", "digest"))
    assert [task["item"] for task in data["tasks"]] == [f"star{n}" for n in range(4)]
    assert [
        len(submission["answer"]["targets"][0]["tips"]) for submission in data["submissions"]
    ] == [3, 3]
    assert manager.ok("GET", f"/users/{data['account'][0]['id']}/data") == data


def test_a_managers_data_has_the_invites_that_they_made(manager):
    colleague = manager.invite("colleague", role="manager")
    made = colleague.ok("POST", "~/invites", {"completion_code": "PAID"})
    (invite,) = colleague.ok("GET", "/me/data")["invites"]
    assert (invite["id"], invite["dataset"]) == (made["id"], "Shapes")
    assert not {"digest", "completion_code"} & invite.keys()


@pytest.mark.parametrize("by", ["themselves", "an admin"])
def test_kept_votes_stay_under_a_pseudonym_that_leads_nowhere(site, manager, person, by):
    before, user = manager.export(), f"/users/{person.ok('GET', '/me')['id']}"
    if by == "an admin":
        manager.ok("POST", f"{user}/erasure", {"votes": "keep"})
    else:
        assert person.call("POST", "/me/erasure", {"votes": "keep"}).status_code == 403
        person.ok("POST", "/me/erasure", {"votes": "keep", "password": PASSWORD})
    assert manager.export().read("manifest.json") == before.read("manifest.json")
    assert person.call("GET", "/me").status_code == 401
    assert manager.call("POST", f"{user}/reset-link", params={"enable": True}).status_code == 404
    assert "erased" not in manager.call("GET", "~/members.csv").text
    (vote,) = manager.item()["targets"][0]["votes"]
    assert manager.call("POST", "~/members", vote["voter"]).status_code == 404
    assert [user["username"] for user in manager.ok("GET", "/users")] == ["admin"]

    stored = str([list(map(tuple, rows)) for rows in rows_of(site).values()]).encode()
    if site.database.is_sqlite:
        file = Path(site.database.engine.url.database)
        stored += b"".join(path.read_bytes() for path in file.parent.glob(f"{file.name}*"))
    assert [trace for trace in TRACES if trace.encode() in stored] == []
    assert len(list(iter(manager.invite("Zebulon").vote, None))) == 2


def test_deleted_votes_take_their_decisions_along_and_their_items_reopen(site, manager, person):
    manager.review(4, 1)
    manager.export()
    person.ok("POST", "/me/erasure", {"votes": "delete", "password": PASSWORD})
    progress, rows = manager.progress(), rows_of(site)
    assert (progress["submissions"], progress["final"]) == (0, 1)
    assert [len(rows[name]) for name in ("submissions", "tasks", "drawings", "decisions")] == [
        0,
        0,
        0,
        1,
    ]
    assert [member["username"] for member in manager.ok("GET", "~/members")] == ["admin"]
    target = manager.invite("other").vote(keeping(5))["targets"][0]
    assert manager.item()["targets"][0]["decision"]["tips"] == rung(target, 5)


def test_the_first_admin_stays(admin):
    assert (
        admin.call("POST", "/me/erasure", {"votes": "keep", "password": PASSWORD}).status_code
        == 409
    )
