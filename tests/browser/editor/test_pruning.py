"""The editor's features, by mouse. The star's tips are numbered from the top down."""

import pytest
from playwright.sync_api import expect

from tests.support.people import rung
from tests.support.shapes import fishbone, key, rough, star

SELECTED, REMOVED, ADDED = [255, 214, 10, 255], [213, 94, 0, 255], [0, 158, 115, 255]
NOTHING = [0, 0, 0, 0]


def test_selected_branches_are_yellow_and_go_on_prune(open_editor):
    editor = open_editor(star())
    expect(editor.button("Prune")).to_be_disabled()
    editor.click(editor.branch(0))
    editor.click(editor.branch(1))
    editor.click(editor.branch(4), shift=True)
    assert [editor.colour_at(editor.tip(tip), 2) for tip in (0, 1, 4)] == [
        NOTHING,
        SELECTED,
        SELECTED,
    ]
    editor.button("Prune").click()
    editor.page.mouse.dblclick(*editor.on_screen(editor.branch(5)))
    editor.expect_endpoints(3)
    assert editor.colour_at(editor.tip(1), 2) == NOTHING
    assert editor.submit() == [0, 2, 3]


def test_hovering_shows_what_would_go_and_the_error_that_the_server_then_finds(open_editor):
    editor = open_editor(fishbone())
    editor.hover((55, 60))
    expect(editor.hint).to_contain_text("Removes 2 endpoints")
    colours = {
        x < 55: editor.colour_at((x, y), 2) for x, y in map(editor.tip, editor.target["suggested"])
    }
    assert colours == {True: REMOVED, False: NOTHING}
    promised = editor.hint.inner_text().split("→ ")[1]
    editor.press("Delete")
    expect(editor.figure("Error")).to_have_text(promised)
    expect(editor.figure("Error")).to_have_css("font-weight", "700")
    simplicity = editor.figure("Simplicity").inner_text()
    editor.submit()
    row = editor.manager.export().rows["item0"]
    assert float(row["reconstruction_error"]) == pytest.approx(float(promised), abs=1e-4)
    assert float(row["simplicity"]) == pytest.approx(float(simplicity), abs=1e-3)


def test_delete_takes_the_selected_branch_and_the_one_pointed_at_as_previewed(open_editor):
    editor = open_editor(star())
    editor.click(editor.branch(0))
    editor.hover(editor.branch(2))
    expect(editor.hint).to_contain_text("Removes 2 endpoints")
    promised = editor.hint.inner_text().split("→ ")[1]
    editor.press("Delete")
    expect(editor.figure("Error")).to_have_text(promised)
    assert editor.submit() == [1, 3, 4, 5]


def test_the_methods_and_the_ladder_keep_edits_and_are_recorded(open_editor):
    editor = open_editor(rough(star(5, 301)))
    pool = editor.target["axis"]["ladders"]["autoske"]["pool"]
    editor.expect_endpoints(7)
    editor.button("More branches").click()
    editor.expect_endpoints(8)
    for _ in range(3):
        editor.button("Fewer branches").click()
    editor.prune(pool[0])
    editor.expect_endpoints(4)
    editor.press("4")
    expect(editor.page.get_by_text("branch cost 6.3")).to_be_visible()
    editor.button("BPR").click()
    expect(editor.page.get_by_text("threshold 0.8")).to_be_visible()
    editor.button("DCE").click()
    expect(editor.page.get_by_text("k = 10")).to_be_visible()
    slider = editor.page.get_by_role("slider", name="Level of detail")
    slider.click(position={"x": slider.bounding_box()["width"] - 2, "y": 8})
    expect(editor.button("More branches")).to_be_disabled()
    assert pool[0] not in editor.submit()

    answer = editor.submitted()
    (target,) = answer["targets"]
    assert (target["method"], target["parameter"]) == (
        "dce",
        editor.target["axis"]["ladders"]["dce"]["rungs"][0][0],
    )
    methods = [step["method"] for step in target["history"]]
    assert methods == ["autoske"] * 6 + ["grafting", "bpr", "dce", "dce"]
    assert answer["active_ms"] > 0


def test_undo_redo_and_the_plot_bring_states_back(open_editor):
    editor = open_editor(star())
    for tip in (0, 1, 2):
        editor.prune(tip)
    editor.button("Undo").click()
    editor.expect_endpoints(4)
    editor.button("Redo").click()
    editor.expect_endpoints(3)
    editor.page.get_by_title("State 2:").click()
    assert editor.submit() == [1, 2, 3, 4, 5]


