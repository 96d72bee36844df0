"""Drives the grid in Chromium as a person would."""

from playwright.sync_api import expect

from tests.support.browsing import ready_for_input

_IS_SEEN = """() => document.querySelector(".grid-tile")
    && !document.querySelector(".grid-tile:is([data-state=loading], [data-state=shown])")"""


class GridPage:
    def __init__(self, page):
        self.page, self.tiles = page, page.locator(".grid-tile")

    def look(self):
        """Waits until every tile has been on screen long enough to be confirmed."""
        self.page.wait_for_function(_IS_SEEN)
        ready_for_input(self.page)
        return self

    def confirm(self):
        self.look().page.keyboard.press("Enter")

    def press(self, *keys):
        for key in keys:
            ready_for_input(self.page).keyboard.press(key)

    def task_ids(self):
        return self.tiles.evaluate_all("tiles => tiles.map(tile => Number(tile.dataset.task))")

    def ends(self, index, *, kept=True):
        return self.tiles.nth(index).locator(f"circle[data-kept={str(kept).lower()}]")

    def tips(self, index, *, kept=True):
        ends = self.ends(index, kept=kept)
        return sorted(ends.evaluate_all("ends => ends.map(end => Number(end.dataset.tip))"))

    def expect_endpoints(self, index, count):
        expect(self.ends(index)).to_have_count(count)

    def place_of(self, index, tip):
        box = self.tiles.nth(index).locator(f"circle[data-tip='{tip}']").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, index, tip):
        ready_for_input(self.page).mouse.click(*self.place_of(index, tip))
