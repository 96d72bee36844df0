from dataclasses import replace

from tests.support.people import PASSWORD
from tests.support.shapes import png, star


def accept(manager, code, username, password=PASSWORD):
    body = {"username": username, "password": password}
    return manager.http.post(f"/api/v1/invites/{code}/accept", json=body)


def test_a_dataset_needs_three_votes_unless_told_otherwise(admin):
    assert admin.ok("POST", "/datasets", {"name": "A"})["votes_needed"] == 3


def test_a_new_dataset_opens_on_the_best_rung(admin):
    manager = replace(admin, dataset=admin.ok("POST", "/datasets", {"name": "A"})["id"])
    manager.upload({"a.png": png(star())})
    (target,) = manager.next_task()["targets"]
    ladder = target["axis"]["ladders"]["autoske"]
    _, start, stop = ladder["rungs"][ladder["best"]]
    assert target["suggested"] == sorted(ladder["pool"][start:stop])


def test_a_bad_dataset_is_refused_in_plain_words_and_not_stored(admin):
    for fields, words in [
        ({"name": " "}, "Name cannot be blank."),
        ({"name": "a\x00b"}, "Name must be one line of printable text."),
        ({"name": None}, "Name must be text."),
        ({"votes_needed": 0}, "Votes needed must be at least 1."),
        ({"votes_needed": 2.5}, "Votes needed must be a whole number."),
        ({"gold_share": 0.6}, "Gold share must be at most 0.5."),
        ({"guidelines": "a" * 20_001}, "Guidelines can have at most 20,000 characters."),
        ({"guidelines": "\x00"}, "Guidelines has a character that is not allowed."),
        ({"rule": "mine"}, "Rule must be 'paper' or 'majority'."),
    ]:
        response = admin.call("POST", "/datasets", {"name": "A"} | fields)
        assert (response.status_code, response.json()["detail"]) == (422, words)
    assert admin.call("POST", "/datasets", {}).json()["detail"] == "Name is missing."
    assert admin.ok("GET", "/datasets") == []


def test_a_change_is_refused_whole_if_what_it_read_has_changed(admin):
    manager = admin.with_dataset(accept_score=0.9)
    manager.ok("PATCH", "~", {"guidelines": "Theirs", "votes_needed": 5, "accept_score": None})
    before = manager.ok("GET", "~")
    for name, read, mine in [("guidelines", "", "Mine"), ("accept_score", 0.9, 0.8)]:
        change = {name: mine, "name": "New", "as_read": {name: read, "name": "Shapes"}}
        response = manager.call("PATCH", "~", change)
        assert (response.status_code, response.json()["code"]) == (409, "stale")
    assert manager.ok("GET", "~") == before

    alike = {"votes_needed": 5, "name": "New"}
    manager.ok("PATCH", "~", alike | {"as_read": {"votes_needed": 3, "name": "Shapes"}})
    assert manager.ok("GET", "~") == before | alike
    manager.ok("PATCH", "~", {"accept_score": 0.8, "as_read": {"accept_score": None}})
    unset = {"accept_score": 0.7, "as_read": {"accept_score": None}}
    assert manager.call("PATCH", "~", unset).status_code == 409


def test_an_invite_serves_many_people(admin):
    manager = admin.with_dataset()
    invite = manager.ok("POST", "~/invites", {"role": "annotator"})
    assert invite["url"].endswith(f"/join/{invite['code']}")
    assert [accept(manager, invite["code"], name).status_code for name in "ab"] == [200, 200]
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


def test_adding_a_member_again_gives_the_role_or_is_refused(admin):
    manager = admin.with_dataset()
    manager.invite("person")
    for role, status, after in [
        ({"role": "annotator"}, 204, "annotator"),
        ({"role": "viewer"}, 409, "annotator"),
        ({"role": "manager"}, 204, "manager"),
        ({"role": "annotator"}, 409, "manager"),
        ({}, 204, "manager"),
    ]:
        response = manager.call("POST", "~/members", {"username": "person"} | role)
        assert (response.status_code, manager.member("person")["role"]) == (status, after)
