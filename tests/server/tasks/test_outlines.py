import numpy as np
import pytest

from midrib.errors import ModelError
from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Proposal
from midrib.server.jobs.presence import announce_worker
from midrib.server.store.tables import Task
from midrib_workers.runner import run_waiting_jobs
from tests.support.shapes import png, star

STAR = star()
BAR = np.zeros_like(STAR)
BAR[2:9, 5:60] = True


def photographs(admin, count=1, **settings):
    files = {f"photo{index}.png": png(np.roll(STAR, index)) for index in range(count)}
    return admin.with_dataset(files, source="image", **settings)


@pytest.fixture
def model(torch, monkeypatch):
    """Stands in for the detector, which `tests/workers` and the browser tests run for real."""
    from midrib.models.segmentation import model_cache

    class Model:
        failure = None

        def propose(self, photographs):
            if self.failure:
                raise ModelError(self.failure)
            found = [("star", 0.97, STAR), ("bar", 0.6, BAR)]
            proposals = [Proposal(label=n, score=s, shape=Rle.of(mask)) for n, s, mask in found]
            return [proposals] * len(photographs)

    model = Model()
    monkeypatch.setattr(model_cache, "proposer", lambda *_: model)
    return model


def test_one_person_outlines_and_then_three_prune(admin):
    manager = photographs(admin)
    voters = [manager.invite(name) for name in "abc"]
    task = voters[0].next_task()
    assert (task["kind"], task["targets"], voters[1].next_task()) == ("outline", [], None)
    for _ in range(2):
        assert voters[0].outline(STAR, BAR, task=task, label="=thing").status_code == 200
        assert manager.progress()["submissions"] == 0
    assert [len(voter.vote()["targets"]) for voter in voters] == [2, 2, 2]
    export = manager.export(include="history")
    assert np.array_equal(export.mask("shape/photo0.png"), STAR | BAR)
    assert export.json("graph/photo0.json")["targets"][1]["label"] == "=thing"
    assert len(export.json("history/photo0.json")["submissions"]) == 3
    assert voters[0].ok("GET", "~/workload")["done"] == 2


def test_no_target_closes_an_item_and_the_export_lists_it(admin):
    manager = photographs(admin)
    assert manager.outline().status_code == 200
    assert (manager.progress()["final"], manager.next_task()) == (1, None)
    assert manager.export().json("manifest.json")["without_targets"] == ["photo0"]


def test_a_bad_outline_is_refused_with_its_reason(admin):
    manager = photographs(admin)
    task = manager.next_task()
    path, size = f"/tasks/{task['id']}/submission", list(STAR.shape)
    for body, reason in [
        ({"targets": []}, "outline task"),
        ({"outlines": [{"shape": {"size": [3, 3], "counts": [0, 9]}}]}, "item's"),
        ({"outlines": [{"shape": {"size": size, "counts": "nonsense"}}]}, "add up"),
        ({"outlines": [{"shape": {"size": size, "counts": [STAR.size]}}]}, "no pixel"),
    ]:
        response = manager.call("PUT", path, body)
        assert (response.status_code, reason in response.text) == (422, True)
    assert manager.progress()["outlining"] == 1


def test_a_label_is_measured_as_it_would_be_stored(admin):
    manager = photographs(admin)
    task = manager.next_task()
    letter = "\N{DEVANAGARI LETTER QA}"  # its normal form has two characters
    for count, status in ((60, 200), (61, 422)):
        draft = {"outlines": [{"shape": Rle.of(STAR).model_dump(), "label": letter * count}]}
        assert manager.call("PUT", f"/tasks/{task['id']}/draft", draft).status_code == status
        assert len(manager.next_task()["saved"]["outlines"][0]["label"]) == 120


def test_a_stored_draft_opens_even_if_its_label_is_over_the_limit(site, admin):
    manager = photographs(admin)
    task = manager.next_task()
    draft = {"outlines": [{"shape": Rle.of(STAR).model_dump(), "label": "x" * 122}]}
    with site.write() as db:
        db.get_one(Task, task["id"]).draft = draft
    assert manager.next_task()["saved"]["outlines"][0]["label"] == "x" * 122


@pytest.mark.sql
def test_an_outline_can_be_corrected_until_someone_has_voted(admin):
    manager = photographs(admin)
    task = manager.next_task()
    manager.outline(task=task)
    assert manager.progress()["final"] == 1
    assert [listed["id"] for listed in manager.ok("GET", "~/tasks")] == [task["id"]]
    assert manager.outline(STAR, task=task).status_code == 200
    assert manager.progress()["final"] == 0
    manager.invite("voter").vote()
    assert manager.outline(BAR, task=task).json()["code"] == "changed"
    assert manager.ok("GET", "~/tasks") == []


def test_a_flag_sends_an_item_back_and_its_votes_stop_counting(admin):
    manager = photographs(admin)
    manager.outline(STAR, label="star")
    manager.progress()
    first, second, slow = (manager.invite(name) for name in "abc")
    old, unfinished = first.vote(), slow.next_task()
    second.ok("PUT", f"/tasks/{second.next_task()['id']}/flag", {"reason": "A bar is missing"})
    assert (manager.progress()["outlining"], manager.progress()["submissions"]) == (1, 0)
    assert slow.submit(unfinished).json()["code"] == first.submit(old).json()["code"] == "changed"

    task = manager.next_task()
    (outline,) = task["outlining"]["outlines"]
    assert (task["outlining"]["reasons"], outline["label"]) == (["A bar is missing"], "star")
    assert np.array_equal(Rle(**outline["shape"]).decode(), STAR)
    manager.outline(STAR, BAR, task=task)
    manager.progress()
    assert all(voter.vote() for voter in (first, second, slow))
    submissions = manager.export(include="history").json("history/photo0.json")["submissions"]
    assert [submission["counts"] for submission in submissions] == [False, False, True, True, True]


