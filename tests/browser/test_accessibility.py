"""Checks each page with axe-core. A page that is hard to reach is checked by its own test."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, PHONE, accessibility_faults, ready_for_input
from tests.support.page_actions import (
    follow_route,
)
from tests.support.shapes import key, png, star

CURATING = ("Make a split", "Duplicates", "From a CSV", "Select all", "Label", "Give to", "Delete")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_no_page_has_a_serious_fault(visit, server, device):
    files = {"star.png": png(star()), "key.png": png(key()), "empty.png": b""}
    manager = server.admin().with_dataset(files, votes_needed=1)
    manager.vote()
    manager.progress()
    item, home = manager.ok("GET", "~/items")[0]["id"], f"/datasets/{manager.dataset}"
    release = f"/releases/{manager.release('1', licence='MIT', description='Two.')[0]['id']}"
    invite = manager.ok("POST", "~/invites", {"consent": "Do you agree?"})["url"]
    shared = manager.ok("POST", f"{release}/tokens", {})["page_url"]
    faults = []
    for path in ("/sign-in", invite, f"{invite}?participant=1", shared):
        faults += accessibility_faults(visit(path, device=device))
    page = visit("/", "admin", device)
    tabs = [f"{home}/{tab}" for tab in ("review", "people", "guidelines", "releases", "settings")]
    for path in (
        "/",
        "/account",
        "/users",
        "/storage",
        "/datasets/new",
        f"/items/{item}",
        *tabs,
        home,
    ):
        assert server.http.get(path).status_code == 200
        follow_route(page, path)
        faults += accessibility_faults(page)
    for name in ("Add files", "Invite", "Download GT", "Shapes look wrong?", *CURATING):
        page.get_by_role("button", name=name).click()
        faults += accessibility_faults(page)
        page.keyboard.press("Escape")
    follow_route(page, f"{home}/releases")
    page.get_by_role("button", name="New release").click()
    faults += accessibility_faults(page)
    follow_route(page, f"{home}/prune")
    expect(page.locator(".canvas")).to_be_visible()
    for pressed in ("ArrowLeft", "?", "f", "e"):
        ready_for_input(page).keyboard.press(pressed)
        faults += accessibility_faults(page)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert faults == []
