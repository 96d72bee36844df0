import numpy as np
from playwright.sync_api import expect

from tests.support.browsing import (
    EditorPage,
    accessibility_faults,
    button,
    enter_credentials,
    ready_for_input,
)
from tests.support.people import keeping, rung
from tests.support.servers import wait_until
from tests.support.shapes import disc, png, star

HTML = "<img src=x onerror=alert(1)><b>bold</b>"


def dataset_of_stars(server, count, **settings):
    files = {f"item{index}.png": png(star()) for index in range(count)}
    return server.admin().with_dataset(files, **settings)


def test_a_newcomer_reads_the_guidelines_fails_learns_and_passes(visit, server, tmp_path):
    manager = dataset_of_stars(server, 3)
    home, name = f"/datasets/{manager.dataset}", f"trainee{manager.dataset}"
    for index in range(2):
        manager.review(4, index, is_gold=True)
    (tmp_path / "Four arms.png").write_bytes(png(star(4)))
    page = visit(f"{home}/guidelines", "admin")
    links = "[run](javascript:alert(1)) ![far](https://example.invalid/a.png)"
    page.get_by_label("Guidelines, in Markdown").fill(f"# Keep four\n\n{HTML} {links}")
    page.get_by_label("Add a picture").set_input_files(tmp_path / "Four arms.png")
    expect(page.get_by_role("img", name="Four arms")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved")
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Training items").fill("1")
    button(page, "Save").click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()

    manager.invite(name)
    page = visit("/", name)
    page.get_by_role("link", name="Start training").click()
    guidelines = page.get_by_role("article", name="Guidelines")
    expect(guidelines).to_contain_text(HTML)
    expect(guidelines.locator("img")).to_have_js_property("naturalWidth", 161)
    expect(guidelines.locator("b, [href^=javascript]")).to_have_count(0)
    assert accessibility_faults(page) == []
    button(page, "I have read this").click()

    editor = EditorPage(page, None)
    editor.expect_endpoints(6)
    expect(button(page, "Skip")).to_be_disabled()
    expect(button(page, "Flag")).to_be_disabled()
    editor.press("?")
    expect(page.get_by_role("heading", name="Keep four")).to_be_visible()
    editor.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    editor.press("Enter")
    expect(page.get_by_text("80% agreement with the gold")).to_be_visible()
    assert page.locator("path[data-layer=extra]").get_attribute("d")
    assert not page.locator("path[data-layer=missing]").get_attribute("d")
    assert accessibility_faults(page) == []
    editor.press("Enter")
    expect(button(page, "Try again with other items")).to_be_visible()
    assert accessibility_faults(page) == []
    button(page, "Try again with other items").click()
    editor.expect_endpoints(6)
    editor.press("-", "-", "Enter")
    expect(page.get_by_text("You have passed the training, with 100% agreement.")).to_be_visible()
    editor.press("Enter")
    editor.expect_item("item2")


def test_a_reviewer_accepts_picks_edits_and_asks_for_votes_by_keyboard(visit, server):
    manager = dataset_of_stars(server, 4)
    voters = [manager.invite(f"voter{index} of {manager.dataset}") for index in range(3)]
    for sizes in ((6, 6, 6), (2, 2, 6), (3, 3, 6), (5, 5, 6)):
        for voter, size in zip(voters, sizes, strict=True):
            voter.vote(keeping(size))
    manager.progress()
    page = visit(f"/datasets/{manager.dataset}/review", "admin")

    def at(name):
        expect(page.get_by_role("heading", name=name, level=2)).to_be_visible()
        expect(button(page, "Accept")).to_be_visible()
        expect(page.locator(".candidates [data-chosen=true]")).to_contain_text("Chosen")
        page.wait_for_load_state("networkidle")

    at("item1")
    expect(page.locator(".candidates .legend li")).to_have_text(["3 of 3", "1 of 3"])
    ready_for_input(page).keyboard.press("1")
    expect(page.locator("[data-chosen=true] dd").first).to_have_text("1")
    ready_for_input(page).keyboard.press("Enter")
    at("item2")
    ready_for_input(page).keyboard.press("e")
    editor = EditorPage(page, None)
    editor.expect_endpoints(3)
    editor.press("+", "Enter")
    at("item3")
    ready_for_input(page).keyboard.press("m")
    at("item0")
    ready_for_input(page).keyboard.press("g")
    expect(page.get_by_role("dialog")).to_contain_text("as gold it tests nothing")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    items = [manager.item(index) for index in range(4)]
    decisions = [item["targets"][0]["decision"] for item in items]
    assert [len(decision["tips"]) for decision in decisions] == [6, 6, 4, 5]
    assert [decision["rule"] for decision in decisions] == ["review"] * 3 + ["hints"]
    assert items[0]["is_gold"]
    assert (items[3]["state"], items[3]["votes"], items[3]["votes_wanted"]) == ("final", 3, 5)


def test_a_flag_stays_text_and_a_click_fills_the_hole(visit, server):
    files = {"ring.png": png(disc(40, hole=8))}
    manager = server.admin().with_dataset(files, name=HTML)
    person = manager.invite(f"{HTML}{manager.dataset}")
    person.ok("PUT", f"/tasks/{person.next_task()['id']}/flag", {"reason": HTML})
    page = visit(f"/datasets/{manager.dataset}", "admin")
    page.get_by_role("link", name="Go to Review").click()
    expect(page.locator(".warning")).to_have_text(f"Flagged by {HTML}{manager.dataset}: {HTML}")
    expect(page.locator("main b, main img")).to_have_count(0)
    page.get_by_role("button", name="Fill this hole").click()
    expect(page.get_by_role("dialog")).to_contain_text("It has no vote or review yet")
    button(page, "Fill the hole").click()
    expect(button(page, "Undo 1 repair")).to_be_visible()
    expect(page.locator(".warning")).to_have_count(0)
    manager.review(2)
    assert np.array_equal(manager.export().mask("shape/ring.png"), disc(40))


def test_a_manager_excludes_someone_sees_the_dashboard_follow_and_undoes_it(visit, server):
    manager = dataset_of_stars(server, 2, votes_needed=1)
    name = f"{HTML} {manager.dataset}"
    person = manager.invite(name)
    watching = visit(f"/datasets/{manager.dataset}", "admin")
    watching.clock.install()
    watching.reload()
    progress = watching.get_by_role("region", name="Progress")
    expect(progress).to_contain_text("0 of 2")
    while task := person.next_task():
        person.submit(task, rung(task["targets"][0], 2), active_ms=1500)
    manager.progress()
    watching.clock.fast_forward(5000)  # to the page's next poll
    expect(progress).to_contain_text("Final 2")

    page = visit(f"/datasets/{manager.dataset}/people", "admin")
    row = page.get_by_role("row").filter(has_text=name)
    expect(row).to_contain_text("1.5 s")
    row.get_by_role("button", name="Manage").click()
    button(page, "Exclude").click()
    expect(row).to_contain_text("excluded")
    manager.progress()
    watching.clock.fast_forward(5000)
    expect(progress).to_contain_text("Open 2")
    excluded = visit(f"/datasets/{manager.dataset}/prune", name)
    expect(excluded.get_by_text("A manager has taken you off this work")).to_be_visible()
    button(page, "Count again").click()
    wait_until(lambda: manager.progress()["final"] == 2)
    expect(page.locator("main b, main img")).to_have_count(0)


def test_an_admins_link_resets_a_password_and_a_viewer_only_looks(visit, server):
    manager = dataset_of_stars(server, 1, votes_needed=1)
    name = f"forgetful{manager.dataset}"
    manager.invite(name, role="viewer")
    manager.finish()
    page = visit("/users", "admin")
    page.get_by_role("listitem").filter(has_text=name).get_by_text("Reset password").click()
    page = visit(page.get_by_label("Reset link").input_value())
    page.get_by_label("New password").fill("something else")
    button(page, "Save and sign in").click()
    page.get_by_role("link", name="Open", exact=True).click()
    page.get_by_role("link", name="item0 Final").click()
    expect(page.get_by_text("Chosen", exact=True)).to_be_visible()
    expect(page.locator("main button:not(.pick)")).to_have_count(0)  # those only enlarge a picture

    page = visit("/")
    enter_credentials(page, name, "Sign in")
    expect(page.get_by_text("Wrong username or password.")).to_be_visible()
