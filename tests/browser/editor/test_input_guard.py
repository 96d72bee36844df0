"""Input that was meant for one item, or one control, lands on no other."""

from playwright.sync_api import expect

from tests.support.people import keeping
from tests.support.servers import wait_until
from tests.support.shapes import png, star


def pause_the_clock(page):
    """However busy the machine is, the second input then comes 120 ms after the first."""
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)


def twice(page, act):
    act()
    page.clock.run_for(120)
    act()
    page.clock.run_for(1000)


def expect_count(page, text):
    """The page shows a reply only when its clock next moves."""
    wait_until(lambda: page.clock.run_for(10) or page.locator(".count").inner_text() == text, 90)


def test_a_second_enter_or_click_spares_the_next_item(open_editor):
    editor = open_editor(*[star()] * 5)
    page = editor.page
    editor.expect_loaded_ahead()
    branch = editor.on_screen(editor.branch(0))
    pause_the_clock(page)

    twice(page, lambda: page.keyboard.press("Enter"))
    editor.expect_item("item1")
    expect_count(page, "1 done · 4 left")

    box = editor.button("Submit").bounding_box()
    twice(page, lambda: page.mouse.click(box["x"] + 9, box["y"] + 9))
    editor.expect_item("item2")
    expect_count(page, "2 done · 3 left")

    page.keyboard.press("f")
    editor.button("The outline is wrong").click()
    expect(page.locator("h1")).to_have_text("item3")
    page.mouse.dblclick(*branch)
    page.clock.run_for(1000)
    editor.expect_saved()
    editor.expect_endpoints(6)
    page.mouse.dblclick(*branch)
    editor.expect_endpoints(5)
    assert editor.manager.progress()["submissions"] == 2


def test_a_second_enter_spares_the_next_item_under_review(server, visit):
    manager = server.admin().with_dataset({f"{n}.png": png(star()) for n in "abc"}, votes_needed=1)
    while manager.vote(keeping(4)):
        manager.progress()
    page = visit(f"/datasets/{manager.dataset}/review", "admin")
    accept = page.get_by_role("button", name="Accept", exact=True)
    expect(accept).to_be_visible()
    page.wait_for_load_state("networkidle")
    pause_the_clock(page)
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 to review")).to_be_visible()
    page.clock.run_for(120)
    expect(accept).to_be_visible()
    page.keyboard.press("Enter")
    page.clock.resume()
    page.wait_for_load_state("networkidle")
    page.reload()
    expect(page.get_by_text("2 to review")).to_be_visible()


def test_enter_submits_after_a_click_on_any_button(open_editor):
    editor = open_editor(star(), star(), star())
    editor.button("Dark theme").click()
    editor.press("Enter")
    editor.expect_item("item1")
    expect(editor.button("Light theme")).to_be_visible()
    editor.button("Help").click()
    editor.press("Escape")
    expect(editor.page.get_by_role("dialog")).to_have_count(0)
    editor.press("Enter")
    editor.expect_item("item2")
