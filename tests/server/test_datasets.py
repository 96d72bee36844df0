from dataclasses import replace

import pytest
from sqlalchemy import update

from midrib.server.store.database import now
from midrib.server.store.tables import Invite
from tests.support.people import PASSWORD


def accept(manager, code, username, password=PASSWORD):
    body = {"username": username, "password": password}
    return manager.http.post(f"/api/v1/invites/{code}/accept", json=body)


def test_a_dataset_needs_three_votes_unless_told_otherwise(admin):
    assert admin.ok("POST", "/datasets", {"name": "A"})["votes_needed"] == 3


@pytest.mark.parametrize(
    "body", [{"name": " "}, {"name": "a\x00b"}, {"name": "A", "votes_needed": 0}, {}]
)
def test_a_bad_dataset_is_refused_and_not_stored(admin, body):
    assert admin.call("POST", "/datasets", body).status_code == 422
    assert admin.ok("GET", "/datasets") == []


def test_an_invite_serves_many_people_until_it_expires(site, manager):
    invite = manager.ok("POST", "~/invites", {"role": "annotator"})
    assert invite["url"].endswith(f"/join/{invite['code']}")
    assert [accept(manager, invite["code"], name).status_code for name in "ab"] == [200, 200]
    with site.write() as db:
        db.execute(update(Invite).values(expires_at=now()))
    assert accept(manager, invite["code"], "c").status_code == 404
    assert [m["username"] for m in manager.ok("GET", "~/members")] == ["admin", "a", "b"]


def test_an_invite_cannot_take_over_an_account(manager):
    code = manager.ok("POST", "~/invites", {})["code"]
    assert accept(manager, code, "Admin", "some other password").status_code == 409
    assert accept(manager, code, "new", "short").status_code == 422
    assert len(manager.ok("GET", "~/members")) == 1


def test_someone_with_an_account_can_be_added_by_name(admin, manager):
    other = admin.with_dataset()
    person = replace(other.invite("volunteer"), dataset=manager.dataset)
    assert person.call("POST", "~/tasks/next").status_code == 404
    assert manager.call("POST", "~/members", {"username": "nobody"}).status_code == 404
    manager.ok("POST", "~/members", {"username": "Volunteer"})
    assert person.next_task()["item"]["name"] == "star"


def test_joining_again_never_demotes_a_manager(manager):
    second = manager.invite("second", role="manager")
    second.ok("POST", f"/invites/{manager.ok('POST', '~/invites', {})['code']}/join")
    assert second.ok("GET", "~")["role"] == "manager"