def test_a_manager_can_have_a_mask_corrected_and_importing_again_keeps_that(admin):
    files = {"a.png": png(STAR), "a_mask.png": png(STAR)}
    manager = admin.with_dataset(files, source="image_and_shape", votes_needed=1)
    manager.ok("POST", "/items/1/outline")
    task = manager.next_task()
    assert np.array_equal(Rle(**task["outlining"]["outlines"][0]["shape"]).decode(), STAR)
    manager.outline(BAR, task=task)
    assert manager.upload(files)["unchanged"] == 1
    assert np.array_equal(manager.finish().mask("shape/a.png"), BAR)


@pytest.mark.parametrize(("setting", "kind"), [(True, "prune"), (False, "outline")])
def test_whoever_outlined_goes_on_to_prune_if_the_dataset_says_so(admin, setting, kind):
    manager = photographs(admin, 2, outliner_prunes=setting, votes_needed=1)
    task = manager.next_task()
    manager.outline(STAR, task=task)
    following = f"~/tasks/next?outlined={task['id']}"
    assert manager.call("POST", following).status_code == 202
    manager.progress()
    assert manager.ok("POST", following)["kind"] == kind
    assert manager.invite("other").next_task()["kind"] != kind


def test_a_review_task_does_not_keep_a_manager_from_pruning_what_they_outline(admin):
    manager = photographs(admin, 2, outliner_prunes=True)
    manager.invite("first").outline(STAR)
    manager.progress()
    manager.ok("POST", "/items/1/review-task")
    manager.ok("POST", "/items/1/outline")
    task = manager.next_task()
    assert (task["kind"], task["item"]["name"]) == ("outline", "photo0")
    manager.outline(STAR, task=task)  # the same shape, so the revision with the review task returns
    manager.progress()
    following = manager.ok("POST", f"~/tasks/next?outlined={task['id']}")
    assert (following["kind"], following["item"]["name"]) == ("prune", "photo0")


def test_with_no_worker_the_task_says_so(admin):
    manager = photographs(admin)
    path = f"/tasks/{manager.next_task()['id']}"
    assistance = manager.ok("GET", f"{path}/assistance")
    assert (assistance["state"], assistance["can_click"]) == ("no_worker", False)
    assert manager.call("POST", f"{path}/clicks", {"inside": [[5, 5]]}).status_code == 503
    assert manager.call("POST", f"{path}/clicks", {"outside": [[5, 5]]}).status_code == 422


def test_a_preview_is_the_skeleton_that_the_item_then_has(site, admin):
    manager = photographs(admin)
    task = manager.next_task()
    with announce_worker(site.database, ["previews"]):
        body = {"shape": Rle.of(STAR).model_dump()}
        preview = manager.ok("POST", f"/tasks/{task['id']}/preview", body)
    manager.outline(STAR, task=task)
    manager.progress()
    assert preview["skeleton"] == manager.ok("GET", "/items/1")["targets"][0]["sketch"]["skeleton"]


def test_failed_proposals_show_their_reason_and_can_be_retried(site, admin, model):
    manager = photographs(admin, 2)
    model.failure = "The model ran out of memory."
    run_waiting_jobs(site, "gpu")
    path = f"/tasks/{manager.next_task()['id']}"
    assert manager.ok("GET", f"{path}/assistance")["failure"] == model.failure
    assert (manager.ok("GET", "~/proposals")["failed"], manager.progress()["failed"]) == (2, 0)

    model.failure = None
    manager.ok("POST", f"{path}/proposals")
    run_waiting_jobs(site, "gpu")
    assert [p["label"] for p in manager.ok("GET", f"{path}/assistance")["proposals"]] == [
        "star",
        "bar",
    ]
    manager.ok("POST", "~/proposals")
    assert manager.ok("GET", "~/proposals")["waiting"] == 1


def test_a_picture_that_cannot_be_decoded_fails_alone(site, admin, model, tmp_path):
    manager = photographs(admin, 2)
    next(p for p in tmp_path.glob("files/*/*") if p.read_bytes() == png(STAR)).write_bytes(b"junk")
    run_waiting_jobs(site, "gpu")
    progress = manager.ok("GET", "~/proposals")
    assert (progress["waiting"], progress["failed"], "not a PNG" in progress["failure"]) == (
        0,
        1,
        True,
    )


def test_confident_proposals_are_accepted_unless_a_person_is_at_work(site, admin, model):
    manager = photographs(admin, 3, votes_needed=1, accept_score=0.99)
    held = manager.invite("holder").next_task()
    run_waiting_jobs(site, "gpu")
    run_waiting_jobs(site)
    assert manager.progress()["outlining"] == 3
    manager.ok("PATCH", "~", {"accept_score": 0.9})
    assert (manager.progress()["outlining"], held["item"]["name"]) == (1, "photo0")

    manager.ok("PUT", f"/tasks/{manager.next_task()['id']}/flag", {"reason": "Wrong"})
    manager.ok("PATCH", "~", {"accept_score": 0.5})
    assert manager.progress()["outlining"] == 2
    manager.vote()
    export = manager.export()
    assert export.json("manifest.json")["outlined_by_model"] == ["photo2"]
    assert np.array_equal(export.mask("shape/photo2.png"), STAR)
