"""No field of an answer is lost on its way through the server.

The examples here fill in every field that the schemas have. So a new field fails the first test
until it has an example, and the other tests then follow it wherever an answer goes.
"""

import numpy as np
import pytest

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Outline
from midrib.server.core.items.vote_transfer import TIED_TO_AXIS
from midrib.server.core.schemas import OutlineAnswer, Step, TargetAnswer, TargetTips
from midrib.server.core.tasks.answer_schemas import Draft
from midrib.server.core.tasks.kinds import KINDS, Answer, outline, prune
from midrib.skeleton.choice import Choice
from tests.support.geometry.networks import axis_of, lattice, plant, segment_at
from tests.support.shapes import png

# The lattice has a loop to cut, and the plant has a crossing.
SHAPE = np.hstack([lattice(), plant()])
SECOND_SHAPE = np.zeros_like(SHAPE)
SECOND_SHAPE[5:12, 100:200] = True

# A target has one of these in place of a skeleton, so they have a test of their own.
IN_PLACE = {"unusable": True, "flag": {"reason": "Cut", "point": [150, 8]}, "abstains": True}
SKELETON_FIELDS = TargetTips.model_fields.keys() - {"id", *IN_PLACE}
DRAFT_FIELDS = Draft.model_fields.keys() - Answer.model_fields.keys()


def full_outline_answer():
    outlines = [
        {"shape": pixels, "drawn": pixels, "label": "plant", "proposal": 0}
        for pixels in (Rle.of(shape).model_dump(mode="json") for shape in (SHAPE, SECOND_SHAPE))
    ]
    made = {"dropped_proposals": [1], "corrections": 3, "from_filter": True}
    return {"outlines": outlines, **made, "active_ms": 5, "editor_state": "[]"}


def full_prune_answer(task):
    first, second = task["targets"]
    axis, tips = axis_of(first), first["suggested"]
    markup = first["markup"] | {
        "cuts": [segment_at(axis, 100, 130)],
        "labels": {"vein": [segment_at(axis, 160, 200)]},
        "continuations": [sorted([segment_at(axis, 160, 60), segment_at(axis, 220, 130)])],
        "breaks": [int(axis.ends[segment_at(axis, 160, 200)].max())],
    }
    rung = {"method": "autoske", "parameter": 4}
    measures = {"reconstruction_error": 0.25, "simplicity": 0.5}
    step = {**markup, **rung, **measures, "added": tips[:1], "removed": tips[1:2]}
    targets = [
        {"id": first["id"], "tips": tips, **markup, **rung, "history": [step], "step": 0},
        {"id": second["id"], "tips": second["suggested"]},
    ]
    return {"targets": targets, "active_ms": 5, "made_in": "grid", "editor_state": "[]"}


def only(names, fields):
    return {name: fields.get(name) for name in names}


def assert_has_all(stored, sent, *, but=()):
    """Of several targets, only the first is compared, since only that has every field."""
    for name in sent.keys() - set(but):
        if name == "targets":
            assert stored[name][0] == sent[name][0]
        else:
            assert stored[name] == sent[name], name


@pytest.fixture
def photograph(admin):
    settings = {"source": "image", "structure": "tree", "labels": ["vein"], "votes_needed": 1}
    return admin.with_dataset({"a.png": png(SHAPE)}, **settings)


@pytest.fixture
def manager(photograph):
    photograph.submit(photograph.next_task(), **full_outline_answer())
    photograph.progress()
    return photograph


@pytest.fixture
def vote(manager):
    answer = full_prune_answer(task := manager.next_task())
    manager.ok("PUT", f"/tasks/{task['id']}/submission", answer)
    return answer


def transferred_answer(manager):
    manager.progress()
    latest = manager.ok("GET", "~/tasks")[0]
    return manager.ok("GET", f"/tasks/{latest['id']}")["standing"]


def test_the_examples_fill_in_every_field(manager):
    pruning, outlining = full_prune_answer(manager.next_task()), full_outline_answer()
    # A kind that has an answer of another form is followed by tests of its own.
    forms = {kind.answer for kind in KINDS.values()} - {prune.TipsAnswer, outline.OutlinesAnswer}
    elsewhere = {name for form in forms for name in form.model_fields}
    for schema, example, left_out in [
        (Draft, pruning | outlining, elsewhere),
        (TargetAnswer, pruning["targets"][0] | IN_PLACE, set()),
        (Step, pruning["targets"][0]["history"][0], set()),
        (OutlineAnswer, outlining["outlines"][0], set()),
    ]:
        filled = schema.model_validate(example).model_dump(exclude_defaults=True)
        assert filled.keys() == schema.model_fields.keys() - left_out, schema


