"""On a photograph of strands, the bridge follows the strand."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

from tests.support.browsing import DESKTOP, PHONE, EditorPage, accessibility_faults
from tests.support.shapes import png, saved

ROWS, COLUMNS = np.indices((140, 200))
# An arch that is 5 px wide, with its top at (100, 50). The mask lacks that top.
ARCH = (abs(np.hypot(COLUMNS - 100, ROWS - 120) - 70) <= 2.5) & (ROWS < 120)
LEFT, RIGHT = (44, 78), (156, 78)


def open_arch(server, visit, device=DESKTOP):
    noise = np.random.default_rng(0).normal(0, 3, ARCH.shape)
    grey = 190 - 90 * ndimage.gaussian_filter(ARCH.astype(float), 0.8) + noise
    files = {
        "images/item0.png": saved(Image.fromarray(grey.astype(np.uint8)).convert("RGB")),
        "masks/item0.png": png(ARCH & (ROWS > 70)),
    }
    settings = {"source": "image_and_shape", "structure": "network", "votes_needed": 1}
    manager = server.admin().with_dataset(files, **settings)
    person = manager.invite(name := f"person{manager.dataset}")
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name, device), None)
    editor.expect_item("images/item0")
    editor.press("l")
    expect(editor.hint).to_contain_text("It follows the strand")
    return editor, person


def only_stroke(editor, person):
    expect(editor.hint).to_contain_text("The shape is fixed")
    (stroke,) = person.next_task()["fixes"][0]["strokes"]
    return stroke


def expect_arch(stroke):
    x, y = np.transpose(stroke["points"])
    assert abs(np.hypot(x - 100, y - 120) - 70).max() < 2
    assert y.min() < 52
    assert np.median(stroke["radii"]) == pytest.approx(2.5, abs=0.5)


def test_a_dragged_bridge_follows_the_strand_and_shift_draws_it_straight(server, visit):
    editor, person = open_arch(server, visit)
    assert accessibility_faults(editor.page) == []
    editor.drag(LEFT, RIGHT)
    expect_arch(only_stroke(editor, person))
    expect(editor.button("Make the last bridge wider")).to_have_count(0)

    editor.press("z")
    expect(editor.hint).to_contain_text("It follows the strand")
    editor.click(LEFT)
    editor.click(RIGHT, shift=True)
    straight = only_stroke(editor, person)
    assert (len(straight["points"]), "radii" in straight) == (2, False)
    expect(editor.button("Make the last bridge wider")).to_be_visible()


@pytest.mark.full
def test_two_taps_make_a_bridge(server, visit):
    editor, person = open_arch(server, visit, PHONE)
    editor.tap(LEFT)
    expect(editor.hint).to_contain_text("the other end")
    editor.tap(RIGHT)
    expect_arch(only_stroke(editor, person))


@pytest.mark.full
def test_the_keys_make_a_bridge_and_escape_forgets_its_first_end(server, visit):
    editor, person = open_arch(server, visit)
    editor.press(" ", " ", "Escape")
    expect(editor.button("Straight")).to_be_visible()
    # The crosshair starts in the middle of the shape's box, at (100, 95), and moves 8 screen px.
    (left, _), (right, _) = editor.on_screen((0, 0)), editor.on_screen((1, 0))
    steps = round(65 / max(round(8 / (right - left)), 1))
    editor.press(*["ArrowLeft"] * steps, " ", *["ArrowRight"] * 2 * steps, " ")
    expect(editor.page.get_by_role("button", name="Undo")).to_be_enabled()
    expect_arch(person.next_task()["fixes"][0]["strokes"][0])
