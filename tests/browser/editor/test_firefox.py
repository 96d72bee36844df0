"""The editor's main path in Firefox. Playwright drives only its own build, so Selenium does."""

import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By

from tests.support.browsing import ON_SCREEN, EditorPage
from tests.support.people import PASSWORD, points_of
from tests.support.servers import wait_until
from tests.support.services import program
from tests.support.shapes import png, star

pytestmark = pytest.mark.full


@pytest.fixture
def firefox():
    options = FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    with Firefox(options, FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 900)
        yield driver


def test_someone_joins_prunes_reloads_and_submits(firefox, server):
    files = {f"{name}.png": png(star()) for name in ("first", "second")}
    manager = server.admin().with_dataset(files, votes_needed=1)
    (target,) = server.admin().with_dataset(files).next_task()["targets"]
    geometry = EditorPage(None, target)

    def see(selector, text):
        script = """return !("inputGuard" in document.documentElement.dataset)
            && document.querySelector(arguments[0])?.textContent.includes(arguments[1])"""
        wait_until(lambda: firefox.execute_script(script, selector, text), 60)

    def see_endpoints(count):
        path = f"//dt[contains(., 'Endpoints')]/following-sibling::dd[. = '{count}']"
        wait_until(lambda: firefox.find_elements(By.XPATH, path), 60)

    def pointing(*points):
        """Presses at the first point, and lets go at the last."""
        script = f"requestAnimationFrame(() => arguments[1](({ON_SCREEN})(arguments[0])))"
        actions = ActionChains(firefox, duration=50)
        for index, point in enumerate(points):
            x, y = firefox.execute_async_script(script, point.tolist())
            actions.w3c_actions.pointer_action.move_to_location(round(x), round(y))
            if index == 0:
                actions.w3c_actions.pointer_action.pointer_down()
        actions.w3c_actions.pointer_action.pointer_up()
        actions.perform()

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    firefox.get(manager.ok("POST", "~/invites", {})["url"])
    see("form", "Username")
    firefox.find_element(By.NAME, "username").send_keys("in Firefox")
    firefox.find_element(By.NAME, "password").send_keys(PASSWORD, Keys.ENTER)
    see("main", "Start pruning")
    firefox.find_element(By.PARTIAL_LINK_TEXT, "Start pruning").click()
    see("h1", "first")

    pointing(geometry.branch(0))
    press(Keys.DELETE)
    see_endpoints(5)
    along = geometry.tip(1) - geometry.branch(1)
    across = along[::-1] * (0.4, -0.4)
    pointing(geometry.branch(1) - across, geometry.branch(1), geometry.branch(1) + across)
    see_endpoints(4)
    firefox.refresh()
    see_endpoints(4)
    press("z")
    see_endpoints(5)
    press(Keys.ENTER)
    see("h1", "second")
    press("-", Keys.ENTER)
    see("main", "Nothing is left")
    see(".save-state", "Saved")

    export = manager.export()
    assert export.endpoints("first") == points_of(target, [1, 2, 3, 4, 5])
    assert len(export.endpoints("second")) == 5
