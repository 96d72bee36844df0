import csv
import io
from dataclasses import replace

from tests.support.people import PASSWORD, keeping
from tests.support.shapes import stars


def counts(manager):
    progress = manager.progress()
    return progress["final"], progress["submissions"]


def test_excluding_someone_reopens_their_items_and_can_be_undone(manager, voters):
    tasks = [voter.vote(keeping(size)) for voter, size in zip(voters, (3, 3, 5), strict=True)]
    assert len(manager.export().endpoints("star")) == 3

    manager.change_member("first", is_excluded=True)
    assert (counts(manager), manager.export().rows) == ((0, 2), {})
    assert voters[0].ok("GET", "~/workload")["obstacle"] == "excluded"
    assert voters[0].submit(tasks[0]).json()["code"] == "excluded"
    assert manager.invite("fourth").vote(keeping(5))
    assert len(manager.export().endpoints("star")) == 5

    manager.change_member("first", is_excluded=False)
    assert counts(manager) == (1, 4)
    assert manager.export().rows["star"]["rule"] == "median"
    assert [d["votes"] for d in manager.item()["targets"][0]["decisions"]] == [4, 3, 3]


def test_an_item_that_keeps_enough_votes_is_integrated_again_without_them(manager, voters):
    for voter, size in zip(voters, (3, 3, 5), strict=True):
        voter.vote(keeping(size))
    manager.ok("PATCH", "~", {"votes_needed": 1})
    manager.change_member("first", is_excluded=True)
    manager.change_member("second", is_excluded=True)
    assert len(manager.export().endpoints("star")) == 5


def test_votes_for_an_old_shape_do_not_come_back_with_their_voter(manager, voters):
    voters[0].vote()
    manager.change_member("first", is_excluded=True)
    manager.ok("POST", "/items/1/prepare", {"foreground": "dark"})
    manager.progress()
    manager.change_member("first", is_excluded=False)
    assert counts(manager) == (0, 0)


def test_a_removed_person_loses_access_and_their_old_link_but_not_their_vote(manager, voters):
    link = f"/invites/{manager.ok('POST', '~/invites', {})['code']}"
    voters[0].vote()
    manager.ok("DELETE", f"~/members/{manager.member('first')['id']}")
    assert voters[0].ok("GET", "/datasets") == []
    assert voters[0].call("POST", f"{link}/join").status_code == 403
    assert (counts(manager), manager.member("first")["is_removed"]) == ((0, 1), True)
    manager.ok("POST", "~/members", {"username": "first"})
    assert voters[0].ok("GET", "~/workload")["done"] == 1


def test_only_someone_who_was_a_member_is_told_why_it_is_gone(admin, manager):
    person = manager.invite("person")
    outsider = replace(admin.with_dataset().invite("outsider"), dataset=manager.dataset)
    unknown = outsider.call("GET", "/datasets/999").json()
    task = person.next_task()
    manager.ok("DELETE", f"~/members/{manager.member('person')['id']}")
    assert person.call("POST", "~/tasks/next").json()["code"] == "removed"
    refused = person.submit(task)
    assert (refused.status_code, refused.json()["code"]) == (404, "removed")
    assert outsider.submit(task).json() == outsider.call("GET", "/tasks/999").json()
    manager.ok("POST", "~/members", {"username": "person"})
    assert (person.submit(task).status_code, counts(manager)) == (200, (0, 1))
    manager.ok("DELETE", "~")
    assert [who.call("GET", "~").json()["code"] for who in (person, manager)] == ["deleted"] * 2
    assert person.submit(task).json()["code"] == "deleted"
    assert outsider.call("GET", "~").json() == unknown


def test_managers_cannot_lock_themselves_out(manager):
    second = manager.invite("second", role="manager")
    their_path = f"~/members/{manager.member('second')['id']}"
    assert second.call("PATCH", their_path, {"role": "viewer"}).status_code == 409
    assert second.call("DELETE", their_path).status_code == 409


