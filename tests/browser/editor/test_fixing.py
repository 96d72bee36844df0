import re

from playwright.sync_api import expect

from tests.support.browsing import accessibility_faults
from tests.support.fixing import BRIDGE, DROP, FILL, POST
from tests.support.shapes import png


def expect_contours(editor, count):
    """Waits until the server's shape has that many, and the page takes input again."""

    def counted():
        return len(editor.manager.item()["targets"][0]["axis"]["outline"]) == count

    editor.manager.wait_for_jobs(counted)
    expect(editor.page.locator(".editor-frame")).not_to_have_attribute("inert", "")


def test_fixes_are_undone_and_redone_among_the_pruning_and_then_proposed(open_editor):
    editor = open_editor(png(POST), holes="keep", extra_tips=0, votes_needed=2)
    editor.expect_endpoints(12)
    editor.press("-")
    editor.expect_endpoints(11)
    editor.press("l")
    editor.drag(*BRIDGE["points"])
    expect_contours(editor, 3)
    expect(editor.page.locator(".bridge-width")).to_contain_text(re.compile("(18|19|20) px"))
    editor.press("o")
    editor.click(FILL["points"][0])
    expect_contours(editor, 2)

    editor.press("z")
    expect_contours(editor, 3)
    editor.page.reload()
    editor.expect_item("item0")
    editor.press("z")
    expect_contours(editor, 4)
    editor.expect_endpoints(11)
    editor.press("z")
    editor.expect_endpoints(12)
    editor.press("y", "y")
    expect_contours(editor, 3)
    editor.press("y")
    expect_contours(editor, 2)

    other = editor.manager.invite(f"other{editor.manager.dataset}")
    other.vote()
    editor.press("d")
    editor.page.context.set_offline(True)
    editor.click(DROP["points"][0])
    expect(editor.hint).to_contain_text("could not be sent")
    editor.page.context.set_offline(False)
    editor.on_screen([0, 0])
    editor.button("Try again").click()
    expect(editor.hint).to_contain_text("a manager will decide on your fix")
    expect(editor.page.get_by_text("Your fix proposal")).to_be_visible()
    assert accessibility_faults(editor.page) == []
    editor.press("Enter")
    editor.manager.wait_for_jobs(lambda: editor.manager.item()["votes"] == 2)
    assert editor.manager.item()["is_flagged"]
