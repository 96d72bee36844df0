"""Saves pictures of a page for the docs."""

import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, ViewportSize, expect

WINDOW: ViewportSize = {"width": 1280, "height": 870}  # the editor's panels just fit
_COLOURS = 256  # a palette makes the files much smaller


@dataclass(frozen=True)
class Camera:
    page: Page
    folder: Path

    def take(self, name: str, part: Locator | None = None) -> None:
        """Saves a picture of the window, or of one part of the page."""
        self.page.wait_for_function("() => [...document.images].every(image => image.complete)")
        expect(self.page.locator(".waiting")).to_have_count(0)
        shot = (part or self.page).screenshot(animations="disabled")
        picture = Image.open(io.BytesIO(shot)).convert("RGB")
        picture = picture.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=3)
        picture.save(self.folder / f"{name}.png", optimize=True)


def follow(page: Page, link: str) -> None:
    page.get_by_role("link", name=link, exact=True).click()
