"""One example for each way in which an event could lose work, or leave a wrong decision."""

import pytest

from midrib_workers.runner import run_waiting_jobs
from tests.support.people import keeping, rung
from tests.support.shapes import HOLE, PIERCED, png, star, stars
from tests.support.voting import lifecycle_model
from tests.support.voting.lifecycle_model import ballot, contents_of, download, released


def cast(manager, *sizes):
    """A new person for each vote, named by their turn."""
    first = len(manager.ok("GET", "~/members"))
    for turn, size in enumerate(sizes, first):
        manager.progress()
        assert manager.invite(f"voter{turn}").vote(keeping(size))
    manager.progress()


def decided(export):
    return {name: (int(row["endpoints"]), row["rule"]) for name, row in export.rows.items()}


def release(manager):
    return manager.ok("POST", "~/releases", {"name": "1", "include": ["history"]})["id"]


@pytest.fixture
def disputed(admin):
    manager = admin.with_dataset({"star.png": png(star(8))}, extra_votes=2)
    cast(manager, 2, 6, 7, 2, 8)
    assert decided(manager.export()) == {"star": (2, "hints")}
    return manager


def test_excluding_one_of_two_who_won_a_dispute_opens_it_again(disputed):
    disputed.change_member("voter1", is_excluded=True)
    item = disputed.item()
    assert (item["state"], item["votes"], item["votes_wanted"]) == ("open", 4, 5)
    assert disputed.export().rows == {}
    assert disputed.call("POST", "~/releases", {"name": "1"}).status_code == 409
    cast(disputed, 7)
    assert decided(disputed.export()) == {"star": (7, "hints")}


def test_excluding_both_who_won_a_dispute_takes_their_skeleton_out_of_the_gt(site, disputed):
    for name in ("voter1", "voter4"):
        disputed.change_member(name, is_excluded=True)
    assert decided(disputed.export()) == {"star": (7, "median")}
    frozen = release(disputed)
    run_waiting_jobs(site)
    assert decided(released(disputed, frozen)) == {"star": (7, "median")}
    disputed.ok("PATCH", "~", {"rule": "majority"})
    assert decided(disputed.export()) == {"star": (7, "majority")}


def test_decide_now_outlasts_an_exclusion_and_its_undo(admin):
    manager = admin.with_dataset(stars(3))
    person = manager.invite("person")
    for index in range(3):
        person.vote()
        manager.ok("POST", f"/items/{manager.item(index)['id']}/decide")
    finals = [manager.progress()["final"]]
    for is_excluded in (True, False):
        manager.change_member("person", is_excluded=is_excluded)
        finals.append(manager.progress()["final"])
    assert finals == [3, 0, 3]


def test_more_votes_on_gold_keep_its_review_and_its_mark(manager):
    cast(manager, 3, 3, 3)
    manager.review(5, is_gold=True)
    manager.ok("POST", "/items/1/more-votes", {"count": 2})
    cast(manager, 3, 3)
    item = manager.item()
    assert (item["votes"], item["is_reviewed"], item["is_gold"]) == (5, True, True)
    assert decided(manager.export()) == {"star": (5, "review")}


def test_a_review_that_gave_way_to_more_votes_can_be_picked_again(manager):
    cast(manager, 3, 3, 3)
    manager.review(5)
    manager.progress()
    manager.ok("POST", "/items/1/more-votes", {"count": 2})
    cast(manager, 3)
    assert decided(manager.export()) == {"star": (5, "review")}
    cast(manager, 3)
    assert decided(manager.export()) == {"star": (3, "hints")}
    assert manager.call("PUT", "/items/1/gold").status_code == 409
    (target,) = manager.item()["targets"]
    earlier = next(decision for decision in target["decisions"] if decision["rule"] == "review")
    choice = {"id": target["id"], "tips": earlier["tips"]}
    manager.ok("POST", "/items/1/reviews", {"targets": [choice]})
    assert decided(manager.export()) == {"star": (5, "review")}


