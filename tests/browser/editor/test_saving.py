import pytest
from playwright.sync_api import expect

from tests.support.browsing import EditorPage
from tests.support.people import PASSWORD
from tests.support.servers import wait_until
from tests.support.shapes import star


@pytest.mark.parametrize("reached_server", [True, False])
def test_a_reload_keeps_the_skeleton_and_its_history(open_editor, reached_server):
    editor = open_editor(star())
    if not reached_server:
        editor.page.route("**/draft", lambda route: route.abort())
    editor.prune(0)
    editor.prune(1)
    editor.send_draft()
    state = "Saved" if reached_server else "Saved on this device only"
    expect(editor.page.locator(".save-state")).to_have_text(state)
    editor.page.reload()
    editor.page.unroute("**/draft")
    editor.expect_endpoints(4)
    editor.press("Control+z")
    assert editor.submit() == [1, 2, 3, 4, 5]


def test_a_reload_before_the_drafts_turn_loses_nothing(open_editor):
    editor = open_editor(star())
    editor.prune(0)
    expect(editor.page.locator(".save-state")).to_have_text("Saved on this device")
    editor.page.reload()
    editor.expect_endpoints(5)
    assert editor.submit() == [1, 2, 3, 4, 5]


def test_leaving_the_page_sends_the_draft_that_waits(open_editor):
    editor = open_editor(star())
    editor.prune(0)
    editor.page.goto("about:blank")
    path = f"/tasks/{editor.task['id']}"
    wait_until(lambda: editor.person.ok("GET", path)["saved"])
    assert editor.person.ok("GET", path)["saved"]["targets"][0]["tips"] == [1, 2, 3, 4, 5]


def test_an_item_takes_one_request_which_also_moves_the_counts(open_editor):
    editor = open_editor(*[star()] * 4)
    editor.expect_loaded_ahead()
    counts, requests = editor.page.locator(".count"), []
    expect(counts).to_have_text("0 done · 4 left")
    editor.page.on("request", lambda request: "/api/" in request.url and requests.append(request))
    for done in (1, 2, 3):
        editor.press("-", "Enter")
        editor.expect_item(f"item{done}")
        expect(counts).to_have_text(f"{done} done · {4 - done} left")
    assert [request.url.rsplit("/", 1)[1] for request in requests] == ["advance"] * 3
    assert editor.manager.progress()["submissions"] == 3


def test_an_answer_whose_reply_is_lost_counts_once_and_work_goes_on(open_editor):
    def lose_reply(route):
        route.fetch()
        route.abort()

    editor = open_editor(star(), star(), star())
    editor.expect_loaded_ahead()
    editor.page.route("**/advance", lose_reply, times=1)
    editor.press("Enter")
    expect(editor.page.locator(".count")).to_have_text("1 done · 2 left")
    editor.press("Enter")
    editor.expect_item("item2")
    editor.expect_saved()
    assert editor.manager.progress()["submissions"] == 2


def test_work_goes_on_with_no_connection_and_arrives_when_it_is_back(open_editor):
    editor = open_editor(star(), star(), star())
    editor.expect_loaded_ahead()
    editor.page.context.set_offline(True)
    editor.prune(0)
    editor.press("Enter")
    editor.expect_item("item1")
    editor.prune(1, 2)
    expect(editor.page.locator(".save-state")).to_have_text("Saved on this device only")
    editor.press("Enter")
    expect(editor.page.get_by_text("Your work is safe on this device")).to_be_visible()
    editor.page.context.set_offline(False)
    editor.expect_item("item2")
    rows = editor.manager.export().rows
    assert {name: row["endpoints"] for name, row in rows.items()} == {"item0": "5", "item1": "4"}


def test_an_expired_sign_in_is_renewed_over_the_open_editor(open_editor, database):
    editor = open_editor(star())
    newest_user = "user_id = (SELECT max(id) FROM users)"
    database.execute(
        f"UPDATE tokens SET expires_at = created_at WHERE kind = 'session' AND {newest_user}"
    )
    editor.prune(0)
    editor.send_draft()
    dialog = editor.page.get_by_role("dialog", name="Sign in again")
    expect(dialog.get_by_label("Password")).to_be_focused()
    editor.page.keyboard.type(PASSWORD)
    editor.press("Enter")
    expect(dialog).to_have_count(0)
    editor.expect_saved()
    assert editor.submit() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("choice", "tips"), [("Keep this one", [0, 3, 4, 5]), ("Use the other one", [1, 2, 3, 4, 5])]
)
def test_the_stale_tab_is_told_and_the_person_chooses(open_editor, choice, tips):
    stale = open_editor(star())
    other = EditorPage(stale.page.context.new_page(), stale.target)
    other.page.goto(stale.page.url)
    other.expect_item("item0")
    other.prune(0)
    other.save()
    stale.page.bring_to_front()
    stale.prune(1, 2)
    stale.send_draft()
    stale.button(choice).click()
    stale.expect_endpoints(len(tips))
    assert stale.submit() == tips


def test_an_answer_to_a_shape_that_changed_is_kept_and_the_person_told(open_editor, database):
    editor = open_editor(star())
    editor.prune(0)
    (item,) = editor.manager.ok("GET", "~/items")
    editor.manager.ok("POST", f"/items/{item['id']}/prepare", {"foreground": "dark"})
    editor.manager.progress()
    editor.press("Enter")
    expect(editor.page.get_by_role("log")).to_contain_text("saved, but does not count")
    stored = "SELECT count(*) FROM submissions WHERE task_id = ?"
    assert database.execute(stored, [editor.task["id"]]).fetchall() == [(1,)]
    assert editor.manager.progress()["submissions"] == editor.manager.item()["votes"] == 0


def test_the_page_says_how_many_items_others_have_and_opens_one_that_comes_free(open_editor):
    def lease_the_second(manager):
        first = manager.next_task()
        leased.append(manager.ok("POST", f"~/tasks/next?after={first['id']}"))
        manager.ok("PUT", f"/tasks/{leased[0]['id']}/lease")
        manager.ok("PUT", f"/tasks/{first['id']}/skip")

    leased = []
    editor = open_editor(star(), star(5), prepare=lease_the_second)
    editor.page.clock.install()
    editor.press("Enter")
    expect(editor.page.get_by_text("Other people are working on 1 item.")).to_be_visible()
    editor.manager.ok("PUT", f"/tasks/{leased[0]['id']}/skip")
    editor.page.clock.fast_forward(5000)
    editor.expect_item("item1")
