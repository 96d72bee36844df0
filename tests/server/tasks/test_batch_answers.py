"""Each answer in a batch fares as it would have alone."""

import pytest

from tests.support.people import answer, answers_to
from tests.support.shapes import HOLE, PIERCED, png, stars
from tests.support.sites import expire_leases


def awkward_answers(site, admin, name):
    """Returns a voter, their manager, and answers that meet every fate."""
    manager = admin.with_dataset(stars(8), votes_needed=1)
    voter, other = manager.invite(name), manager.invite(f"{name}2")
    good, invalid, stale, twice, corrected, late, expired, malformed = voter.batch()
    voter.ok("PUT", f"/tasks/{stale['id']}/draft", answer(stale))
    voter.ok("POST", "~/leases/end", {"task_ids": [late["id"]]})
    foreign = other.next_task()
    expire_leases(site)
    other.ok("PUT", f"/tasks/{foreign['id']}/lease")
    answers = [
        *answers_to([invalid], [0, 999]),
        answers_to([stale])[0] | {"version": 0},
        *answers_to([twice, corrected, good, twice, late, foreign, expired]),
        *answers_to([corrected], [0, 1]),
        {"task_id": malformed["id"], "targets": [{"id": 1, "tips": "all"}]},
        {"task_id": 10**6, "targets": []},
    ]
    return voter, manager, answers


def votes_of(manager):
    export = manager.export()
    return manager.progress(), {name: export.endpoints(name) for name in export.rows}


@pytest.mark.sql
def test_results_and_votes_are_those_of_single_submissions(site, admin):
    single, singles_manager, answers = awkward_answers(site, admin, "single")
    replies = [single.call("PUT", f"/tasks/{a['task_id']}/submission", a) for a in answers]
    alone = [(r.status_code, r.json().get("code"), r.json().get("version")) for r in replies]
    assert [status for status, _, _ in alone] == [
        *(422, 409, 200, 200, 200, 200),
        *(409, 404, 200, 200, 422, 404),
    ]
    voter, manager, answers = awkward_answers(site, admin, "batched")
    results = voter.submit_all(answers)
    assert [result["task_id"] for result in results] == [given["task_id"] for given in answers]
    assert [(r["status"], r["code"], r["version"]) for r in results] == alone
    assert results[-2]["detail"] == replies[-2].json()["detail"]
    assert votes_of(manager) == votes_of(singles_manager)


def test_an_answer_with_no_id_or_of_another_dataset_spoils_no_other(admin):
    manager, elsewhere = admin.with_dataset(stars(1)), admin.with_dataset(stars(1))
    answers = [None, {"task_id": "1st"}, *answers_to(elsewhere.batch() + manager.batch())]
    assert [result["status"] for result in manager.submit_all(answers)] == [422, 422, 404, 200]
    assert (elsewhere.progress()["submissions"], manager.progress()["submissions"]) == (0, 1)


def test_where_an_answer_was_made_is_kept_and_a_repeat_changes_nothing(admin):
    manager = admin.with_dataset({"a.png": png(PIERCED)}, holes="keep", votes_needed=3)
    voters = [manager.invite(name) for name in ("grid", "editor", "told")]
    (first,), (second,), (third,) = (voter.batch() for voter in voters)
    voters[0].submit_all(answers_to([first]))
    voters[1].submit(second)
    voters[2].submit_all([answers_to([third])[0] | {"made_in": "editor"}])
    assert voters[0].submit(first).json() == {"version": 1}
    assert voters[1].submit_all(answers_to([second]))[0]["version"] == 1
    places = ["grid", "editor", "editor"]
    history = manager.export(include="history").json("history/a.json")["submissions"]
    assert [submission["made_in"] for submission in history] == places
    target = manager.item()["targets"][0]["id"]
    stroke = {"radius": 1, "points": [HOLE["point"]]}
    mend = {"target_id": target, "strokes": [stroke]}
    manager.ok("POST", f"/items/{manager.item()['id']}/mendings", mend)
    manager.progress()
    data = voters[0].ok("GET", "/me/data")
    assert [task["made_in"] for task in data["tasks"]] == ["grid", "grid"]
    assert [given["answer"]["made_in"] for given in data["submissions"]] == ["grid", "grid"]
