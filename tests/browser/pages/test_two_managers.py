"""A manager is shown what a click would replace or void, before it takes effect."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.support.browsing import PHONE, accessibility_faults, button, ready_for_input
from tests.support.people import keeping
from tests.support.photographs import with_three_targets
from tests.support.servers import wait_until
from tests.support.shapes import burr, png, star


def decision(manager):
    item = manager.item()
    return len(item["targets"][0]["decision"]["tips"]), item["review"]["reviewer"], item["is_gold"]


def test_a_review_that_came_meanwhile_is_shown_and_stays_unless_it_is_replaced(server, visit):
    manager = server.admin().with_dataset({"star.png": png(star())}, votes_needed=2)
    name = f"colleague{manager.dataset}"
    colleague = manager.invite(name, "manager")
    colleague.vote(keeping(3))
    page = visit(f"/items/{manager.item()['id']}", "admin")
    dialog = page.get_by_role("dialog")
    button(page, "Decide now").click()
    expect(page.get_by_text("A manager decided it early")).to_be_visible()
    button(page, "Wait for all its votes").click()
    expect(page.get_by_text("1 of 2 votes")).to_be_visible()

    manager.vote(keeping(3)), manager.progress()
    page.reload()
    button(page, "Pick skeleton 1").click()
    colleague.review(5, is_gold=True)
    page.get_by_role("button", name=re.compile("^Accept( this pick)?$")).click()
    expect(dialog).to_contain_text(f"It has a review by {name}, and is gold")
    expect(dialog.locator("figcaption")).to_have_text(["Now: 5 endpoints", "Yours: 3 endpoints"])
    assert accessibility_faults(page) == []
    page.keyboard.press("Enter")
    button(page, "Leave it as it is").click()
    assert decision(manager) == (5, name, True)

    expect(page.get_by_text(f"Reviewed by {name}")).to_be_visible()
    button(page, "Edit").click()
    expect(button(page, "Decide")).to_be_visible()
    colleague.review(4)
    ready_for_input(page).keyboard.press("Enter")
    expect(dialog.locator("figcaption")).to_have_text(["Now: 4 endpoints", "Yours: 5 endpoints"])
    assert decision(manager) == (4, name, True)
    button(page, "Use mine").click()
    expect(page.get_by_text("Reviewed by admin")).to_be_visible()
    assert decision(manager) == (5, "admin", False)

    button(page, "Two more votes").click()
    button(page, "Ask for them").click()
    button(page, "Stop waiting for votes").click()
    expect(button(page, "Two more votes")).to_be_visible()
    assert decision(manager) == (5, "admin", False)


def test_a_double_click_drops_one_target_and_what_voids_a_review_asks_first(server, visit):
    manager = with_three_targets(server.admin())
    page = visit(f"/items/{manager.item()['id']}", "admin")
    button(page, "Drop target 1").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.get_by_text("Dropped: five")).to_be_visible()
        ready_for_input(page)
    assert [target["label"] for target in manager.item()["targets"]] == ["six", "seven"]

    manager.review(3, is_gold=True), manager.progress()
    page.reload()
    for action in ("Restore", "Outline again"):
        button(page, action).click()
        warning = "its review and its gold mark will stop counting"
        expect(page.get_by_role("dialog")).to_contain_text(warning)
        assert manager.item()["is_gold"]
        button(page, "Cancel" if action == "Restore" else "Send it back").click()
    wait_until(lambda: manager.item()["state"] == "outlining")


def test_a_finished_study_offers_its_next_round_and_none_of_its_items_is_outlined(server, visit):
    files = {"a.png": png(np.roll(burr(0), 1)), "a_mask.png": png(burr(0))}
    study = server.admin().with_dataset(files, source="image_and_shape", is_study=True)
    page = visit(f"/items/{study.item()['id']}", "admin", PHONE)
    expect(button(page, "Set aside")).to_be_visible()
    expect(button(page, "Outline again")).to_have_count(0)

    page.clock.install()
    page.goto(f"/datasets/{study.dataset}/pick")
    page.locator(".picks > button").first.tap()
    button(page, "Submit").tap()
    expect(page.get_by_text("This round is done")).to_be_visible()
    study.ok("PUT", "~/study/round", {"number": 2})
    page.clock.fast_forward(5000)
    expect(page.get_by_text("Round 2 has begun")).to_be_visible()
    button(page, "Take part in round 2").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("Round 2")
    expect(page.locator(".count")).to_have_text("0 done · 1 left")
