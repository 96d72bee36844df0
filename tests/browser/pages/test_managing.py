"""Managers' and admins' pages, with a colleague, a second link or a bad network in the way."""

import re

from playwright.sync_api import expect

from tests.support.browsing import accessibility_faults, button, enter_credentials
from tests.support.page_actions import (
    return_to_tab,
)
from tests.support.shapes import png, star, stars

DROP = """(element, bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped.png"));
    element.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def drop_picture(element):
    element.evaluate(DROP, list(png(star())))


def test_guidelines_follow_a_colleague_until_they_are_touched(visit, server):
    manager = server.admin().with_dataset(guidelines="Old")
    page = visit(f"/datasets/{manager.dataset}/guidelines", "admin")
    text, table = page.get_by_label("Guidelines, in Markdown"), "| Part |\n|---|\n| Tail |"
    expect(text).to_have_value("Old")
    manager.ok("PATCH", "~", {"guidelines": table})
    return_to_tab(page)
    expect(page.get_by_role("cell")).to_have_text("Tail")
    expect(page.get_by_role("status")).to_have_text("Saved")

    text.fill("Mine")
    manager.ok("PATCH", "~", {"guidelines": "Theirs"})
    button(page, "Save").click()
    expect(page.get_by_role("log")).to_contain_text("Nothing was saved")
    page.reload()
    expect(page.get_by_label("Their guidelines")).to_have_value("Theirs")
    expect(text).to_have_value("Mine")
    assert accessibility_faults(page) == []
    button(page, "Keep mine").click()
    drop_picture(text)
    expect(page.get_by_role("img", name="dropped")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved")
    assert manager.ok("GET", "~")["guidelines"].startswith("Mine\n\n![dropped]")


def test_settings_save_only_what_was_changed_and_go_with_their_dataset(visit, server):
    manager = server.admin().with_dataset({"star.png": png(star())})
    manager.review(6, is_gold=True)
    page = visit(f"/datasets/{manager.dataset}/settings", "admin")
    expect(page.get_by_text("tests nothing")).to_be_visible()
    page.get_by_label("Name").fill("Renamed")
    page.get_by_label("Training items").fill("2")
    page.get_by_label("Show people what became of their answers").check()
    expect(page.get_by_label("Attention checks")).to_have_count(0)  # the editor has none
    page.get_by_label("Where people prune").select_option("grid")
    page.get_by_label("Attention checks").fill("10")
    page.get_by_label("Stop early").check()
    page.get_by_label("Let volunteers fix shapes").uncheck()
    manager.ok("PATCH", "~", {"votes_needed": 5, "rule": "majority", "training_items": 4})
    button(page, "Save").click()
    expect(page.locator(".setting-conflict")).to_contain_text("someone else has changed this to 4")
    expect(page.get_by_label("Votes for each item")).to_have_value("5")
    assert accessibility_faults(page) == []
    button(page, "Use theirs").click()
    button(page, "Save").click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()
    stored = manager.ok("GET", "~")
    names = ("name", "shows_outcomes", "votes_needed", "rule", "training_items")
    assert [stored[name] for name in names] == ["Renamed", True, 5, "majority", 4]
    names = ("workspace", "check_share", "stop_early", "allows_fixes")
    assert [stored[name] for name in names] == ["grid", 0.1, True, False]

    drop_picture(page.get_by_role("heading", level=1))
    button(page, "Import 1 item").click()
    server.wait_for_jobs(lambda: manager.progress()["items"] == 2)
    page.get_by_role("link", name="Settings").click()

    button(page, "Delete").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Datasets")
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text("has been deleted")
    assert accessibility_faults(page) == []
    expect(page.locator("main").get_by_role("button")).to_have_text(["Try again"])


def test_a_datasets_card_has_pictures_for_those_who_may_see_its_items(visit, server):
    manager = server.admin().with_dataset(stars(2))
    for role, pictures in (("viewer", 2), ("annotator", 0)):
        manager.invite(name := f"{role}{manager.dataset}", role)
        page = visit("/", name)
        expect(page.get_by_role("heading", name="Shapes")).to_be_visible()
        expect(page.locator(".cover")).to_have_count(1 if pictures else 0)
        expect(page.locator(".cover .skeleton")).to_have_count(pictures)


def test_a_new_dataset_has_the_values_shown_however_often_its_upload_failed(visit, server):
    page = visit("/datasets/new", "admin")
    page.get_by_label("Name", exact=True).fill("Retried once")
    drop_picture(page.get_by_role("heading", level=1))
    expect(page.get_by_role("region", name="Files")).to_contain_text("1 file")
    page.route("**/uploads", lambda route: route.abort(), times=2)
    for source in ("object", "shape"):
        page.get_by_label("What you have").select_option(source)
        with page.expect_event("requestfailed", lambda request: "uploads" in request.url):
            button(page, "Create dataset").click()
        expect(page.get_by_role("alert")).to_contain_text("The files did not arrive")
    page.get_by_label("Name", exact=True).fill("Retried twice")
    page.get_by_label("Votes for each item").fill("7")
    button(page, "Create dataset").click()
    expect(page.get_by_role("region", name="Outcome")).to_contain_text("1 new item")
    (made,) = [
        dataset for dataset in server.admin().ok("GET", "/datasets") if "Retried" in dataset["name"]
    ]
    assert (made["name"], made["source"], made["votes_needed"]) == ("Retried twice", "shape", 7)


def test_someone_is_removed_after_a_question_and_comes_back_by_undo(visit, server):
    manager = server.admin().with_dataset({"star.png": png(star())})
    name = f"leaver{manager.dataset}"
    person = manager.invite(name)
    task = person.next_task()
    page = visit(f"/datasets/{manager.dataset}/people", "admin")
    button(page, "Invite").click()
    page.get_by_label("Role").select_option("viewer")
    page.get_by_label("Or add someone who has an account").fill(name)
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("a member already, as annotator")
    button(page, "Close").click()

    row = page.get_by_role("row").filter(has_text=name)
    row.get_by_role("button", name="Manage").click()
    button(page, "Remove").click()
    expect(page.get_by_role("dialog")).to_contain_text("They are at work now")
    assert accessibility_faults(page) == []
    assert person.call("GET", "~").status_code == 200
    button(page, "Remove").click()
    expect(row).to_contain_text("removed")
    assert accessibility_faults(page) == []
    told = visit(f"/datasets/{manager.dataset}/prune", name)
    expect(told.get_by_role("alert").first).to_contain_text("A manager has removed you")
    button(page, "Undo").click()
    expect(row).not_to_contain_text("removed")
    assert person.submit(task).status_code == 200


def test_links_survive_a_reload_and_work_in_a_tab_that_refused_another(visit, server, database):
    manager = server.admin().with_dataset()
    name, invite = f"linked{manager.dataset}", manager.ok("POST", "~/invites", {})["url"]
    page = visit(invite)
    enter_credentials(page, " ", "Join")
    expect(page.get_by_role("alert")).to_have_text("Username cannot be blank.")
    user = manager.invite(name).ok("GET", "/me")["id"]
    manager.ok("PATCH", f"/users/{user}", {"is_disabled": True})
    admin = visit(f"/datasets/{manager.dataset}/people", "admin")
    expect(admin.get_by_role("row").filter(has_text=name)).to_contain_text("disabled")
    admin.goto("/users")
    assert accessibility_faults(admin) == []
    admin.get_by_role("listitem").filter(has_text=name).get_by_text("new password").click()
    link = admin.get_by_label("Reset link").input_value()

    page.goto("/reset#used")
    page.get_by_label("New password").fill("something else")
    button(page, "Save and sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("expired or has been used")
    assert accessibility_faults(page) == []
    page.goto(link)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.reload()
    page.get_by_label("New password").fill("something else")
    button(page, "Save and sign in").click()
    expect(page.get_by_role("link", name=name)).to_be_visible()

    page.goto("/sign-in#used")
    expect(page.get_by_role("link", name=f"Go on as {name}")).to_be_visible()
    page.get_by_text("Is this your own server?").click()
    assert accessibility_faults(page) == []
    token = manager.ok("POST", "/me/tokens", {"name": "Link"})["token"]
    database.execute("UPDATE tokens SET kind = 'link' WHERE name = 'Link'")
    page.route(re.compile("exchange"), lambda route: route.abort(), times=1)
    page.goto(f"/sign-in#{token}")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.reload()
    expect(page.get_by_role("link", name="admin")).to_be_visible()
