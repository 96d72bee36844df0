"""Work stays with its author, and a draft never passes for an answer."""

import re

from playwright.sync_api import expect

from tests.support.browsing import (
    EditorPage,
    accessibility_faults,
    enter_credentials,
    ready_for_input,
)
from tests.support.people import PASSWORD, keeping
from tests.support.shapes import png, star


def endpoints(manager):
    return {name: int(row["endpoints"]) for name, row in manager.export().rows.items()}


def expect_status(page, text):
    expect(page.locator(".bar .work-status")).to_have_text(text)


def test_a_tab_keeps_its_persons_work_when_another_signs_in_as_someone_else(open_editor):
    editor = open_editor(star(), star(), star())
    page, manager, author = editor.page, editor.manager, f"person{editor.manager.dataset}"
    editor.expect_loaded_ahead()
    other = page.context.new_page()
    other.goto(manager.ok("POST", "~/invites", {})["url"])
    other.get_by_text("Join as someone else").click()
    enter_credentials(other, f"other{manager.dataset}", "Join")
    other.wait_for_url(f"**/datasets/{manager.dataset}")

    page.bring_to_front()
    editor.prune(0)
    editor.press("Enter")
    dialog = page.get_by_role("dialog", name="Sign in again")
    expect(dialog).to_contain_text("Someone else has signed in")
    expect(page.locator(".save-state")).to_have_text("Saved on this device only")
    assert accessibility_faults(page) == []
    assert manager.progress()["submissions"] == 0

    dialog.get_by_label("Password").fill(PASSWORD)
    dialog.get_by_role("button", name="Sign in").click()
    editor.expect_saved()
    (vote,) = manager.item()["targets"][0]["votes"]
    assert (vote["voter"]["username"], vote["tips"]) == (author, [1, 2, 3, 4, 5])


def test_a_refused_answer_stays_on_the_device_until_it_is_taken_or_discarded(open_editor):
    editor = open_editor(star(), star())
    page, manager = editor.page, editor.manager
    editor.expect_loaded_ahead()
    manager.ok("DELETE", "~")
    editor.prune(0)
    editor.press("Enter")
    notice = page.get_by_role("complementary", name="Refused work")
    expect(notice).to_contain_text("item0")
    page.clock.install()
    page.reload()
    expect(notice).to_contain_text("kept on this device")
    assert accessibility_faults(page) == []
    manager.ok("POST", "~/restore")
    page.clock.fast_forward(5000)
    assert editor.submitted()["targets"][0]["tips"] == [1, 2, 3, 4, 5]

    editor.expect_item("item1")
    manager.ok("DELETE", "~")
    editor.press("Enter")
    editor.button("Discard it").click()
    editor.button("Discard").click()
    expect(notice).to_have_count(0)
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('outbox'))") == []


def test_a_request_that_hangs_is_warned_of_and_stalls_nothing_else(open_editor):
    editor = open_editor(*[star()] * 4)
    page, hung = editor.page, []
    editor.expect_loaded_ahead()
    page.clock.install()
    page.route(f"**/tasks/{editor.task['id']}/*", lambda route: hung.append(route))
    editor.prune(0)
    page.clock.fast_forward(4000)
    for following in ("item1", "item2", "item3"):
        editor.press("Enter")
        editor.expect_item(following)
    expect(page.locator(".count")).to_contain_text("2 done")
    page.clock.fast_forward(8000)
    expect(page.locator(".save-state")).to_have_text("Saved on this device only")
    assert hung[0].request.url.endswith("/draft")
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    expect(page.locator(".count")).to_have_text("3 done · 1 left")
    assert endpoints(editor.manager) == {"item0": 5, "item1": 6, "item2": 6}


def test_keeping_this_tabs_skeleton_over_a_submitted_one_submits_it(open_editor):
    stale = open_editor(star())
    other = EditorPage(stale.page.context.new_page(), stale.target)
    other.page.goto(stale.page.url)
    other.expect_item("item0")
    other.press("Enter")
    stale.submitted()
    stale.page.bring_to_front()
    stale.prune(1, 2)
    stale.send_draft()
    dialog = stale.page.get_by_role("dialog", name="Submitted in another tab")
    expect(dialog).to_contain_text(
        "you submitted item0 with 6 endpoints. Your work in this tab has 4"
    )
    theirs, mine = (dialog.get_by_role("img", name=name) for name in ("Submitted", "This one"))
    expect(theirs.locator(".alone").first).to_have_attribute("d", re.compile("M.*M"))
    expect(mine.locator(".alone").first).to_have_attribute("d", "")
    stale.press("Enter")  # which was meant for the editor
    assert accessibility_faults(stale.page) == []
    stale.button("Submit this one instead").click()
    expect(stale.page.get_by_text("Nothing is left")).to_be_visible()
    assert endpoints(stale.manager) == {"item0": 4}


def test_an_abandoned_correction_is_marked_and_the_result_can_be_seen(open_editor):
    def vote_twice(manager):
        for name in ("first", "second"):
            manager.invite(f"{name}{manager.dataset}").vote(keeping(4))

    editor = open_editor(star(), votes_needed=3, shows_outcomes=True, prepare=vote_twice)
    page = editor.page
    editor.press("Enter")
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    assert accessibility_faults(page) == []
    editor.press("?")
    expect(page.get_by_role("dialog", name="How to prune")).to_be_visible()
    editor.press("Escape", "e")
    page.get_by_role("link", name="item0").click()
    expect_status(page, "Your answer")
    editor.prune(0)
    expect_status(page, "Not counted yet")

    page.go_back()
    editor.button("See what became of your answers").click()
    page.get_by_role("link", name="item0 Correction begun").click()
    editor.expect_endpoints(5)
    expect_status(page, "Not counted yet")
    expect(editor.hint).to_contain_text("This is not what you submitted")
    assert accessibility_faults(page) == []
    editor.press("z")
    expect_status(page, "Your answer")
    editor.button("Discard").click()

    editor.button("See what became of your answers").click()
    editor.button("Result of item0").click()
    result = page.get_by_role("dialog", name="What became of item0")
    expect(result).to_contain_text("differs from yours. It had 3 votes.")
    assert accessibility_faults(page) == []
    editor.press("Escape")
    expect(editor.button("item0")).to_be_disabled()


def test_edit_opens_the_skeleton_that_is_showing(server, visit):
    manager = server.admin().with_dataset({"star.png": png(star())})
    for index, size in enumerate((3, 3, 5)):
        manager.invite(f"voter{index} of {manager.dataset}").vote(keeping(size))
    item = manager.item()
    page = visit(f"/items/{item['id']}", "admin")
    editor = EditorPage(page, item["targets"][0])

    def edit(size, status):
        ready_for_input(page).get_by_role("button", name="Edit").click()
        editor.expect_endpoints(size)
        expect_status(page, status)

    edit(3, "The decision")
    editor.press("+")
    expect_status(page, "Not decided yet")
    page.go_back()
    edit(3, "The decision")
    page.go_back()
    editor.button("Pick skeleton 1").click()
    edit(5, "Not decided yet")
    page.reload()
    editor.expect_endpoints(5)
    editor.press("Enter")
    expect(page.get_by_text("Reviewed by admin")).to_be_visible()
    assert endpoints(manager) == {"star": 5}
