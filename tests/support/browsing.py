"""Drives the pages in Chromium as a person would."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from tests.support.people import PASSWORD
from tests.support.servers import wait_until

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {
    "viewport": {"width": 360, "height": 700},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}
_AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
_NAMES = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_IN_BOTH_THEMES = """async () => {
    const {dataset} = document.documentElement;
    const flip = () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark");
    const resultTypes = ["violations"];
    const first = await axe.run({resultTypes});
    flip();
    const other = await axe.run({resultTypes, runOnly: ["color-contrast", "link-in-text-block"]});
    flip();
    return [...first.violations, ...other.violations];
}"""
# It reads the view from the transform that the skeleton was last drawn with.
ON_SCREEN = """([x, y]) => {
    const canvas = document.querySelectorAll("canvas")[1];
    const place = canvas.getContext("2d").getTransform().transformPoint({x, y});
    const {left, top} = canvas.getBoundingClientRect();
    return [left + place.x / devicePixelRatio, top + place.y / devicePixelRatio];
}"""

# A page may wait for a worker, which yields the CPU to the other tests.
expect.set_options(timeout=90_000)


def find_chromium():
    return os.environ.get("MIDRIB_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, _NAMES)), None
    )


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE)
        yield browser
        browser.close()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def accessibility_faults(page):
    """The serious faults that axe-core finds, in the page's theme and then in the other one."""
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator(".waiting")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text())
    return [
        (page.url, fault["id"], fault["nodes"][0]["html"])
        for fault in page.evaluate(_IN_BOTH_THEMES)
        if fault["impact"] in ("serious", "critical")
    ]


def ready_for_input(page):
    """Waits for the input guard, which ignores input for a moment after the item has changed."""
    page.wait_for_function("() => !('inputGuard' in document.documentElement.dataset)")
    return page


def enter_credentials(page, username, button):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name=button, exact=True).click()


class EditorPage:
    """The editor, open on `target`. Places are given in the item's pixels."""

    def __init__(self, page, target):
        self.page, self.target = page, target

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def figure(self, name):
        return self.page.locator(".measures > div").filter(has_text=name).locator("dd")

    @property
    def hint(self):
        return self.page.locator(".hint")

    def expect_item(self, name):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(name)
        ready_for_input(self.page)

    def expect_endpoints(self, count):
        expect(self.figure("Endpoints")).to_have_text(str(count))

    def expect_saved(self):
        expect(self.page.locator(".save-state")).to_have_text("Saved")

    def send_draft(self):
        """Sends the waiting draft now, as the page does when its connection comes back.

        Otherwise the test would wait four seconds for the draft's timer.
        """
        self.page.evaluate("dispatchEvent(new Event('online'))")

    def save(self):
        self.send_draft()
        self.expect_saved()

    def expect_loaded_ahead(self):
        loaded = "performance.getEntriesByType('resource').some(e => e.name.includes('?after='))"
        wait_until(lambda: self.page.evaluate(loaded), 30)
        self.next_frame()

    def on_screen(self, point):
        ready_for_input(self.page)
        self.next_frame()
        return self.page.evaluate(ON_SCREEN, [float(value) for value in point])

    def colour_at(self, point, layer):
        """RGBA on the backdrop (0), the skeleton (1) or the interaction (2)."""
        self.next_frame()
        return self.page.evaluate(
            """([x, y, layer]) => {
                const context = document.querySelectorAll("canvas")[layer].getContext("2d");
                const place = context.getTransform().transformPoint({x, y});
                return [...context.getImageData(place.x, place.y, 1, 1).data];
            }""",
            [float(point[0]), float(point[1]), layer],
        )

    def next_frame(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def tip(self, tip):
        return np.array(self.target["tips"][tip]["point"])

    def segment_middle(self, segment):
        axis = self.target["axis"]
        middle = sum(axis["offsets"][segment : segment + 2]) // 2
        return np.array([axis["x"][middle], axis["y"][middle]])

    def branch(self, tip):
        """A point halfway along the segment that ends in `tip`."""
        ends = self.target["axis"]["ends"]
        return self.segment_middle(next(i for i, nodes in enumerate(ends) if tip in nodes))

    def hover(self, point):
        self.page.mouse.move(*self.on_screen(point))

    def click(self, point, *, shift=False):
        if shift:
            self.page.keyboard.down("Shift")
        self.page.mouse.click(*self.on_screen(point))
        self.page.keyboard.up("Shift")

    def tap(self, point):
        self.page.touchscreen.tap(*self.on_screen(point))

    def drag(self, first, *others, release=True, button="left"):
        places = [self.on_screen(point) for point in others]
        self.hover(first)
        self.page.mouse.down(button=button)
        for place in places:
            self.page.mouse.move(*place, steps=6)
        if release:
            self.page.mouse.up(button=button)

    def press(self, *keys):
        for key in keys:
            ready_for_input(self.page).keyboard.press(key)

    def prune(self, *tips):
        for index, tip in enumerate(tips):
            self.click(self.branch(tip), shift=index > 0)
        self.press("Delete")

    def submitted(self):
        """The answer to the first task, once the server has it."""
        path = f"/tasks/{self.task['id']}"
        wait_until(lambda: self.person.ok("GET", path)["state"] == "submitted", 30)
        return self.person.ok("GET", path)["saved"]

    def submit(self):
        """Returns the tips that the server then has."""
        self.press("Enter")
        return self.submitted()["targets"][0]["tips"]
