import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, EditorPage
from tests.support.phones import broken_controls, touch
from tests.support.photographs import with_three_targets
from tests.support.shapes import rough, star


def test_a_whole_item_by_keyboard_alone(open_editor):
    editor = open_editor(star(), star(5))
    editor.press("?")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Select the next branch")
    editor.press("Escape")
    expect(editor.page.get_by_role("dialog")).to_have_count(0)
    editor.press("-", "+", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Delete")
    editor.expect_endpoints(3)
    editor.press("Control+z")
    editor.expect_endpoints(6)
    editor.press("Control+Shift+Z", "ArrowDown", "g")
    assert len(editor.submit()) == 4
    editor.expect_item("item1")
    editor.expect_saved()
    editor.press("e")
    expect(editor.page.get_by_role("link", name="item0")).to_be_focused()
    editor.press("Enter")
    editor.expect_endpoints(4)


def test_holding_enter_submits_one_item(open_editor):
    editor = open_editor(star(), star(5), star(7))
    editor.page.keyboard.down("Enter")
    editor.expect_item("item1")
    editor.page.keyboard.down("Enter")
    editor.expect_saved()
    editor.expect_item("item1")


def test_the_box_tool_the_plot_and_the_hand_by_keyboard_alone(open_editor):
    editor = open_editor(rough(star(5, 301)))
    editor.press("b", "ArrowRight", "Shift+ArrowRight", "ArrowRight", "ArrowRight", "Space")
    expect(editor.hint).to_contain_text("Removes 4 endpoints")
    editor.press("Delete", "3")
    expect(editor.button("BPR")).to_have_attribute("aria-pressed", "true")
    editor.expect_endpoints(3)

    editor.button("Fit to the window").focus()
    editor.press("Tab")
    expect(editor.page.get_by_title("State 3:")).to_be_focused()
    editor.press("ArrowLeft", "ArrowLeft", "Space")
    editor.expect_endpoints(7)

    before = editor.on_screen((0, 0))
    editor.press("h", "ArrowRight", "ArrowUp")
    assert np.subtract(editor.on_screen((0, 0)), before) == pytest.approx([40, -40], abs=0.01)

    editor.save()
    editor.page.reload()
    editor.expect_endpoints(7)
    editor.press("z")
    assert len(editor.submit()) == 3


def test_the_main_path_by_touch_on_a_small_phone(open_editor):
    editor = open_editor(star(), star(5), device=PHONE)
    assert editor.page.evaluate("document.documentElement.scrollWidth") == 360
    for name in ("Prune", "Submit", "Skip", "Undo", "Fewer branches"):
        box = editor.button(name).bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert 0 <= box["x"] <= 360 - box["width"]

    editor.tap(editor.branch(0) + (5, 0))
    editor.tap(editor.branch(3))
    editor.button("Prune").tap()
    editor.expect_endpoints(4)
    editor.tap(editor.tip(0))
    editor.expect_endpoints(5)
    left, right = (editor.on_screen(editor.branch(5) + (dx, 0)) for dx in (-15, 15))
    touch(editor, np.linspace(left, right, 6).tolist())
    editor.expect_endpoints(4)

    width = np.ptp([editor.on_screen((x, 0))[0] for x in (0, 100)])
    touch(editor, *(np.linspace((180 + d, 300), (180 + 2 * d, 300), 6).tolist() for d in (-40, 40)))
    assert round(np.ptp([editor.on_screen((x, 0))[0] for x in (0, 100)]) / width, 1) == 2
    editor.button("Submit").tap()
    assert editor.submitted()["targets"][0]["tips"] == [0, 1, 2, 4]
    editor.expect_item("item1")


def test_the_list_of_targets_lies_above_the_shape_on_a_phone(visit, server):
    manager = with_three_targets(server.admin())
    task = manager.invite(name := f"phoner{manager.dataset}").next_task()
    editor = EditorPage(
        visit(f"/datasets/{manager.dataset}/prune", name, PHONE), task["targets"][0]
    )
    editor.expect_item("stars")
    row = editor.page.locator(".targets").bounding_box()
    highest = min(editor.on_screen(tip["point"])[1] for tip in editor.target["tips"])
    assert row["y"] + row["height"] < highest
    editor.button("3 seven").tap()
    expect(editor.button("3 seven")).to_have_attribute("aria-pressed", "true")


def test_every_control_is_whole_on_a_phone_held_either_way(open_editor):
    editor = open_editor(star(), device=PHONE | {"viewport": {"width": 640, "height": 360}})
    assert editor.on_screen(editor.tip(5))[1] - editor.on_screen(editor.tip(0))[1] > 200
    assert broken_controls(editor) == []

    editor.page.route("**/draft", lambda route: route.abort())
    editor.button("Box the endpoints to keep").tap()
    for tip in (2, 4):
        editor.tap(editor.tip(tip))
    touch(editor, [editor.on_screen(editor.tip(5) + d) for d in (-8, 0, 4)])
    assert broken_controls(editor) == []
    editor.button("Prune the rest").tap()
    editor.expect_endpoints(3)
    editor.send_draft()
    warning = editor.page.get_by_text("Saved on this device only")
    expect(warning).to_be_visible()
    assert broken_controls(editor) == []
    assert warning.bounding_box()["width"] > 60


def test_a_pen_selects_several_branches_with_no_shift(open_editor):
    editor = open_editor(star())
    session = editor.page.context.new_cdp_session(editor.page)
    for tip in (0, 3):
        x, y = editor.on_screen(editor.branch(tip))
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "pointerType": "pen"}
            session.send("Input.dispatchMouseEvent", event | {"clickCount": 1})
    editor.button("Prune").click()
    assert editor.submit() == [1, 2, 4, 5]
