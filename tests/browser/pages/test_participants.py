import json

from playwright.sync_api import expect

from tests.support.browsing import PHONE, EditorPage, accessibility_faults, button
from tests.support.page_actions import (
    confirm_irreversible,
    download,
    press,
)
from tests.support.shapes import stars


def test_a_participant_gets_in_despite_a_lost_answer_and_keeps_their_code(visit, server):
    manager = server.admin().with_dataset(stars(2), votes_needed=1)
    home, other = f"/datasets/{manager.dataset}", manager.invite(f"{'long' * 14}{manager.dataset}")
    leased_task = other.next_task()
    people = visit(f"{home}/people", "admin")
    button(people, "Invite").click()
    people.get_by_text("Consent, a cap and a completion code").click()
    people.get_by_label("Text to agree to").fill("We keep your votes.")
    people.get_by_label("Completion code").fill("C0DE")
    people.get_by_label("Completion address").fill("https://example.org/done?cc=C0DE")
    people.get_by_text("Codes for those who do not finish").click()
    people.get_by_label("Code if nothing is left").fill("EMPTY")
    button(people, "Create a link").click()
    link = people.get_by_label("Survey link").input_value()

    page = visit(f"{link}&assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE")
    expect(page.get_by_text("This is a preview")).to_be_visible()
    page.add_init_script("delete URL.parse")
    page.goto(link)
    page.get_by_text("I do not agree").click()
    expect(page.get_by_label("Completion code")).to_have_value("NOCONSENT")
    assert accessibility_faults(page) == []

    def start(page, participant):
        page.get_by_label("Your worker or participant ID").fill(participant)
        page.get_by_label("I have read this, and I agree").check()
        button(page, "Start").click()

    page.route("**/session/exchange", lambda route: route.abort(), times=1)
    start(page, "A1B2")
    expect(page.get_by_role("alert")).to_be_visible()
    page.reload()
    start(page, "A1B2")
    editor = EditorPage(page, None)
    editor.expect_item("star1")
    editor.press("Enter")
    expect(page.get_by_label("Completion code")).to_have_value("C0DE")
    late = visit(link)
    start(late, "C3D4")
    expect(late.get_by_role("link", name="Finish at example.org")).to_have_attribute(
        "href", "https://example.org/done?cc=EMPTY"
    )
    other.ok("PUT", f"/tasks/{leased_task['id']}/skip")
    page.reload()
    expect(page.get_by_label("Completion code")).to_have_value("C0DE")

    follow_up = manager.ok("POST", "~/invites", {"completion_code": "AGAIN"})["url"]
    page = visit(f"{follow_up}?PROLIFIC_PID=A1B2")
    button(page, "Start").click()
    editor = EditorPage(page, None)
    editor.expect_item("star0")
    editor.press("Enter")
    expect(page.get_by_label("Completion code")).to_have_value("AGAIN")

    people.set_viewport_size({"width": 360, "height": 700})
    people.reload()
    expect(people.get_by_role("row").filter(has_text="A1B2")).to_contain_text("finished")
    expect(people.get_by_text("by admin")).to_have_count(3)
    figure = people.get_by_role("button", name="Pruned").bounding_box()
    assert figure["x"] + figure["width"] < 360


def test_a_participant_downloads_their_data_and_deletes_their_account(visit, server):
    manager = server.admin().with_dataset()
    page = visit(f"{manager.ok('POST', '~/invites', {})['url']}?participant=G7H8")
    press(page, "Start")
    page.wait_for_url("**/prune")
    page.goto("/account")
    data = json.loads(download(page, page.get_by_role("link", name="Download all")))
    assert data["memberships"][0]["participant"] == "G7H8"
    press(page, "Delete your account")
    confirm_irreversible(page, "Delete the account")
    expect(page.get_by_text("Your account is deleted.")).to_be_visible()
    assert "G7H8" not in manager.call("GET", "~/members").text


def test_a_studys_code_outlasts_a_failed_read_a_pause_the_next_round_and_deletion(visit, server):
    study = server.admin().with_dataset(stars(1), is_study=True)
    link = study.ok("POST", "~/invites", {"completion_code": "C0DE"})["url"]
    page = visit(f"{link}?participant=E5F6", device=PHONE)
    code = page.get_by_label("Completion code")
    page.clock.install()
    page.route("**/workload", lambda route: route.fulfill(status=400), times=1)
    button(page, "Start").tap()
    page.locator(".picks > button").first.tap()
    button(page, "Submit").tap()
    button(page, "Try again").tap()
    expect(code).to_have_value("C0DE")

    study.ok("PATCH", "~", {"is_paused": True})
    page.reload()
    expect(page.get_by_role("heading", name="The study is paused")).to_be_visible()
    expect(code).to_have_value("C0DE")
    study.ok("PUT", "~/study/round", {"number": 2})
    study.ok("PATCH", "~", {"is_paused": False})
    page.clock.fast_forward(5000)
    page.get_by_role("link", name="See it").tap()
    expect(code).to_have_value("C0DE")

    study.ok("DELETE", "~")
    page.goto(link)
    page.get_by_role("link", name="Go to your datasets").tap()
    expect(page.get_by_text("This dataset has been deleted")).to_be_visible()
    expect(code).to_have_value("C0DE")
