import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP
from tests.support.servers import wait_until
from tests.support.shapes import saved, star

INSIDE, OUTSIDE = (88, 66), (40, 25)
RED, NAVY, NOTHING = [255, 120, 120, 255], [0, 0, 60, 255], [0, 0, 0, 0]


def drawing(editor, layer):
    editor.next_frame()
    return editor.page.locator("canvas").nth(layer).evaluate("canvas => canvas.toDataURL()")


def test_image_object_and_shape_and_their_transparency(open_editor):
    editor = open_editor(saved(Image.fromarray(np.uint8([NAVY, RED])[star().astype(int)])))

    def backdrop():
        return [editor.colour_at(point, 0) for point in (INSIDE, OUTSIDE)]

    assert backdrop() == [[213, 223, 219, 255], NOTHING]
    editor.button("Image").click()
    wait_until(lambda: backdrop() == [RED, NAVY], 20)
    editor.button("Object").click()
    assert backdrop() == [RED, NOTHING]
    editor.page.get_by_label("Background").fill("0.2")
    assert backdrop()[0][3] == pytest.approx(51, abs=1)


def test_each_setting_changes_the_picture_and_outlives_a_reload(open_editor):
    editor = open_editor(star())
    for label in ("Boundary", "Endpoints", "Junctions", "Branch colours"):
        layer = 0 if label == "Boundary" else 1
        before = drawing(editor, layer)
        editor.page.get_by_role("checkbox", name=label).click()
        assert drawing(editor, layer) != before, label
    editor.page.get_by_role("checkbox", name="Branch colours").click()
    editor.button("Skeleton in purple").click()
    assert editor.colour_at(editor.branch(0), 1) == [124, 58, 173, 255]
    before = drawing(editor, 0), drawing(editor, 1)
    editor.page.reload()
    editor.expect_item("item0")
    assert (drawing(editor, 0), drawing(editor, 1)) == before


def test_the_overlay_marks_the_limb_that_was_pruned(open_editor):
    editor = open_editor(star())
    in_top_arm = editor.branch(0) + (2, 0)
    editor.page.get_by_role("checkbox", name="Area left uncovered").check()
    assert editor.colour_at(in_top_arm, 1) == NOTHING
    editor.prune(0)
    assert editor.colour_at(in_top_arm, 1) == [224, 85, 159, 255]


def test_zoom_pan_and_fit_on_a_dense_screen(open_editor):
    editor = open_editor(star(), device=DESKTOP | {"device_scale_factor": 2})
    assert editor.page.evaluate(
        "[...document.querySelectorAll('canvas')].every(c => c.width === 2 * c.clientWidth)"
    )

    def places():
        return np.array([editor.on_screen(editor.branch(tip)) for tip in (0, 5)])

    fitted = places()
    editor.hover(editor.branch(0))
    editor.page.mouse.wheel(0, -200)
    wait_until(lambda: places()[1, 1] > fitted[1, 1] + 50, 20)
    assert places()[0] == pytest.approx(fitted[0], abs=1)
    editor.button("Fit to the window").click()
    assert places() == pytest.approx(fitted)

    editor.drag((40, 40), (50, 40), button="right")
    editor.button("Move the picture").click()
    editor.drag((40, 40), (40, 50))
    assert (places() > fitted + 30).all()
    expect(editor.button("Undo")).to_be_disabled()