def test_clicking_near_the_boundary_grows_the_previewed_branch(open_editor):
    editor = open_editor(star())
    editor.prune(0)
    beside = editor.tip(0) + (3, 6)
    editor.hover(beside)
    expect(editor.hint).to_contain_text("Adds 1 endpoint")
    assert editor.colour_at(editor.tip(0), 2) == ADDED
    editor.click(beside)
    editor.expect_endpoints(6)
    editor.press("z")
    editor.page.mouse.dblclick(*editor.on_screen(editor.tip(0)))
    assert editor.submit() == rung(editor.target, 6)


def test_a_stroke_cuts_all_that_it_crosses_unless_escape_ends_it(open_editor):
    editor = open_editor(star())
    stroke = [(20, 62), (60, 62), (60, 45), (100, 45)]
    editor.drag(*stroke, release=False)
    expect(editor.hint).to_contain_text("Removes 2 endpoints")
    editor.press("Escape")
    editor.page.mouse.up()
    expect(editor.button("Undo")).to_be_disabled()
    editor.drag(*stroke)
    editor.expect_endpoints(4)


def test_boxes_keep_their_endpoints_and_the_paths_between(open_editor):
    editor = open_editor(star())
    editor.button("Box the endpoints to keep").click()
    for tip in (0, 3, 5):
        editor.drag(editor.tip(tip) - 4, editor.tip(tip) + 4)
    editor.button("Prune the rest").click()
    assert editor.submit() == [0, 3, 5]


def test_submitting_with_branches_still_selected_asks_first(open_editor):
    editor = open_editor(star())
    editor.click(editor.branch(0))
    editor.press("Enter")
    expect(editor.hint).to_contain_text("not pruned yet")
    assert len(editor.submit()) == 6


def test_the_last_two_tips_are_explained(open_editor):
    editor = open_editor(star())
    editor.prune(0, 1, 2, 3, 4)
    editor.expect_endpoints(2)
    expect(editor.hint).to_contain_text("at least two endpoints")


def test_a_loop_is_explained_and_the_shape_can_be_flagged(open_editor):
    editor = open_editor(key(), star(), allows_fixes=False)
    editor.click((7, 22))
    expect(editor.hint).to_contain_text("loop round a hole")
    editor.button("Flag the shape").click()
    editor.page.get_by_label("Another reason").fill("<b>No</b> hole; x, s + 2")
    editor.press("Enter")
    editor.expect_item("item1")
    editor.expect_saved()
    item = editor.manager.ok("GET", "~/items")[0]
    assert item["votes"] == 0
    (flag,) = editor.manager.ok("GET", f"/items/{item['id']}")["flags"]
    assert flag["reason"] == "<b>No</b> hole; x, s + 2"


def test_skipping_counting_and_correcting(open_editor):
    editor = open_editor(star(), star(5), star(7))
    count = editor.page.locator(".count")
    expect(count).to_have_text("0 done · 3 left")
    editor.prune(0)
    editor.button("Submit").click()
    expect(count).to_have_text("1 done · 2 left")
    editor.button("Skip").click()
    editor.expect_item("item2")

    editor.button("Earlier answers").click()
    editor.page.get_by_role("link", name="item0").click()
    editor.expect_item("item0")
    editor.expect_endpoints(5)
    editor.prune(1)
    editor.button("Correct").click()
    editor.expect_item("item2")
    assert editor.submitted()["targets"][0]["tips"] == [2, 3, 4, 5]
    editor.press("Enter")
    editor.button("Try the 1 that you skipped").click()
    editor.expect_item("item1")


def test_a_correction_that_is_discarded_leaves_no_trace(open_editor):
    editor = open_editor(star(), star(5))
    editor.submit()
    editor.page.goto(f"{editor.page.url}/{editor.task['id']}")
    expect(editor.hint).to_contain_text("the answer that you submitted")
    editor.press("-")
    editor.save()
    editor.button("Discard").click()
    editor.expect_item("item1")
    assert len(editor.submitted()["targets"][0]["tips"]) == 6


def test_each_target_has_its_own_skeleton_and_history(open_editor, database):
    def join_items(manager):
        first, second = (item["id"] for item in manager.ok("GET", "~/items"))
        move = "UPDATE targets SET item_id = ?, position = 1, label = 'small' WHERE item_id = ?"
        database.execute(move, [first, second])
        database.execute("UPDATE items SET state = 'failed', offer = NULL WHERE id = ?", [second])

    editor = open_editor(star(), star(5), prepare=join_items)
    editor.prune(0)
    editor.button("Next target").click()
    editor.expect_endpoints(5)
    expect(editor.button("Undo")).to_be_disabled()
    editor.press("-", "-")
    editor.button("1").click()
    editor.button("Undo").click()
    editor.expect_endpoints(6)
    editor.submit()
    assert [len(target["tips"]) for target in editor.submitted()["targets"]] == [6, 3]
