"""A manager hears of someone who missed the attention checks, and deals with it under People."""

from playwright.sync_api import expect

from tests.support.browsing import accessibility_faults, button
from tests.support.checks import carelessly, with_tripods, work_through


def test_a_manager_has_a_careless_persons_votes_asked_again_and_lets_them_back(visit, server):
    manager = with_tripods(server.admin(), 12, check_share=0.5)
    name = f"hasty{manager.dataset}"
    work_through(manager.invite(name), carelessly)
    page = visit(f"/datasets/{manager.dataset}", "admin")
    expect(page.get_by_text("1 person missed attention checks")).to_be_visible()
    page.get_by_role("link", name="See who").click()
    row = page.get_by_role("row").filter(has_text=name)
    expect(row).to_contain_text("missed checks, moved to the editor")
    expect(row).to_contain_text("0 of 4")

    row.get_by_role("button", name="Manage").click()
    button(page, "Ask again").click()
    expect(page.get_by_role("dialog")).to_contain_text("Ask 4 votes again?")
    assert accessibility_faults(page) == []
    assert manager.progress()["submissions"] == 4
    button(page, "Ask again").click()
    expect(row).to_contain_text("4 votes asked again")
    assert manager.progress()["submissions"] == 0

    row.get_by_role("button", name="Manage").click()
    button(page, "Let them back").click()
    expect(button(page, "Move to the editor")).to_be_visible()
    expect(row).not_to_contain_text("moved to the editor")
