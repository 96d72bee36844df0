import numpy as np
from playwright.sync_api import expect

from tests.support.browsing import PHONE
from tests.support.shapes import star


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


def touch(editor, *paths):
    """One finger for each path of screen points."""
    session = editor.page.context.new_cdp_session(editor.page)
    for step, points in enumerate(zip(*paths, strict=True)):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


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


def test_a_phone_on_its_side_keeps_the_shape_large_and_the_controls_in_view(open_editor):
    editor = open_editor(star(), device=PHONE | {"viewport": {"width": 640, "height": 360}})
    assert editor.on_screen(editor.tip(5))[1] - editor.on_screen(editor.tip(0))[1] > 200
    for name in ("Submit", "Fewer branches", "Undo"):
        expect(editor.button(name)).to_be_in_viewport(ratio=1)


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
