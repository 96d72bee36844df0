"""A volunteer adjusts a photograph's contrast, and looks at its channels alone."""

import re

import numpy as np
import pytest
import tifffile
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import PHONE, EditorPage, accessibility_faults
from tests.support.servers import wait_until
from tests.support.shapes import png, saved, star, written

NAME = "Contrast and channels"
SHAPE = star(5, 101)
CORNER, MIDDLE = (20, 25), (50, 50)
PHOTOGRAPH = saved(Image.new("RGB", (101, 101), (20, 60, 100)))


def opened(visit, server, files, **settings):
    device = {"device": settings.pop("device")} if "device" in settings else {}
    manager = server.admin().with_dataset(files, **{"source": "image_and_shape"} | settings)
    manager.invite(name := f"viewer{manager.dataset}")
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name, **device), None)
    editor.expect_item("a")
    return editor


def expect_backdrop(editor, *colour):
    wait_until(lambda: editor.colour_at(CORNER, 0)[:3] == list(colour), 20)


def test_the_keyboard_adjusts_only_the_photograph_and_the_dataset_remembers(visit, server):
    files = {"a.png": PHOTOGRAPH, "a_mask.png": png(SHAPE)}
    editor = opened(visit, server, files)
    expect_backdrop(editor, 20, 60, 100)
    skeleton = editor.colour_at(MIDDLE, 1)

    editor.press("/")
    editor.page.get_by_label("White level").fill("120")
    expect_backdrop(editor, 42, 128, 212)
    editor.press("Shift+Tab", *["ArrowRight"] * 20)
    expect_backdrop(editor, 0, 102, 204)
    editor.button("Green").press("Enter")
    expect_backdrop(editor, 102, 102, 102)
    editor.button("Invert").press(" ")
    expect_backdrop(editor, 153, 153, 153)
    assert editor.colour_at(MIDDLE, 1) == skeleton != [0, 0, 0, 0]
    assert accessibility_faults(editor.page) == []
    editor.page.get_by_label("Black level").press("Enter")  # which closes, and does not submit
    expect(editor.button(NAME)).to_have_attribute("aria-expanded", "false")

    editor.page.reload()
    editor.expect_item("a")
    expect_backdrop(editor, 153, 153, 153)
    editor.button(NAME).click()
    editor.button("Reset").click()
    expect_backdrop(editor, 20, 60, 100)
    editor.button("Auto").click()
    expect_backdrop(editor, 0, 128, 255)
    editor.button("Shape").click()
    expect(editor.button(NAME)).to_have_count(0)


@pytest.mark.parametrize("source", ["image_and_shape", "image"])
def test_a_phone_shows_each_of_five_channels_by_its_name(visit, server, source):
    names = ["DAPI", "GFP", "mCherry", "Cy5", "Brightfield"]
    values = np.ones((5, 101, 101), "u1") * np.arange(30, 180, 30, "u1")[:, None, None]
    stack = written(
        tifffile.imwrite, values, ome=True, metadata={"axes": "CYX", "Channel": {"Name": names}}
    )
    files = {"a.tif": stack} | ({} if source == "image" else {"a_mask.png": png(SHAPE)})
    editor = opened(visit, server, files, source=source, structure="tree", device=PHONE)
    editor.button(NAME).tap()
    for name, grey in ("Cy5", 120), ("DAPI", 30):
        editor.button(name).tap()
        expect_backdrop(editor, grey, grey, grey)
    for part in editor.page.get_by_role("region", name=NAME), editor.button(NAME):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_review_shows_the_adjusted_photograph(visit, server):
    files = {"a.png": PHOTOGRAPH, "a_mask.png": png(SHAPE)}
    manager = server.admin().with_dataset(files, source="image_and_shape")
    (item,) = manager.ok("GET", "~/items")
    page = visit(f"/items/{item['id']}", "admin")
    page.get_by_role("button", name=NAME).click()
    page.get_by_role("button", name="Blue").click()
    picture = page.get_by_label("The shape").first
    expect(picture.locator("image")).to_have_attribute("href", re.compile("^data:"))
