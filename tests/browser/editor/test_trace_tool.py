import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

from midrib.formats.files.rle import Rle
from tests.support.browsing import DESKTOP, PHONE, EditorPage, accessibility_faults
from tests.support.phones import broken_controls, touch
from tests.support.shapes import saved

_Y, _X = np.mgrid[:200, :300]
_WITHIN = abs(_X - 150) < 130
ARCH = _WITHIN & (abs(_Y - (100 - 50 * np.sin((_X - 20) * np.pi / 260))) < 2.5)
LINE = _WITHIN & (abs(_Y - 160) < 2.5)
FEET, TOP = [(24, 98), (276, 98)], (150, 50)


def photograph():
    grain = np.random.default_rng(0).normal(0, 2, ARCH.shape)
    grey = ndimage.gaussian_filter(200.0 - 110 * (ARCH | LINE), 0.8) + grain
    return saved(Image.fromarray(grey.astype(np.uint8)))


def has(rle, *points):
    pixels = Rle(**rle).decode()
    return [bool(pixels[y, x]) for x, y in points]


@pytest.fixture
def open_tracing(visit, server):
    def open_tracing(device=DESKTOP, **settings):
        files = {"item0.png": photograph()}
        manager = server.admin().with_dataset(
            files, source="image", structure="network", **settings
        )
        person = manager.invite(name := f"person{manager.dataset}")
        task = person.next_task()
        editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name, device), None)
        editor.manager, editor.person, editor.task = manager, person, task
        editor.expect_item("item0")
        expect(editor.button("Take it")).to_be_visible()
        return editor

    return open_tracing


def test_by_mouse_and_keys_with_a_reload_and_a_finished_region(open_tracing):
    editor = open_tracing(trains_model=True)
    expect(editor.button("Include")).to_have_count(0)
    editor.press("Enter")
    expect(editor.hint).to_contain_text("not part of your outline yet")
    editor.press("q")
    for foot in FEET:
        editor.click(foot)
    editor.click((276, 20), shift=True)
    editor.press("Enter", *["ArrowLeft"] * 3, "Space", *["ArrowDown"] * 8, "Space", "Escape")
    editor.press("m")
    editor.drag((-10, -10), (99.4, 129.4))
    editor.press("g")
    expect(editor.button("Give again")).to_be_visible()
    assistance = editor.person.ok("GET", f"/tasks/{editor.task['id']}/assistance")
    assert assistance["region"] == [[0, 0, 100, 130]]
    assert accessibility_faults(editor.page) == []
    editor.save()
    assert editor.person.ok("GET", f"/tasks/{editor.task['id']}")["saved"]["corrections"] == 3

    editor.page.reload()
    expect(editor.button("Show it")).to_be_visible()
    editor.press("z", "z", "Enter")
    answer = editor.submitted()
    (outline,) = answer["outlines"]
    assert has(outline["shape"], TOP, (276, 40), (150, 160)) == [True, True, False]
    assert has(outline["drawn"], TOP, (276, 40)) == [False, True]
    assert (answer["corrections"], Rle(**outline["shape"]).decode()[:, 150].sum()) == (2, 5)


def test_by_touch_from_the_filter(open_tracing):
    editor = open_tracing(PHONE)
    editor.button("Delete").tap()
    editor.tap(TOP)
    editor.tap((150, 160))
    editor.button("Undo").tap()
    editor.page.get_by_role("slider", name="Sensitivity").fill("60")
    editor.button("Trace").tap()
    touch(editor, [editor.on_screen(point) for point in [FEET[0], (60, 80), TOP]])
    editor.tap((200, 59))
    editor.tap(FEET[1])
    assert broken_controls(editor) == []
    editor.button("End").tap()
    editor.button("Submit").click()  # so quick a second tap would be a double tap
    answer = editor.submitted()
    places = [(150, 160), (85, 65), (175, 52), (240, 77)]
    assert has(answer["outlines"][0]["shape"], *places) == [True, True, False, True]
    assert (answer["from_filter"], answer["corrections"]) == (True, 3)
