"""No page goes blank or keeps silent, and each state that the editor reaches has a way on."""

import re

from playwright.sync_api import expect

from tests.support.browsing import PHONE, EditorPage, accessibility_faults, button
from tests.support.people import rung
from tests.support.phones import broken_controls
from tests.support.shapes import png, star

# All that Chrome 111, Firefox 115 or Safari 16.4 lacks, of what a page might be tempted to use.
_AS_THE_OLDEST_BROWSERS = """
    delete AbortSignal.any; delete URL.parse; delete URL.canParse; delete Object.groupBy;
    delete Map.groupBy; delete Promise.withResolvers; delete Array.fromAsync;
    delete CanvasRenderingContext2D.prototype.reset;
"""


def test_a_page_that_cannot_start_says_why(visit, server):
    manager = server.admin().with_dataset({"star.png": png(star())}, guidelines="Keep *legs*.")
    manager.invite(name := f"reader{manager.dataset}")
    page = visit("/", name)
    page.add_init_script(_AS_THE_OLDEST_BROWSERS)

    page.route("**/assets/index-*.js", lambda route: route.fulfill(status=404), times=1)
    page.goto(f"/datasets/{manager.dataset}/prune")
    expect(page.get_by_text("Part of the page did not load")).to_be_visible()

    page.route("**/assets/Markdown-*.js", lambda route: route.fulfill(status=404))
    button(page, "Reload the page").click()
    expect(page.get_by_role("article")).to_contain_text("Keep *legs*.")
    expect(page.get_by_text("Midrib could not start")).to_have_count(0)
    button(page, "I have read this").click()
    EditorPage(page, None).expect_endpoints(6)

    page.add_init_script("delete Array.prototype.toSorted")
    page.reload()
    expect(page.get_by_text("This browser is too old")).to_be_visible()
    assert accessibility_faults(page) == []


def test_work_outlasts_a_page_that_fails_to_render(open_editor):
    editor = open_editor(star(), star())
    page = editor.page
    editor.prune(0)
    editor.expect_endpoints(5)
    page.evaluate("() => { Number.prototype.toFixed = () => { throw new Error('No figures'); }; }")
    editor.press("-")
    expect(page.get_by_text("Error: No figures")).to_be_visible()
    expect(editor.button("Skip this item")).to_be_visible()
    assert accessibility_faults(page) == []
    editor.button("Reload the page").click()
    editor.expect_endpoints(4)

    page.route(re.compile(r"/datasets\?"), lambda route: route.fulfill(json=[None]))
    page.evaluate("history.pushState(null, '', '/')")
    expect(page.get_by_role("link", name="Go to your datasets")).to_be_visible()
    page.go_back()
    editor.expect_endpoints(4)


def test_a_flag_from_another_tab_is_kept_and_a_lost_item_is_explained(open_editor, database):
    editor = open_editor(star(), star(), star())
    page, person, first = editor.page, editor.person, editor.task["id"]
    editor.expect_loaded_ahead()
    person.ok("PUT", f"/tasks/{first}/flag", {"reason": "A hole"})
    editor.press("Enter")
    dialog = page.get_by_role("dialog", name="Flagged in another tab")
    expect(dialog.get_by_role("img", name="This one")).to_be_visible()
    editor.button("Keep the flag").click()
    editor.expect_item("item1")
    editor.expect_saved()
    assert person.ok("GET", f"/tasks/{first}")["state"] == "flagged"

    page.goto("about:blank")
    database.execute("UPDATE tasks SET leased_until = '2000-01-01 00:00:00' WHERE id > ?", [first])
    editor.manager.ok("GET", "~/workload")
    assert [editor.manager.vote()["item"]["name"] for _ in range(2)] == ["item0", "item1"]
    page.go_back()
    editor.expect_item("item2")
    expect(page.get_by_role("log")).to_contain_text("item1: Others took this item")


def test_someone_who_is_removed_cannot_submit_and_goes_on_once_back(open_editor):
    editor = open_editor(star())
    page, manager, name = editor.page, editor.manager, f"person{editor.manager.dataset}"
    page.clock.install()
    member = manager.member(name)
    manager.ok("DELETE", f"~/members/{member['id']}")
    editor.prune(0)
    page.clock.fast_forward(4000)
    expect(page.get_by_role("main")).to_contain_text("removed you")
    expect(editor.button("Submit")).to_have_count(0)
    manager.ok("POST", "~/members", {"username": name, "role": "annotator"})
    page.clock.fast_forward(5000)
    editor.expect_saved()
    expect(page.get_by_text("removed you")).to_have_count(0)
    assert editor.submit() == [1, 2, 3, 4, 5]


def test_earlier_answers_on_a_phone_with_long_names(visit, server):
    names = [f"{'a_very_long_name_' * 6}{index}" for index in range(2)]
    files = {f"{name}.png": png(star()) for name in names}
    manager = server.admin().with_dataset(files, votes_needed=1, name="Shapes " * 12)
    person = manager.invite(username := f"{'long' * 10}{manager.dataset}")
    first, _ = person.vote(), person.vote()
    person.submit(first, rung(first["targets"][0], 5))
    manager.review(3)
    page = visit(f"/datasets/{manager.dataset}/prune", username, PHONE)
    editor = EditorPage(page, first["targets"][0])

    page.get_by_role("banner").get_by_role("button", name="Earlier answers").tap()
    answers = page.get_by_role("dialog").get_by_role("link")
    expect(answers).to_have_text(names)
    expect(answers.locator("svg")).to_have_count(2)
    answers.first.tap()
    expect(editor.hint).to_contain_text("review decides this item")

    editor.button("Box the endpoints to keep").tap()
    tips = rung(editor.target, 5)
    for tip in (*tips[:4], tips[1]):
        editor.tap(editor.tip(tip))
    editor.button("Prune the rest").tap()
    editor.expect_endpoints(3)
    expect(page.locator(".bar .work-status")).to_have_text("Not counted yet")
    assert broken_controls(editor) == []
    expect(editor.button("Help")).to_be_in_viewport(ratio=1)