@pytest.mark.parametrize("kind", ["outline", "prune", "review"])
def test_drafts_submissions_and_corrections_keep_every_field(request, photograph, kind):
    person = photograph if kind == "outline" else request.getfixturevalue("manager")
    if kind == "review":
        task_id = person.ok("POST", f"/items/{person.item()['id']}/review-task")["id"]
    else:
        task_id = person.next_task()["id"]
    task = person.ok("GET", path := f"/tasks/{task_id}")
    answer = full_outline_answer() if kind == "outline" else full_prune_answer(task)

    person.ok("PUT", f"{path}/draft", answer)
    assert_has_all(person.ok("GET", path)["saved"], answer)
    for submitted in (answer, answer | {"active_ms": 6}):
        person.ok("PUT", f"{path}/submission", submitted)
        saved = person.ok("GET", path)["saved"]
        assert_has_all(saved, submitted, but=DRAFT_FIELDS)
        assert not saved.keys() & DRAFT_FIELDS


def test_what_stands_in_place_of_a_skeleton_is_kept_and_transferred(manager):
    answer = full_prune_answer(task := manager.next_task())
    path, second = f"/tasks/{task['id']}", answer["targets"][1]
    for name in ("abstains", "unusable", "flag"):
        answer["targets"][1] = second | {name: IN_PLACE[name]}
        for route in ("draft", "submission"):
            manager.ok("PUT", f"{path}/{route}", answer)
            assert_has_all(manager.ok("GET", path)["saved"]["targets"][1], answer["targets"][1])
    new_line = {"radius": 3, "points": [[20, 240], [90, 240]]}
    mend = {"target_id": answer["targets"][0]["id"], "strokes": [new_line]}
    manager.ok("POST", f"/items/{manager.item()['id']}/mendings", mend)
    assert_has_all(transferred_answer(manager)["targets"][1], answer["targets"][1], but={"id"})


def test_fields_of_another_kind_of_task_are_not_stored(manager):
    task = manager.next_task()
    manager.ok("PUT", f"/tasks/{task['id']}/draft", full_outline_answer() | full_prune_answer(task))
    saved = manager.ok("GET", f"/tasks/{task['id']}")["saved"]
    assert (saved["outlines"], saved["dropped_proposals"]) == (None, [])


def test_a_stored_outline_lacks_only_the_proposal_that_it_began_as():
    assert OutlineAnswer.model_fields.keys() - Outline.model_fields.keys() == {"proposal"}


def test_a_skeleton_keeps_every_field_as_a_choice_a_vote_a_decision_and_a_review(manager, vote):
    skeleton = only(SKELETON_FIELDS, vote["targets"][0])
    assert Choice.read(vote["targets"][0]).fields == skeleton
    target = manager.item()["targets"][0]
    assert only(SKELETON_FIELDS, target["votes"][0]) == skeleton
    assert only(SKELETON_FIELDS, target["decision"]) == skeleton

    manager.ok("POST", f"/items/{manager.item()['id']}/reviews", {"targets": vote["targets"]})
    decision = manager.item()["targets"][0]["decision"]
    assert (decision["rule"], only(SKELETON_FIELDS, decision)) == ("review", skeleton)


def test_the_exported_history_has_every_field(manager, vote):
    (exported,) = manager.export(include="history").json("history/a.json")["submissions"]
    assert_has_all(exported, vote, but={"targets", *DRAFT_FIELDS})
    target, sent = exported["targets"][0], vote["targets"][0]
    assert_has_all(target, sent, but={"id", "history"})
    assert_has_all(target["history"][0], sent["history"][0])


def test_a_transfer_to_the_same_axis_keeps_every_field(manager, vote):
    item = manager.item()
    manager.ok("DELETE", f"/items/{item['id']}/targets/{item['targets'][1]['id']}")
    answer = transferred_answer(manager)
    assert_has_all(answer, vote, but={"targets", "active_ms", *DRAFT_FIELDS})
    (target,) = answer["targets"]
    assert_has_all(target, vote["targets"][0], but={"id"})


def test_a_transfer_to_a_new_axis_keeps_every_field_that_is_not_tied_to_the_old_one(manager, vote):
    sent = vote["targets"][0]
    new_line = {"radius": 3, "points": [[20, 240], [90, 240]]}
    mend = {"target_id": sent["id"], "strokes": [new_line]}
    manager.ok("POST", f"/items/{manager.item()['id']}/mendings", mend)
    answer = transferred_answer(manager)
    assert_has_all(answer, vote, but={"targets", "active_ms", *DRAFT_FIELDS})
    target = answer["targets"][0]
    assert target["id"] != sent["id"]
    assert_has_all(target, sent, but={"id", *TIED_TO_AXIS})
    assert all(target.get(name) for name in SKELETON_FIELDS)  # with the ids of the new axis
