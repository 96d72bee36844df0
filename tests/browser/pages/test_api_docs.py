"""The page on which the API can be browsed. `visit` fails a test that asks another host."""

from playwright.sync_api import expect

from tests.support.page_actions import press, try_api_route


def test_a_request_is_tried_with_the_browsers_sign_in_with_none_and_with_a_token(visit, server):
    admin, page = server.admin(), visit("/account", "admin")
    link = page.get_by_role("link", name="browse the API")
    expect(link).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [url for url in loaded if "api-docs" in url] == []
    link.click()
    expect(page.get_by_role("heading", name="How to authenticate")).to_be_visible()
    reply = try_api_route(page, "datasets", "Create dataset", '{"name": "From the API page"}')
    expect(reply).to_contain_text('"role": "manager"')

    page.context.clear_cookies()
    press(page, "Execute")
    expect(reply).to_contain_text('"status": 401')

    press(page, "Authorize")
    page.locator(".auth-container input").fill(admin.token)
    press(page, "Apply credentials")
    page.locator(".auth-container").get_by_text("Close").click()
    press(page, "Execute")
    expect(reply).to_contain_text('"role": "manager"')
    names = [dataset["name"] for dataset in admin.ok("GET", "/datasets")]
    assert names.count("From the API page") == 2
