from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, PHONE
from tests.support.shapes import key, png, star

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"


def serious_faults(page):
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator(".waiting")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.evaluate(AXE.read_text())
    return [
        (page.url, fault["id"], fault["nodes"][0]["html"])
        for fault in page.evaluate("axe.run()")["violations"]
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(
    "device",
    [DESKTOP | {"color_scheme": "light"}, PHONE | {"color_scheme": "dark"}],
    ids=["light desktop", "dark phone"],
)
def test_no_page_has_a_serious_fault(visit, server, device):
    files = {"star.png": png(star()), "key.png": png(key()), "empty.png": b""}
    manager = server.admin().with_dataset(files, votes_needed=1)
    manager.vote()
    manager.progress()
    item, home = manager.ok("GET", "~/items")[0]["id"], f"/datasets/{manager.dataset}"
    faults = []
    for path in ("/sign-in", manager.ok("POST", "~/invites", {})["url"]):
        faults += serious_faults(visit(path, device=device))
    page = visit("/", "admin", device)
    tabs = [f"{home}/{tab}" for tab in ("review", "people", "guidelines", "releases", "settings")]
    for path in ("/", "/account", "/users", "/datasets/new", f"/items/{item}", *tabs, home):
        page.goto(path)
        faults += serious_faults(page)
    for name in ("Add files", "Invite", "Download GT", "Shapes look wrong?"):
        page.get_by_role("button", name=name).click()
        faults += serious_faults(page)
        page.keyboard.press("Escape")
    page.goto(f"{home}/prune")
    expect(page.locator(".canvas")).to_be_visible()
    for pressed in ("ArrowLeft", "?", "f", "e"):
        page.keyboard.press(pressed)
        faults += serious_faults(page)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert faults == []
