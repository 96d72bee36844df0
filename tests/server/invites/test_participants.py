import csv
import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.support.invites import completion, invite, try_as
from tests.support.people import PASSWORD
from tests.support.shapes import stars

TERMS = {"cap": 2, "completion_code": "C0DE", "completion_url": "https://example.org/done?cc=C0DE"}


@pytest.fixture
def manager(admin):
    return admin.with_dataset(stars(5), votes_needed=1)


def test_a_participant_agrees_does_their_share_and_can_be_paid(manager):
    code = invite(manager, consent="We keep **your votes**.", **TERMS)
    assert (
        manager.http.get(f"/api/v1/invites/{code}").json()["consent"] == "We keep **your votes**."
    )
    assert try_as(manager, code, "=5f3a").json()["code"] == "consent"
    person = manager.participate(code, "=5f3a", agrees=True)
    manager.ok("DELETE", f"~/invites/{manager.ok('GET', '~/invites')[0]['id']}")
    for active_ms in (1500, 2500):
        assert completion(person) is None
        person.submit(person.next_task(), active_ms=active_ms)
    assert person.next_task() is None
    assert completion(person) == {"code": "C0DE", "url": TERMS["completion_url"]}

    def row(reader):
        table = reader.call("GET", "~/members.csv").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(table)))[1]

    record = row(manager)
    assert (record["participant"], record["total_active_ms"], record["gold_score"]) == (
        "'=5f3a",
        "4000",
        "",
    )
    assert record["consented_at"].startswith("20")
    assert "5f3a" not in str(row(manager.invite("onlooker", role="viewer")))


def test_an_id_opens_no_account_and_only_its_manager_can_let_its_owner_back_in(manager):
    code = invite(manager)
    person = manager.participate(code, "Abc")
    name = person.ok("GET", "/me")["username"]
    for again in (try_as(manager, code, " ABC "), try_as(manager, invite(manager), "Abc")):
        assert (again.status_code, again.json()["code"]) == (409, "started")
    stranger = manager.invite("stranger")
    assert stranger.call("POST", f"/invites/{code}/join", {"participant": "abc"}).status_code == 409
    for path in ("/tokens", f"/invites/{code}/accept"):
        for password in ("", "Abc"):
            assert not manager.call(
                "POST", path, {"username": name, "password": password}
            ).is_success

    path = f"~/members/{manager.member(name)['id']}/link"
    token = manager.ok("POST", path)["url"].partition("#")[2]
    assert manager.call("POST", "/session/exchange", {"token": token}).status_code == 204
    assert (
        manager.call("POST", f"~/members/{manager.member('stranger')['id']}/link").status_code
        == 409
    )


@pytest.mark.sql
def test_an_invite_admits_no_more_than_its_uses_even_at_once(manager):
    code = invite(manager, max_uses=3)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda number: try_as(manager, code, f"id{number}"), range(8)))
    assert sorted(reply.status_code for reply in replies) == [200] * 3 + [409] * 5
    credentials = {"username": "late", "password": PASSWORD}
    assert manager.call("POST", f"/invites/{code}/accept", credentials).json()["code"] == "full"
    assert len(manager.ok("GET", "/users")) == 4
    admitted = replace(
        manager, token=next(reply for reply in replies if reply.is_success).json()["token"]
    )
    for member in (admitted, manager):
        member.ok("POST", f"/invites/{code}/join")
    assert manager.ok("GET", "~/invites")[0]["uses"] == 3


def test_a_later_invite_is_a_further_share_and_an_earlier_one_is_not(manager):
    first, second = invite(manager, **TERMS), invite(manager, cap=1, completion_code="MORE")
    person = manager.participate(first, "id")
    for code, more in ((first, 2), (second, 1), (first, 0), (second, 0)):
        person.ok("POST", f"/invites/{code}/join")
        assert len(list(iter(person.vote, None))) == more
    assert completion(person) == {"code": "MORE", "url": None}


def test_skipping_to_the_end_earns_no_code_and_running_out_of_items_does(manager):
    person = manager.participate(invite(manager, completion_code="C0DE"), "id")
    person.vote()
    while task := person.next_task():
        person.ok("PUT", f"/tasks/{task['id']}/skip")
    assert completion(person) is None
    manager.finish()
    assert completion(person)["code"] == "C0DE"


def test_what_is_no_id_or_no_address_is_refused(manager):
    assert "placeholder" in try_as(manager, invite(manager), "{{%PROLIFIC_PID%}}").json()["detail"]
    assert try_as(manager, invite(manager, role="manager"), "id").status_code == 422
    assert (
        manager.call("POST", "~/invites", {"completion_url": "javascript:a()"}).status_code == 422
    )
    assert len(manager.ok("GET", "/users")) == 1


def test_deleting_items_takes_nothing_from_what_someone_is_owed(manager):
    person = manager.participate(invite(manager, **TERMS), "id")
    for _ in range(2):
        person.submit(person.next_task(), active_ms=60_000)
    name = person.ok("GET", "/me")["username"]
    manager.progress()
    before = manager.member(name)
    manager.curate("delete", filter={"search": "star0"})
    assert (manager.member(name), before["total_active_ms"]) == (before, 120_000)
    manager.curate("delete", filter={"state": "final"})
    assert manager.member(name) == before | {"median_active_ms": None}
    assert (completion(person)["code"], person.next_task()) == ("C0DE", None)


def test_in_a_study_the_code_comes_with_the_last_pick(admin):
    study = admin.with_dataset(stars(1), is_study=True)
    assert study.call("POST", "~/invites", TERMS).status_code == 422
    person = study.participate(invite(study, completion_code="C0DE"), "id")
    sheet = person.ok("POST", "~/study/sheet")
    path = f"~/study/targets/{sheet['lines'][0]['target_id']}"
    pick = {"round": 1, "endpoints": len(person.ok("GET", path)["candidates"][0])}
    person.ok("PUT", f"{path}/pick", pick)
    assert sheet["completion"] is None
    assert person.ok("POST", "~/study/sheet")["completion"]["code"] == "C0DE"
