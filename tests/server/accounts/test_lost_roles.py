"""What ends with a role or a password, and who must stay."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from midrib.server.store.tables import Invite, User
from tests.support.invites import invite
from tests.support.people import PASSWORD

ERASURE = {"votes": "keep", "password": PASSWORD}


@pytest.mark.parametrize("how", ["removed", "demoted", "disabled", "erased", "no admin"])
def test_a_managers_links_end_with_their_role(site, admin, how):
    owner = admin.with_dataset()
    second = owner.invite("second", role="annotator" if how == "no admin" else "manager")
    user = f"/users/{second.ok('GET', '/me')['id']}"
    owner.ok("PATCH", user, {"is_admin": how == "no admin"})
    kept, codes = invite(owner), [invite(second, role=role) for role in ("manager", "annotator")]
    name = owner.participate(kept, "id").ok("GET", "/me")["username"]
    link = second.ok("POST", f"~/members/{owner.member(name)['id']}/link")["url"]
    makers = [row["created_by"] for row in owner.ok("GET", "~/invites")]
    assert makers == ["second", "second", "admin", "admin"]
    if how != "no admin":
        with site.write() as db:  # as an earlier version left it
            db.execute(update(Invite).filter_by(id=3).values(created_by=None))
    member = f"~/members/{owner.member('second')['id']}"
    owner.ok(
        *{
            "removed": ("DELETE", member),
            "demoted": ("PATCH", member, {"role": "viewer"}),
            "disabled": ("PATCH", user, {"is_disabled": True}),
            "erased": ("POST", f"{user}/erasure", ERASURE),
            "no admin": ("PATCH", user, {"is_admin": False}),
        }[how]
    )
    replies = [owner.call("GET", f"/invites/{code}").status_code for code in (*codes, kept)]
    assert replies == [404, 404, 200]
    token = {"token": link.partition("#")[2]}
    assert owner.call("POST", "/session/exchange", token).status_code == 401


def test_the_link_that_made_someone_a_manager_does_not_undo_their_demotion(admin):
    owner = admin.with_dataset()
    person, path = owner.invite("person"), f"/invites/{invite(owner, role='manager')}/join"
    person.ok("POST", path)
    owner.change_member("person", role="viewer")
    assert (person.call("POST", path).status_code, person.ok("GET", "~")["role"]) == (403, "viewer")


def test_a_new_password_ends_api_tokens_unless_they_are_kept(admin):
    script = replace(admin, token=admin.ok("POST", "/me/tokens", {"name": "Script"})["token"])
    change = {"current_password": PASSWORD, "new_password": PASSWORD}
    admin.ok("PUT", "/me/password", change | {"keep_tokens": True})
    assert script.call("GET", "/me").status_code == 200
    admin.ok("PUT", "/me/password", change)
    assert [who.call("GET", "/me").status_code for who in (script, admin)] == [401, 200]


def test_the_only_manager_or_admin_cannot_erase_their_account(site, admin):
    person = admin.with_dataset().invite("person", role="manager")
    alone = person.with_dataset(name="Leaves")
    refused = person.call("POST", "/me/erasure", ERASURE)
    assert (refused.status_code, "'Leaves'" in refused.json()["detail"]) == (409, True)
    successor = alone.invite("successor", role="manager")
    person.ok("POST", "/me/erasure", ERASURE)

    successor.ok("DELETE", "~")
    with site.write() as db:
        db.execute(update(User).values(is_admin=User.username == "successor"))
    assert "only admin" in successor.call("POST", "/me/erasure", ERASURE).json()["detail"]


def test_someone_who_only_flagged_stays_listed_once_removed(manager):
    person = manager.invite("person")
    person.ok("PUT", f"/tasks/{person.next_task()['id']}/flag", {"reason": "Odd"})
    manager.ok("DELETE", f"~/members/{manager.member('person')['id']}")
    assert (manager.member("person")["is_removed"], len(manager.items(only="flagged"))) == (True, 1)
    manager.change_member("person", is_excluded=True)
    assert manager.items(only="flagged") == {}