def test_undoing_a_repair_brings_back_the_votes_the_review_and_the_gold(admin):
    manager = admin.with_dataset({"star.png": png(PIERCED)}, holes="keep")
    cast(manager, 3, 3, 4)
    manager.review(5, is_gold=True)

    def status():
        item = manager.item()
        overrides = item["votes"], item["is_reviewed"], item["is_gold"]
        return overrides, item["targets"][0]["id"], manager.export().json("manifest.json")

    before = status()
    manager.ok("POST", "/items/1/repairs", HOLE)
    cast(manager, 2)
    repaired = status()
    assert (before[0], repaired[0]) == ((3, True, True), (1, False, False))
    manager.ok("DELETE", "/items/1/repairs")
    assert status() == before
    manager.ok("POST", "/items/1/repairs", HOLE)
    assert status() == repaired


def test_a_skip_keeps_the_same_persons_flag_and_its_reason(manager):
    person = manager.invite("person")
    path = f"/tasks/{person.next_task()['id']}"
    person.ok("PUT", f"{path}/flag", {"reason": "An arm is cut off"})
    person.ok("PUT", f"{path}/skip")
    (flag,) = manager.item()["flags"]
    assert (flag["username"], flag["reason"]) == ("person", "An arm is cut off")


def test_gold_and_training_scores_follow_a_correction_of_the_gold(site, admin, monkeypatch):
    files = {f"{number}.png": png(star()) for number in range(3)}
    manager = admin.with_dataset(files, training_items=1, pass_agreement=0.5, gold_share=0.5)

    def scores_with_gold_of(size):
        for index in range(2):
            manager.review(size, index, is_gold=True)
        run_waiting_jobs(site)
        figures = manager.member("person")
        return figures["training_score"], figures["gold_score"]

    person = manager.invite("person")
    assert scores_with_gold_of(4) == (None, None)
    monkeypatch.setattr("random.random", lambda: 0.1)
    for size in (4, 2):
        person.vote(keeping(size))
        run_waiting_jobs(site)
    assert scores_with_gold_of(4) == (1, 0.6667)
    assert scores_with_gold_of(2) == (0.6667, 1)


def test_the_overview_adds_up_after_a_review_an_exclusion_and_a_repair(admin):
    manager = admin.with_dataset({f"{n}.png": png(PIERCED) for n in range(4)}, holes="keep")
    for name in ("first", "second", "third"):
        person = manager.invite(name)
        person.vote(), person.vote()

    def overview():
        progress, board = manager.progress(), manager.ok("GET", "~/dashboard")
        last, drawn = board["timeline"][-1], sum(board["simplicity"]["counts"])
        assert progress["final"] == board["states"]["final"] == last["final"] == drawn
        assert progress["submissions"] == last["votes"]
        assert progress["votes_missing"] == board["votes_missing"]
        return progress["final"], progress["submissions"], progress["votes_missing"]

    assert overview() == (2, 6, 6)
    manager.review(3, index=3)
    assert overview() == (3, 6, 3)
    manager.change_member("third", is_excluded=True)
    assert overview() == (1, 4, 5)
    manager.ok("POST", "/items/1/repairs", HOLE)
    assert overview() == (1, 2, 7)


def test_a_release_holds_the_moment_of_its_click_whatever_comes_before_its_job(site, admin):
    manager = admin.with_dataset(stars(3), votes_needed=1, guidelines="Keep the arms.")
    person = manager.invite("person")
    tasks = [person.vote(keeping(3)) for _ in range(3)]
    frozen = release(manager)
    person.submit(tasks[0], rung(tasks[0]["targets"][0], 4))
    manager.ok("PATCH", "~", {"votes_needed": 2, "name": "Other", "guidelines": "Keep the legs."})
    manager.change_member("person", is_excluded=True)
    run_waiting_jobs(site)

    export = released(manager, frozen)
    assert decided(export) == dict.fromkeys(["star0", "star1", "star2"], (3, "hints"))
    expected = lifecycle_model.DEFAULTS | {"votes_needed": 1, "guidelines": "Keep the arms."}
    assert (contents_of(export)["settings"], export.json("card.json")["dataset"]) == (
        expected,
        "Shapes",
    )
    assert len(export.json("history/star0.json")["submissions"]) == 1
    assert manager.progress()["final"] == 0


def test_a_download_follows_the_rule_that_it_names_before_any_job_has_run(manager, voters):
    for number, voter in enumerate(voters, 3):
        voter.vote(lambda target, number=number: ballot(target, number))
    assert decided(manager.export()) == {"star": (3, "median")}
    manager.ok("PATCH", "~", {"rule": "majority"})
    export = download(manager)
    assert contents_of(export)["settings"]["rule"] == "majority"
    assert decided(export) == {"star": (4, "majority")}
