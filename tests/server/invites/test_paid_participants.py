"""Every way in and out for someone whom a platform pays."""

import csv
import io
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from sqlalchemy import update

from midrib.server.site import Site
from midrib.server.store.database import now
from midrib.server.store.tables import Member, Task
from tests.support.invites import completion, invite, try_as
from tests.support.people import Person, keeping
from tests.support.qualifying import campaign, train
from tests.support.shapes import stars

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="


@pytest.fixture
def manager(admin):
    return admin.with_dataset(stars(3), votes_needed=1)


def csv_rows(manager: Person) -> dict[str, dict[str, str]]:
    table = manager.call("GET", "~/members.csv").content.decode("utf-8-sig")
    return {row["participant"]: row for row in csv.DictReader(io.StringIO(table))}


def member_path(manager: Person, participant: str) -> str:
    members = manager.ok("GET", "~/members")
    return f"~/members/{next(m['id'] for m in members if m['participant'] == participant)}"


def go_idle(site: Site, person: Person) -> None:
    user_id, earlier = person.ok("GET", "/me")["id"], now() - timedelta(minutes=6)
    with site.write() as db:
        db.execute(update(Member).filter_by(user_id=user_id).values(place_taken_at=earlier))
        db.execute(update(Task).filter_by(user_id=user_id).values(leased_until=earlier))


def test_finishing_is_recorded_and_the_code_stays_when_an_item_comes_free(manager):
    code, other = invite(manager, completion_code="C0DE"), manager.invite("other")
    held, person, start = other.next_task(), manager.participate(code, "id"), now()
    for _ in range(2):
        person.vote()
    late = manager.participate(code, "late")
    assert late.next_task() is None
    other.ok("PUT", f"/tasks/{held['id']}/skip")
    row = csv_rows(manager)["id"]
    assert (row["outcome"], row["completion_code"], row["done"]) == ("finished", "C0DE", "2")
    assert start < datetime.fromisoformat(row["finished_at"]) < now()
    assert (person.next_task(), late.next_task()) == (None, None)
    assert completion(late) == {"code": "NOTHINGLEFT", "url": None}
    assert "C0DE" not in manager.invite("viewer", role="viewer").call("GET", "~/members").text

    manager.ok("PATCH", member_path(manager, "id"), {"is_excluded": True})
    assert completion(person)["code"] == "C0DE"
    manager.ok("DELETE", member_path(manager, "id"))
    assert person.call("GET", "~").json()["detail"].endswith("C0DE")
    manager.ok("PATCH", member_path(manager, "late"), {"resume": True})
    assert (completion(late), bool(late.next_task())) == (None, True)


def test_a_second_invite_with_no_cap_gives_its_code_after_the_work(manager):
    person = manager.participate(invite(manager, cap=1, completion_code="FIRST"), "id")
    person.vote()
    person.ok("POST", f"/invites/{invite(manager, completion_code='SECOND')}/join")
    assert completion(person) is None
    assert (len(list(iter(person.vote, None))), completion(person)["code"]) == (2, "SECOND")
    person.ok("POST", f"/invites/{invite(manager, completion_code='THIRD')}/join")
    assert completion(person)["code"] == "NOTHINGLEFT"
    earlier = person.ok("GET", "~/figures")["earlier_codes"]
    assert [given["code"] for given in earlier] == ["FIRST", "SECOND"]
    assert csv_rows(manager)["id"]["earlier_codes"].endswith(" SECOND")


