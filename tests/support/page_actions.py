"""Steps that several tests of the managers' pages share."""

from tests.support.browsing import button


def press(page, name):
    button(page, name).click()


def confirm_irreversible(page, action):
    page.get_by_label("I know that this cannot be undone").check()
    press(page, action)


def download(page, link):
    """Clicks the link, and returns the file's bytes."""
    with page.expect_download() as started:
        link.click()
    return started.value.path().read_bytes()


def return_to_tab(page):
    """The page then fetches its data again, which saves waiting seconds for its next poll."""
    page.evaluate("dispatchEvent(new Event('visibilitychange'))")


def follow_route(page, path):
    """Shows another page of the app as a link does, without loading the app again."""
    page.evaluate("path => history.pushState(null, '', path)", path)


def try_api_route(page, group, summary, body=None):
    """Sends a request on the API's page, and returns the element that shows its reply."""
    page.locator(f".opblock-tag[data-tag={group}]").click()
    page.get_by_text(summary, exact=True).click()
    page.locator("button.try-out__btn").click()
    if body:
        page.locator("textarea").fill(body)
    page.locator("button.execute").click()
    return page.locator(".live-responses-table .response")
