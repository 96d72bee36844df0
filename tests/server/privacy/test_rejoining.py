"""What an erased participant's ID can and cannot do afterwards."""

import hashlib
from contextlib import closing
from dataclasses import replace

import pytest

from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from tests.support.invites import invite, try_as
from tests.support.people import Person
from tests.support.qualifying import campaign, train
from tests.support.shapes import stars
from tests.support.sites import serving_in_process
from tests.support.stores import rows_of


def erase(person: Person, votes: str) -> None:
    person.ok("POST", "/me/erasure", {"votes": votes})


def name_of(person: Person) -> str:
    return person.ok("GET", "/me")["username"]


def test_an_id_whose_votes_are_kept_cannot_vote_again(site, admin, manager):
    code, other, unrelated = invite(manager), admin.with_dataset(), admin.with_dataset()
    person = manager.participate(code, "Worker7")
    person.ok("POST", f"/invites/{invite(other)}/join")  # without giving the ID
    assert try_as(other, invite(other), "Worker7").json()["code"] == "started"
    person.vote()
    erase(person, "keep")
    elsewhere = unrelated.participate(invite(unrelated), "WORKER7")
    for reply in (
        try_as(manager, code, "Worker7"),
        try_as(manager, invite(manager), " \uff37ORKER7 "),
        try_as(other, invite(other), "worker7"),
        manager.invite("named").call("POST", f"/invites/{code}/join", {"participant": "worker7"}),
        elsewhere.call("POST", f"/invites/{code}/join"),
    ):
        assert (reply.status_code, reply.json()["code"]) == (409, "erased")
    assert manager.progress()["submissions"] == 1

    erase(elsewhere, "delete")
    manager.progress()
    rows = rows_of(site)
    (first,), (second,), () = (
        row.erased_ids for row in sorted(rows["datasets"], key=lambda row: row.id)
    )
    assert len({first, second, hashlib.sha256(b"worker7").hexdigest()}) == 3
    stored = str([list(map(tuple, table)) for table in rows.values()])
    assert (stored.count(first), "worker7" in stored.lower()) == (1, False)
    manager.ok("DELETE", "~", params={"purge": True})
    other.progress()
    assert first not in str(list(map(tuple, rows_of(site)["datasets"])))


def test_a_restored_site_still_refuses_the_id(site, manager, tmp_path):
    code = invite(manager)
    erase(manager.participate(code, "id"), "keep")
    write_backup(site.database, site.storage, backup := tmp_path / "backup.zip")
    with closing(Site(Settings(data_dir=tmp_path / "restored"))) as restored:
        restore_backup(restored.database, restored.storage, backup)
        with serving_in_process(restored) as http:
            assert try_as(replace(manager, http=http), code, "id").json()["code"] == "erased"


def test_deleting_ones_votes_is_a_fresh_start_and_they_never_count_again(manager):
    code = invite(manager, max_uses=1)
    person = manager.participate(code, "id")
    person.vote()
    path = f"~/members/{manager.member(name_of(person))['id']}"
    erase(person, "delete")  # no job has run yet
    assert manager.call("PATCH", path, {"is_excluded": False}).status_code == 404
    assert manager.participate(code, "id").vote()
    assert manager.progress()["submissions"] == 1


def test_deleting_ones_votes_escapes_no_exclusion_removal_or_training(admin):
    manager, _ = campaign(admin, gold=2, real=1, training_items=2)
    code = invite(manager)
    people = {key: manager.participate(code, key) for key in ("out", "gone", "failed", "peeked")}
    manager.change_member(name_of(people["out"]), is_excluded=True)
    manager.ok("DELETE", f"~/members/{manager.member(name_of(people['gone']))['id']}")
    train(people["failed"], 2)
    train(people["peeked"], 1)
    for key, person in people.items():
        erase(person, "delete")
        manager.progress()
        assert try_as(manager, invite(manager), key).json()["code"] == "erased", key


@pytest.mark.parametrize("votes", ["keep", "delete"])
def test_items_given_to_an_erased_person_return_to_everyone(admin, votes):
    manager = admin.with_dataset(stars(2), votes_needed=1)
    person, partner = manager.participate(invite(manager), "id"), manager.invite("partner")
    other, ids = manager.invite("other"), [item["id"] for item in manager.items().values()]
    manager.curate("give", ids[:1], usernames=[name_of(person)])
    manager.curate("give", ids[1:], usernames=[name_of(person), "partner"])
    moved = manager.curate("give", ids[:1], usernames=["partner"])
    erase(person, votes)
    assert other.next_task() is None
    manager.undo(moved)
    assert manager.items()["star0"]["given_to"] == []
    assert list(manager.items(only="given")) == ["star1"]
    assert other.ok("GET", "~/workload")["remaining"] == 1
    assert [task["item"]["name"] for task in iter(other.vote, None)] == ["star0"]

    manager.ok("DELETE", f"~/members/{manager.member('partner')['id']}")
    assert other.ok("GET", "~/workload")["remaining"] == 1
    manager.ok("POST", "~/members", {"username": "partner"})
    assert (other.next_task(), partner.vote()["item"]["name"]) == (None, "star1")