def test_a_cap_counts_the_task_that_is_loaded_ahead(admin):
    manager = admin.with_dataset(stars(4))
    person = manager.invite("person")
    manager.change_member("person", cap=2)
    person.vote()
    task = person.next_task()
    assert person.ok("POST", f"~/tasks/next?after={task['id']}") is None
    assert person.ok("GET", "~/workload")["remaining"] == 1
    assert (person.vote()["id"], person.next_task()) == (task["id"], None)
    assert person.ok("GET", "~/workload")["obstacle"] == "capped"
    manager.change_member("person", cap=None)
    assert person.next_task()


def test_released_leases_go_to_others(manager, voters):
    for voter in voters:
        voter.next_task()
    late = manager.invite("late")
    assert (late.next_task(), manager.member("first")["leases"]) == (None, 1)
    manager.ok("DELETE", f"~/members/{manager.member('first')['id']}/leases")
    assert late.next_task()


def test_a_paused_dataset_gives_no_task_but_takes_the_answer_under_way(manager, voters):
    task = voters[0].next_task()
    manager.ok("PATCH", "~", {"is_paused": True})
    assert voters[1].next_task() is None
    assert voters[0].submit(task).status_code == 200
    manager.ok("PATCH", "~", {"is_paused": False})
    assert voters[1].next_task()


def test_votes_needed_can_change_midway(manager, voters):
    voters[0].vote()
    voters[1].vote()
    manager.ok("PATCH", "~", {"votes_needed": 2})
    assert (counts(manager), voters[2].next_task()) == ((1, 2), None)
    manager.ok("PATCH", "~", {"votes_needed": 3})
    assert counts(manager) == (0, 2)
    voters[2].vote()
    assert counts(manager) == (1, 3)


def test_an_invite_expires_and_can_be_revoked(manager):
    short, revoked, kept = (manager.ok("POST", "~/invites", {"days": d}) for d in (1e-9, 1, 2))
    manager.ok("DELETE", f"~/invites/{revoked['id']}")
    credentials = {"username": "new", "password": PASSWORD}
    for invite, status in ((short, 404), (revoked, 404), (kept, 200)):
        path = f"/invites/{invite['code']}/accept"
        assert manager.call("POST", path, credentials).status_code == status
    assert [invite["id"] for invite in manager.ok("GET", "~/invites")] == [kept["id"]]


def test_a_deleted_dataset_is_gone_for_all_until_it_is_restored(manager, voters):
    for voter in voters:
        voter.vote()
    before = manager.export().rows
    release = manager.ok("POST", "~/releases", {"name": "1"})["id"]
    token = manager.ok("POST", f"/releases/{release}/tokens", {})["token"]
    code = manager.ok("POST", "~/invites", {})["code"]
    manager.ok("DELETE", "~")
    for path in ("~", f"/invites/{code}", f"/releases/{release}?token={token}"):
        assert manager.call("GET", path).status_code in (401, 404)
    listed = [len(p.ok("GET", "/datasets?deleted=true")) for p in (manager, voters[0])]
    assert (manager.ok("GET", "/datasets"), listed) == ([], [1, 0])
    manager.ok("POST", "~/restore")
    assert manager.export().rows == before


def test_each_persons_figures_are_listed_and_safe_in_a_spreadsheet(admin):
    manager = admin.with_dataset(stars(4))
    people = {name: manager.invite(name) for name in ("=2+2", "Zoë", "third")}
    for name, person in people.items():
        for time in (1000, 9000, 2000, 4000):
            task = person.next_task()
            tips = keeping(2 if name == "=2+2" else 3)(task["targets"][0])
            person.submit(task, tips, active_ms=time)
    manager.progress()
    manager.change_member("Zoë", cap=7)
    manager.ok("DELETE", f"~/members/{manager.member('third')['id']}")
    table = manager.call("GET", "~/members.csv").content.decode("utf-8-sig")
    rows = {row["username"]: row for row in csv.DictReader(io.StringIO(table))}
    marks = [(rows[name]["cap"], rows[name]["is_removed"]) for name in ("Zoë", "third")]
    assert marks == [("7", "False"), ("", "True")]
    figures = ("submissions", "median_active_ms", "agreement")
    assert [float(rows["'=2+2"][name]) for name in figures] == [4, 3000, 0.8]
    assert [people["Zoë"].ok("GET", "~/figures")[name] for name in figures] == [4, 3000, 1]
