"""The dialog in which a manager mends a shape."""

from playwright.sync_api import expect

from tests.support.browsing import button
from tests.support.photographs import with_three_targets


def test_strokes_are_dropped_only_after_a_question(server, visit):
    manager = with_three_targets(server.admin())
    page = visit(f"/items/{manager.item()['id']}", "admin")
    mending = page.get_by_role("dialog", name="Mend the shape")
    question = page.get_by_role("dialog", name="Discard 1 stroke?")
    button(page, "Mend").click()
    page.keyboard.press("Escape")
    expect(mending).to_be_hidden()

    button(page, "Mend").click()
    box = mending.locator(".canvas").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for _ in range(2):  # a browser lets a page refuse only the first Escape
        page.keyboard.press("Escape")
        expect(question).to_be_visible()
        page.keyboard.press("Escape")
        # The browser hides it a moment before it tells the page.
        expect(page.get_by_text("Discard 1 stroke?")).to_have_count(0)
    mending.get_by_label("Target").select_option("1")
    button(page, "Keep mending").click()
    expect(mending.get_by_label("Target")).to_have_value("0")
    expect(button(page, "See what changes")).to_be_enabled()

    mending.get_by_label("Close").click()
    button(page, "Discard").click()
    expect(mending).to_be_hidden()
    assert manager.item()["repair_count"] == 0
