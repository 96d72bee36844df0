"""Follows the second tutorial against a real server, and takes its pictures."""

import re
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, expect

from docs.screenshots.camera import WINDOW, Camera, follow
from midrib.demo.photographs import drawn_photograph
from midrib.demo.seeding import PHOTOGRAPH_SEEDS
from tests.support.browsing import EditorPage, button, chromium, ready_for_input
from tests.support.page_actions import download
from tests.support.servers import serving

_TRAINING_MS = 600_000


def follow_tracing_tutorial(images: Path, work: Path) -> bytes:
    """Returns the downloaded zip."""
    images.mkdir(parents=True, exist_ok=True)
    with serving(work, "--demo", models=True) as server, chromium() as browser:
        page = browser.new_page(viewport=WINDOW, color_scheme="light", locale="en-GB")
        camera = Camera(page, images)
        page.goto(server.link)
        follow(page, "Demo photographs")
        follow(page, "Start tracing")
        _trace(camera)
        _leave_editor(page)

        card = page.get_by_role("region", name="The dataset's model")
        card.get_by_role("switch", name="Learn from finished pictures").click()
        expect(card).to_contain_text("The model has proposed", timeout=_TRAINING_MS)
        follow(page, "Go on tracing")
        editor = EditorPage(page, None)
        expect(page.get_by_text("this dataset's own model").first).to_be_visible()
        camera.take("tutorial-correcting")
        _submit_twice(editor)
        _leave_editor(page)

        expect(card).to_contain_text(re.compile(r"Score\s*\d+%"), timeout=_TRAINING_MS)
        camera.take("tutorial-model", card)
        button(page, "Accept the rest…").click()
        page.get_by_role("dialog").get_by_label(re.compile("open")).check()
        button(page, "Accept 2 pictures").click()
        expect(card).to_contain_text("Final and unchecked: 2")
        button(page, "Download GT").click()
        return bytes(download(page, page.get_by_role("link", name="Download zip")))


def _trace(camera: Camera) -> None:
    editor = EditorPage(camera.page, None)
    expect(editor.button("Take it")).to_be_visible()
    number = int(camera.page.get_by_role("heading", level=1).inner_text().split()[-1])
    points = np.argwhere(drawn_photograph(PHOTOGRAPH_SEEDS[number - 1])[1].T)
    left_end, right_end = points[30], points[-1]
    editor.press("q")
    editor.click(left_end)
    editor.hover(right_end)
    editor.next_frame()
    camera.take("tutorial-tracing")
    editor.click(right_end)
    editor.press("Escape")
    editor.button("Show it").click()
    editor.press("a", "Enter")
    expect(editor.button("Back to tracing")).to_be_visible()
    editor.hover(left_end)
    editor.press("1")
    expect(editor.figure("Length")).to_contain_text("mm")
    _submit_skeleton(editor)


def _submit_twice(editor: EditorPage) -> None:
    editor.press("Enter")
    expect(editor.button("Back to tracing")).to_be_visible()
    _submit_skeleton(editor)


def _submit_skeleton(editor: EditorPage) -> None:
    name = editor.page.get_by_role("heading", level=1).inner_text()
    editor.press("Enter")
    expect(editor.page.get_by_role("heading", level=1)).not_to_have_text(name)


def _leave_editor(page: Page) -> None:
    ready_for_input(page).get_by_role("link", name="Back to the dataset").first.click()
