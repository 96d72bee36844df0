"""What managers and volunteers see when votes on a tree differ from a tree, or from the gold."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import EditorPage, accessibility_faults, button, ready_for_input
from tests.support.geometry.networks import as_opened, axis_of, lattice, plant, segment_at, tip_at
from tests.support.shapes import png


def test_a_manager_is_led_to_a_vote_with_a_loop_and_corrects_it(server, visit):
    files = {"a.png": png(lattice())}
    manager = server.admin().with_dataset(files, structure="tree", votes_needed=1)
    task = (ann := manager.invite(f"ann{manager.dataset}")).next_task()
    ann.submit(task, targets=[as_opened(task["targets"][0], cuts=[], crossings=[])])
    assert manager.progress()["reviewing"] == 1

    page = visit(f"/datasets/{manager.dataset}", "admin")
    expect(page.get_by_role("region", name="Progress")).to_contain_text("Needs review 1")
    page.get_by_role("link", name="Go to Review").click()
    expect(page.get_by_text("so this item has no GT yet")).to_be_visible()
    assert not accessibility_faults(page)
    ready_for_input(page).keyboard.press("Enter")
    expect(button(page, "Accept it anyway")).to_be_visible()
    page.keyboard.press("Escape")
    ready_for_input(page).keyboard.press("e")

    editor = EditorPage(page, task["targets"][0])
    editor.expect_item("a")
    expect(editor.figure("Loops")).to_have_text("1")
    editor.click((100, 130))
    editor.press("Delete")
    expect(editor.figure("Loops")).to_have_text("0")
    editor.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert manager.progress()["final"] == 1


def test_a_vote_with_a_loop_is_marked_and_is_accepted_only_after_a_warning(server, visit):
    files = {"a.png": png(lattice())}
    manager = server.admin().with_dataset(files, structure="tree", votes_needed=2)
    for name, markup in (("ann", {}), ("bob", {"cuts": [], "crossings": []})):
        task = (voter := manager.invite(f"{name}{manager.dataset}")).next_task()
        voter.submit(task, targets=[as_opened(task["targets"][0], **markup)])
    assert manager.progress()["final"] == 1

    page = visit(f"/items/{manager.item()['id']}", "admin")
    stage = page.get_by_role("region", name="The target")
    faulty = page.get_by_role("figure").filter(has_text="1 loop")
    expect(faulty).to_contain_text("bob")
    expect(stage.locator("path.fault")).to_have_count(0)
    faulty.get_by_role("button", name="Pick skeleton").click()
    expect(stage).to_contain_text("Not a tree: it has 1 loop")
    expect(stage.locator("path.fault")).to_be_visible()
    button(page, "Accept this pick").click()
    expect(button(page, "Accept it anyway")).to_be_visible()
    assert not manager.item()["is_reviewed"]


def test_a_reviewer_sees_where_votes_differ_only_at_a_fork(server, visit):
    manager = server.admin().with_dataset({"a.png": png(plant())}, structure="tree", votes_needed=2)
    for name in ("ann", "bob"):
        task = (voter := manager.invite(f"{name}{manager.dataset}")).next_task()
        axis = axis_of(target := task["targets"][0])
        turn = sorted(segment_at(axis, *at) for at in ((60, 190), (70, 202)))
        markup = {"continuations": [turn]} if name == "bob" else {}
        voter.submit(task, targets=[as_opened(target, **markup)])
    manager.progress()
    page = visit(f"/items/{manager.item()['id']}", "admin")
    stage = page.get_by_role("region", name="The target")
    expect(stage).to_contain_text("at the blue spots")
    spot = stage.locator("path.disputed").evaluate("path => [path.getBBox().x, path.getBBox().y]")
    assert spot == pytest.approx([60, 200], abs=6)


def test_feedback_on_a_tree_explains_its_marks_and_labels(open_editor):
    def make_gold(manager):
        item = manager.item()
        (target,) = item["targets"]
        axis = axis_of(target)
        gold = {"id": target["id"], "tips": target["opening"], **target["opening_markup"]}
        gold |= {"roots": [tip_at(axis, 60, 250)], "labels": {"side": [segment_at(axis, 130, 217)]}}
        manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": [gold], "is_gold": True})

    settings = {"structure": "tree", "labels": ["side"], "training_items": 1}
    editor = open_editor(plant(), prepare=make_gold, **settings)
    editor.press("Enter")
    feedback = editor.page.get_by_role("region", name="Feedback")
    expect(feedback).to_contain_text("Root or junction marked in the gold only")
    expect(feedback).to_contain_text("The labels differ")
    expect(feedback.locator("path.dots")).to_have_count(2)
    expect(feedback.locator("path[data-layer=label]")).to_be_visible()
