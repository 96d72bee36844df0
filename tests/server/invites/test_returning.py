"""What a participant who comes back may see, and which code they keep."""

from tests.support.invites import completion, invite
from tests.support.qualifying import campaign, train
from tests.support.shapes import stars


def test_a_follow_ups_sign_in_reads_no_earlier_pick(admin):
    study = admin.with_dataset(stars(1), is_study=True)
    first = study.participate(invite(study, completion_code="FIRST"), "id")
    target = first.ok("POST", "~/study/sheet")["lines"][0]["target_id"]
    endpoints = len(first.ok("GET", f"~/study/targets/{target}")["candidates"][0])
    first.ok("PUT", f"~/study/targets/{target}/pick", {"round": 1, "endpoints": endpoints})
    later = study.participate(invite(study, completion_code="SECOND"), "id")

    def picks(person):
        return [line["endpoints"] for line in person.ok("POST", "~/study/sheet")["lines"]]

    assert (picks(first), picks(later)) == ([endpoints], [])
    study.ok("PUT", "~/study/round", {"number": 2})
    later.ok("POST", "~/study/sheet")
    later.ok("PUT", f"~/study/targets/{target}/pick", {"round": 2, "endpoints": endpoints})
    assert picks(later) == [endpoints]


def test_someone_who_failed_and_was_replaced_keeps_their_code_until_a_place_is_free(admin):
    manager, _ = campaign(admin, gold=2, real=1, training_items=1)
    code = invite(manager, completion_code="C0DE", max_uses=1)
    failed = manager.participate(code, "failed")
    train(failed, 1)
    assert completion(failed)["code"] == "FAILEDTRAINING"
    replacement = manager.participate(code, "replacement")
    assert failed.call("POST", "~/training").json()["code"] == "full"
    assert completion(failed)["code"] == "FAILEDTRAINING"
    replacement.ok("POST", "/me/erasure", {"votes": "delete"})
    failed.ok("POST", "~/training")
    assert (failed.next_task()["kind"], completion(failed)) == ("training", None)


def test_a_code_can_be_read_after_a_removal_or_the_datasets_deletion(admin):
    manager = admin.with_dataset(stars(1))
    code = invite(manager, completion_code="C0DE")
    finished, removed, idle = (manager.participate(code, name) for name in "abc")
    people = finished, removed, idle, manager.invite("unpaid")

    def codes():
        listed = (person.ok("GET", "/me/closed-datasets") for person in people)
        return [[(row["reason"], row["completion"]["code"]) for row in rows] for rows in listed]

    finished.vote()
    member = manager.member(removed.ok("GET", "/me")["username"])
    manager.ok("DELETE", f"~/members/{member['id']}")
    assert codes() == [[], [("removed", "EXCLUDED")], [], []]
    manager.ok("DELETE", "~")
    assert codes() == [
        [("deleted", "C0DE")],
        [("removed", "EXCLUDED")],
        [("deleted", "NOTHINGLEFT")],
        [],
    ]
