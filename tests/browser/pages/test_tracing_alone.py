import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

from tests.support.browsing import EditorPage, ready_for_input
from tests.support.page_actions import download, press
from tests.support.people import Export
from tests.support.shapes import saved
from tests.support.traced_items import rows_in

_Y, _X = np.mgrid[:200, :300]
LINES = (abs(_X - 150) < 130) & ((abs(_Y - 60) < 2.5) | (abs(_Y - 140) < 2.5))
# Notes whether the page ever shows no picture, and gives what the photograph's canvas shows.
WATCH = """() => new MutationObserver(() => {
    window.wasBlank ||= !document.querySelector(".canvas");
}).observe(document.body, {childList: true, subtree: true})"""
DARK_ROWS = """() => {
    const canvas = document.querySelector("canvas");
    const {data} = canvas.getContext("2d").getImageData(canvas.width / 2, 0, 1, canvas.height);
    const isDark = (row) => data[4 * row + 3] === 255 && data[4 * row] < 150;
    const rows = [...Array(canvas.height).keys()].filter(isDark);
    return [rows[0], rows.at(-1)];
}"""


def photograph(seed):
    grain = np.random.default_rng(seed).normal(0, 2, LINES.shape)
    return saved(
        Image.fromarray((ndimage.gaussian_filter(200.0 - 110 * LINES, 0.8) + grain).astype("u1"))
    )


def test_from_a_new_dataset_to_lengths_in_millimetres(visit, tmp_path):
    page = visit("/datasets/new", "admin")
    page.get_by_label("What you have").select_option("image")
    files = [{"name": f"{n}.png", "mimeType": "image/png", "buffer": photograph(n)} for n in (1, 2)]
    page.locator("input[type=file]").first.set_input_files(files)
    page.get_by_label("Name", exact=True).fill("Vessels")
    page.get_by_label("What the pictures show").select_option("network")
    page.get_by_label("Pixel size").fill("0.5")
    page.get_by_label("Labels for strands").fill("vein")
    press(page, "Create dataset")
    press(page, "Import 2 items")
    page.get_by_role("link", name="Start tracing").click()

    editor = EditorPage(page, None)
    expect(editor.button("Take it")).to_be_visible()
    name = page.locator("h1").inner_text()
    editor.press("q")
    editor.click((30, 60))
    editor.click((270, 60))
    editor.press("Enter", ".", "o")
    editor.next_frame()
    view = page.evaluate(DARK_ROWS)
    page.evaluate(WATCH)
    editor.press("Enter")
    expect(editor.button("Back to tracing")).to_be_visible()
    assert page.evaluate(DARK_ROWS) == pytest.approx(view, abs=1)

    editor.press("0", "ArrowRight", "1", "m")
    expect(editor.button("Trace")).to_be_visible()
    editor.press("0", "i")
    editor.click((30, 170))
    editor.click((130, 170))
    editor.press("Enter")
    editor.press("Enter")
    expect(editor.figure("Endpoints")).to_have_text("4")
    expect(page.locator("h1")).to_have_text(name)
    assert not page.evaluate("window.wasBlank")
    editor.press("Enter")
    expect(page.locator("h1")).not_to_have_text(name)
    expect(page.locator(".count")).to_have_text("1 done · 1 left")

    ready_for_input(page).goto(page.url.removesuffix("/prune"))
    press(page, "Download GT")
    archive = download(page, page.get_by_role("link", name="Download zip"))
    rows = rows_in(Export(io.BytesIO(archive)).text("branches.csv"))
    drawn, traced = sorted(rows, key=lambda row: float(row["length"]))
    assert (traced["unit"], traced["label"]) == ("mm", "vein")
    assert float(traced["length"]) == pytest.approx(120, abs=4)
    assert float(traced["mean_width"]) == pytest.approx(2.5, abs=0.3)
    assert (drawn["mean_width"], drawn["measured_length"]) == ("", "0.0")
