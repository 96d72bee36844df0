"""The page on which the API can be browsed. `visit` fails a test that asks another host."""

from playwright.sync_api import expect

from tests.support.browsing import button


def try_out(page, group, summary, body=None):
    """Sends the request, and returns the part of the page that shows its reply."""
    page.get_by_role("link", name=group, exact=True).click()
    page.get_by_text(summary, exact=True).click()
    button(page, "Try it out").click()
    if body:
        page.locator("textarea").fill(body)
    button(page, "Execute").click()
    return page.locator(".live-responses-table .response")


def test_someone_who_is_signed_in_follows_the_link_and_makes_a_change(visit, server):
    page = visit("/account", "admin")
    link = page.get_by_role("link", name="browse the API")
    expect(link).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [url for url in loaded if "api-docs" in url] == []
    link.click()
    expect(page.get_by_role("heading", name="How to authenticate")).to_be_visible()
    reply = try_out(page, "datasets", "Create dataset", '{"name": "Made on the API page"}')
    expect(reply).to_contain_text("200")
    names = [dataset["name"] for dataset in server.admin().ok("GET", "/datasets")]
    assert "Made on the API page" in names


def test_someone_who_is_not_signed_in_is_refused_until_they_enter_a_token(visit, server):
    page = visit("/api/docs")
    reply = try_out(page, "accounts", "Read account")
    expect(reply).to_contain_text("401")
    button(page, "Authorize").click()
    page.locator(".auth-container input").fill(server.admin().token)
    page.get_by_role("button", name="Apply credentials").click()
    button(page, "Close").last.click()
    button(page, "Execute").click()
    expect(reply).to_contain_text('"username": "admin"')