def test_a_replacement_gets_the_place_of_someone_who_left(site, manager):
    code = invite(manager, max_uses=1, cap=2, completion_code="C0DE")
    manager.participate(code, "removed")
    assert try_as(manager, code, "idle").json()["code"] == "full"
    assert manager.ok("GET", f"/invites/{code}")["if_full"]["code"] == "NOTHINGLEFT"
    manager.ok("DELETE", member_path(manager, "removed"))
    assert manager.ok("GET", "~/invites")[0]["uses"] == 0
    go_idle(site, idle := manager.participate(code, "idle"))
    paused = manager.participate(code, "paused")
    assert (idle.next_task(), completion(idle)["code"]) == (None, "TIMEDOUT")

    paused.vote()
    go_idle(site, paused)
    go_idle(site, manager.participate(code, "returned"))
    assert paused.vote()  # the place has come free again
    go_idle(site, paused)
    assert try_as(manager, code, "one too many").json()["code"] == "full"
    outcomes = [csv_rows(manager)[key]["outcome"] for key in ("removed", "idle", "paused")]
    assert outcomes == ["excluded", "timed_out", "finished"]


def test_failed_training_has_its_own_code_and_a_lower_pass_mark_passes(admin):
    manager, _ = campaign(admin, gold=1, real=1, training_items=1, pass_agreement=1)
    terms = {"completion_code": "C0DE", "completion_url": f"{PROLIFIC}C0DE"}
    code = invite(manager, **terms, outcome_codes={"failed_training": "F&1"})
    near, lazy = manager.participate(code, "near"), manager.participate(code, "lazy")
    score = train(near, 1, keeping(5))["training"]["score"]
    train(lazy, 1)
    assert completion(near) == completion(lazy) == {"code": "F&1", "url": f"{PROLIFIC}F%261"}
    assert (score < 1, csv_rows(manager)["near"]["outcome"]) == (True, "failed_training")
    manager.ok("PATCH", "~", {"pass_agreement": 0.5})
    assert [csv_rows(manager)[key]["training"] for key in ("near", "lazy")] == ["passed", "failed"]
    assert (completion(near), near.next_task()["kind"]) == (None, "prune")


def test_hidden_gold_counts_for_the_share_and_moves_no_figure_differently(admin, monkeypatch):
    manager, _ = campaign(admin, gold=1, real=3, gold_share=0.5, votes_needed=1)
    person = manager.participate(invite(manager, cap=2, completion_code="C0DE"), "id")
    progress = person.ok("GET", "~/progress")
    for done, chance in enumerate((0.1, 0.9), 1):
        monkeypatch.setattr("random.random", lambda chance=chance: chance)
        person.submit(person.next_task(), active_ms=2000 * done)
        manager.progress()
        figures = person.ok("GET", "~/figures")
        assert figures["submissions"] == person.ok("GET", "~/workload")["done"] == done
        assert (figures["median_active_ms"], figures["agreement"]) == (1000 + 1000 * done, None)
        assert person.ok("GET", "~/progress") == person.ok("GET", "~")["progress"] == progress
    row = csv_rows(manager)["id"]
    assert (row["submissions"], row["done"], row["cap"]) == ("1", "2", "2")
    manager.curate("delete", filter={})
    deleted = [{"dataset_id": manager.dataset, "answers": 2, "active_ms": 6000}]
    assert person.ok("GET", "/me/data")["deleted_work"] == deleted


def test_a_lost_start_can_be_repeated_only_with_its_key(manager):
    code, key = invite(manager, max_uses=1), {"start_key": "k" * 22}
    lost = manager.participate(code, "id", **key)
    user = lost.ok("GET", "/me")["id"]
    assert try_as(manager, code, "id", start_key="x" * 22).json()["code"] == "started"
    person = manager.participate(code, "id", **key)
    assert (person.ok("GET", "/me")["id"], lost.call("GET", "/me").status_code) == (user, 401)
    person.ok("DELETE", "/session")
    assert try_as(manager, code, "id", **key).json()["code"] == "started"


