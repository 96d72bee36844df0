"""A reviewer is warned before any work stops counting, and can always bring it back."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browsing import button, ready_for_input
from tests.support.page_actions import (
    return_to_tab,
)
from tests.support.people import keeping
from tests.support.servers import wait_until
from tests.support.shapes import png, star


def status_of(manager):
    item = manager.item()
    decision = item["targets"][0]["decision"]
    return item["votes"], item["is_reviewed"], item["is_gold"], decision and len(decision["tips"])


def vote(manager, *sizes):
    for size in sizes:
        count = len(manager.ok("GET", "~/members"))
        assert manager.invite(f"voter{count} of {manager.dataset}").vote(keeping(size))


@pytest.fixture
def manager(server):
    """The dataset has one star with a hole, on which two votes have chosen three endpoints."""
    shape = star()
    shape[76:85, 76:85] = False
    manager = server.admin().with_dataset({"star.png": png(shape)}, votes_needed=2, holes="keep")
    vote(manager, 3, 3)
    return manager


@pytest.fixture
def open_item(visit, manager):
    return lambda: visit(f"/items/{manager.item()['id']}", "admin")


def test_a_repair_is_shown_and_confirmed_and_undo_brings_all_back(manager, open_item):
    manager.review(4, is_gold=True)
    page = open_item()
    button(page, "Holes and specks").click()
    hole, dialog = page.get_by_role("button", name="Fill this hole"), page.get_by_role("dialog")
    hole.click()
    expect(dialog).to_contain_text("its 2 votes, its review and its gold mark will stop counting")
    is_filled = "paths => paths.map(path => path.isPointInFill(new DOMPoint(80, 80)))"
    assert dialog.locator(".outline").evaluate_all(is_filled) == [False, True]
    for key in ("g", "m", "e", "Escape"):
        ready_for_input(page).keyboard.press(key)
    expect(dialog).to_have_count(0)
    assert status_of(manager) == (2, True, True, 4)

    hole.press("Enter")
    expect(button(page, "Fill the hole")).to_be_focused()
    ready_for_input(page).keyboard.press("Enter")
    expect(page.get_by_text("0 of 2 votes")).to_be_visible()
    assert status_of(manager) == (0, False, False, None)
    button(page, "Undo 1 repair").click()
    expect(page.get_by_text("Gold", exact=True)).to_be_visible()
    assert status_of(manager) == (2, True, True, 4)
    assert not manager.export().mask("shape/star.png")[80, 80]


def test_undoing_a_repair_that_has_votes_is_confirmed_too(manager, open_item):
    repair = {"target": 0, "kind": "hole", "point": [80, 80]}
    manager.ok("POST", f"/items/{manager.item()['id']}/repairs", repair)
    manager.progress()
    vote(manager, 5)
    page = open_item()
    button(page, "Undo 1 repair").click()
    expect(page.get_by_role("dialog")).to_contain_text("its 1 vote will stop counting")
    button(page, "Undo").click()
    wait_until(lambda: status_of(manager) == (2, False, False, 3))


def test_more_votes_replace_a_review_as_announced_and_it_can_be_picked_again(manager, open_item):
    manager.review(5)
    page = open_item()
    button(page, "Two more votes").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        "The review is used until both new votes arrive"
    )
    button(page, "Ask for them").click()
    expect(page.get_by_text("2 of 4 votes")).to_be_visible()
    assert status_of(manager) == (2, True, False, 5)

    vote(manager, 3)
    assert status_of(manager) == (3, True, False, 5)
    return_to_tab(page)
    expect(page.get_by_text("3 of 4 votes")).to_be_visible()
    expect(page.locator(".earlier figcaption")).to_contain_text(["3 endpoints"])
    expect(page.locator(".earlier figure")).to_have_count(1)
    vote(manager, 3)
    assert status_of(manager) == (4, False, False, 3)
    return_to_tab(page)
    expect(page.get_by_text("4 votes, agreement 100%")).to_be_visible()
    page.get_by_text("earlier decisions").click()
    review = page.locator(".earlier figure").filter(has_text="5 endpoints, by admin")
    expect(review).to_have_count(1)
    assert review.locator(".skeleton").get_attribute("d")
    review.click()
    button(page, "Accept it again").click()
    expect(page.get_by_text("Reviewed", exact=True)).to_be_visible()
    assert status_of(manager) == (4, True, False, 5)


def test_gold_outlasts_more_votes_and_the_wait_can_be_ended(manager, open_item):
    manager.review(5, is_gold=True)
    page = open_item()
    expect(button(page, "Two more votes")).to_be_visible()
    page.wait_for_load_state("networkidle")
    ready_for_input(page).keyboard.press("m")
    expect(page.get_by_role("dialog")).to_contain_text("its review and its gold mark stay")
    ready_for_input(page).keyboard.press("Enter")
    vote_count = page.get_by_text("2 of 4 votes")
    expect(vote_count).to_be_visible()
    expect(button(page, "Two more votes")).to_have_count(0)
    button(page, "Stop waiting for votes").click()
    expect(button(page, "Two more votes")).to_be_visible()
    expect(vote_count).to_have_count(0)
    assert status_of(manager) == (2, True, True, 5)


def test_the_overviews_counts_agree_after_a_review_an_exclusion_and_a_repair(manager, visit):
    manager.upload({"other.png": png(np.pad(star(), 1))})
    page = visit(f"/datasets/{manager.dataset}", "admin")
    progress = page.get_by_role("region", name="Progress")

    def expect_counts(final, votes, *states):
        manager.progress()
        return_to_tab(page)
        expect(progress.locator("dd")).to_have_text([final, votes])
        expect(progress.locator(".legend li")).to_have_text(list(states))

    expect_counts("1 of 2", "2 of 4", "Final 1", "Open 1")
    names = [item["name"] for item in manager.ok("GET", "~/items")]
    manager.review(4, names.index("other"))
    expect_counts("2 of 2", "2", "Final 2")
    manager.change_member(f"voter1 of {manager.dataset}", is_excluded=True)
    expect_counts("1 of 2", "1 of 2", "Final 1", "Open 1")
    repair = {"target": 0, "kind": "hole", "point": [80, 80]}
    manager.ok("POST", f"/items/{manager.item(names.index('star'))['id']}/repairs", repair)
    expect_counts("1 of 2", "0 of 2", "Final 1", "Open 1")
