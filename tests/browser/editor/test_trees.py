"""Loose parts, parents, cuts and readings, as a person sees them in the editor."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import PHONE, EditorPage, accessibility_faults
from tests.support.geometry.networks import axis_of, lattice, plant, segment_at
from tests.support.phones import broken_controls
from tests.support.shapes import png


def read_as(editor, words):
    for _ in range(12):
        editor.next_frame()
        if words in editor.hint.inner_text():
            return
        editor.press(" ")
    pytest.fail(f"No reading says {words!r}.")


def test_a_loose_part_is_shown_and_then_given_a_parent(open_editor):
    editor = open_editor(plant(), structure="tree")
    editor.hover((140, 220))
    expect(editor.figure("Order")).to_have_text("1")
    assert editor.colour_at((60, 100), 2)[3] > 0  # its parent
    assert editor.colour_at((244, 80), 2)[3] == 0

    beside = (140, 220.5)
    plain = editor.colour_at(beside, 1)
    editor.press("c")
    editor.click((60, 200))
    read_as(editor, "from the right ends here")
    expect(editor.hint).to_contain_text("loose")
    expect(editor.figure("Loose parts")).to_have_text("1")
    assert editor.colour_at(beside, 1) != plain
    editor.press("Enter")
    expect(editor.hint).to_contain_text("This is not a tree yet: it has 1 loose part.")
    assert not accessibility_faults(editor.page)

    editor.press("w")
    read_as(editor, "One continues from the top to the right")
    expect(editor.figure("Loose parts")).to_have_text("0")
    editor.submit()
    (answer,), axis = editor.submitted()["targets"], axis_of(editor.target)
    assert sorted(segment_at(axis, *at) for at in ((60, 190), (70, 202))) in answer["continuations"]


def test_a_cut_shows_on_any_picture_and_a_key_puts_it_back(server, visit):
    # The left rung lies on the colour of a retina, and the right one on white.
    pixels = np.full((*lattice().shape, 3), 255, np.uint8)
    pixels[:, :160] = 213, 94, 0
    Image.fromarray(pixels).save(picture := io.BytesIO(), "PNG")
    files = {"images/a.png": picture.getvalue(), "masks/a.png": png(lattice())}
    manager = server.admin().with_dataset(files, source="image_and_shape", structure="network")
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", "admin"), None)
    editor.expect_item("images/a")

    def greys(x):
        colours = (editor.colour_at((x, y), 1) for y in np.arange(120, 126, 0.5))
        return [np.mean(rgb) for *rgb, alpha in colours if alpha == 255]

    for x in (100, 220):
        editor.drag((x - 20, 130), (x + 20, 130))
        editor.hover((160, 130))
        assert np.ptp(greys(x)) > 150
    for _ in range(2):
        editor.press("p")
        expect(editor.hint).to_have_text("Puts this branch back")
        editor.press("g")
    assert max(np.ptp(greys(x)) for x in (100, 220)) < 20


def test_on_a_phone_a_tap_only_measures_and_a_short_screen_shows_the_reading(open_editor):
    editor = open_editor(plant(), structure="tree", device=PHONE)
    editor.tap((140, 220))
    expect(editor.figure("Order")).to_have_text("1")
    expect(editor.button("Prune")).to_be_disabled()
    editor.tap((140, 220))
    expect(editor.button("Prune")).to_be_enabled()

    editor.button("Mark crossings").tap()
    editor.tap((60, 200))
    assert not broken_controls(editor)
    expect(editor.hint.get_by_text("The strands join here")).to_be_visible()


@pytest.mark.full
@pytest.mark.real_data
def test_every_reading_of_a_real_plant_comes_round_and_hides_nothing(open_editor, real_data):
    mask = Image.open(real_data / "networks/roots/valannot/A_osr_0055.png").convert("RGB")
    editor = open_editor(np.asarray(mask).any(axis=2), structure="tree")
    assert editor.target["doubts"]
    for _ in editor.target["doubts"]:
        editor.press("n")
        editor.next_frame()
        seen = []
        while (words := editor.hint.inner_text()) not in seen:
            seen.append(words)
            is_loose = editor.figure("Loose parts").inner_text() != "0"
            assert not (is_loose and "run together" in words)
            assert is_loose or "loose" not in words
            editor.press(" ")
            editor.next_frame()
        assert words == seen[0]
    editor.submit()
    (answer,) = editor.submitted()["targets"]
    assert {name: answer[name] for name in editor.target["markup"]} == editor.target["markup"]