def test_a_follow_up_opens_in_another_browser_and_reaches_nothing_earlier(admin):
    manager, other = admin.with_dataset(stars(3)), admin.with_dataset()
    first = invite(manager, cap=1, completion_code="FIRST")
    second = invite(manager, cap=1, completion_code="SECOND")
    person = manager.participate(first, "id")
    person.ok("POST", f"/invites/{invite(other)}/join", {"participant": "id"})
    assert try_as(manager, second, "id").json()["code"] == "started"  # they are still at work
    earlier = person.vote()
    assert try_as(manager, first, "id").json()["code"] == "started"
    later = manager.participate(second, "ID")
    assert try_as(manager, second, "id").json()["code"] == "started"
    task = later.vote()
    assert (task["item"]["name"], completion(later)["code"]) == ("star1", "SECOND")
    assert [listed["id"] for listed in later.ok("GET", "~/tasks")] == [task["id"]]
    assert [listed["id"] for listed in later.ok("GET", "/datasets")] == [manager.dataset]
    assert later.ok("GET", "~/figures")["earlier_codes"] == []
    for refused in (
        later.submit(earlier),
        later.call("GET", f"/tasks/{earlier['id']}"),
        later.call("GET", f"/tasks/+{earlier['id']}"),
        later.call("GET", f"/datasets/{other.dataset}"),
        later.call("GET", "/me/data"),
        later.call("POST", "/me/tokens", {"name": "Mine"}),
        later.call("POST", "/me/erasure", {"votes": "delete"}),
        later.call("PUT", "/me/password", {"new_password": "taken over"}),
        later.call("POST", f"/invites/{invite(admin.with_dataset())}/join"),
    ):
        assert (refused.status_code, refused.json()["code"]) == (403, "limited")
    manager.ok("PATCH", member_path(manager, "id"), {"role": "manager"})
    assert later.call("GET", "~/members").status_code == 401
    manager.ok("PATCH", member_path(manager, "id"), {"role": "annotator"})
    person.ok("POST", f"/invites/{second}/join")
    assert later.call("GET", "/me").status_code == 401


def test_a_managers_link_opens_only_their_dataset(admin, manager):
    person, other = manager.participate(invite(manager), "id"), admin.with_dataset()
    task = person.vote()
    person.ok("POST", f"/invites/{invite(other)}/join", {"participant": "id"})
    token = manager.ok("POST", f"{member_path(manager, 'id')}/link")["url"].partition("#")[2]
    cookie = manager.call("POST", "/session/exchange", {"token": token}).cookies["midrib_session"]
    back = replace(manager, token=cookie)
    assert (back.submit(task).status_code, bool(back.vote())) == (200, True)
    paths = ("/me/data", f"/datasets/{other.dataset}")
    assert [back.call("GET", path).status_code for path in paths] == [403, 403]


def test_a_studys_code_stays_and_a_follow_up_changes_no_earlier_pick(admin):
    study = admin.with_dataset(stars(1), is_study=True)
    path = f"~/study/targets/{study.item()['targets'][0]['id']}"

    def pick(person: Person) -> int:
        sheet = person.ok("POST", "~/study/sheet")
        body = {"round": sheet["round"], "endpoints": len(person.ok("GET", path)["candidates"][0])}
        return person.call("PUT", f"{path}/pick", body).status_code

    first = study.participate(invite(study, completion_code="FIRST"), "id")
    assert (pick(first), csv_rows(study)["id"]["completion_code"]) == (204, "FIRST")
    later = study.participate(invite(study, completion_code="SECOND"), "id")
    assert pick(later) == 403
    study.ok("PUT", "~/study/round", {"number": 2})
    assert pick(later) == 204
    study.ok("PUT", "~/study/round", {"number": 3})
    assert later.ok("POST", "~/study/sheet")["completion"]["code"] == "SECOND"


def test_someone_replaced_in_a_study_goes_on_once_a_place_is_free(site, admin):
    study = admin.with_dataset(stars(1), is_study=True)
    code = invite(study, completion_code="PAID", max_uses=1)
    go_idle(site, away := study.participate(code, "away"))
    replacement = study.participate(code, "replacement")
    assert away.call("POST", "~/study/sheet").json()["code"] == "full"
    go_idle(site, replacement)
    assert len(away.ok("POST", "~/study/sheet")["lines"]) == 1
    assert replacement.call("POST", "~/study/sheet").json()["code"] == "full"
