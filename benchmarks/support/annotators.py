"""Simulated annotators who prune with a mouse and a keyboard, in the grid or in the editor."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from playwright.sync_api import Browser, Page

from midrib.formats.stored.axis import StoredAxis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.axis.tree import AxisTree
from tests.support.browsing import ON_SCREEN
from tests.support.geometry.simulation import answer_by_length
from tests.support.people import PASSWORD

Target = dict[str, Any]  # as a task has it
Taste = Callable[[Target], set[int]]

# It counts the input that the page gets, and keeps the tasks, since a script cannot see a shape.
_OBSERVER = """
window.inputs = 0;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => window.inputs++, true);
window.tasks = new Map();
const send = window.fetch;
window.fetch = async (...request) => {
    const response = await send(...request);
    if (/\\/(next|advance|batch|fixes)(\\?|$)/.test(response.url) && response.status === 200) {
        const reply = await response.clone().json();
        for (const task of reply.tasks ?? [reply.next ?? reply])
            if (task.targets) window.tasks.set(task.id, task);
    }
    return response;
};"""
# The page gives a person about half a second to look. A script needs none.
_HASTE = """
const later = window.setTimeout;
window.setTimeout = (run, ms, ...rest) => later(run, ms === 400 || ms === 500 ? 20 : ms, ...rest);
"""
_SCREEN = """() => {
    const find = selector => document.querySelector(selector);
    if ("inputGuard" in document.documentElement.dataset || find(".waiting")) return false;
    if (find(".canvas")) return "editor";
    if (!find(".grid-tile")) return find("main.centred") && "nothing";
    return !find(".grid-tile:is([data-state=loading], [data-state=shown])") && "grid";
}"""
_TILES = """() => [...document.querySelectorAll(".grid-tile:not([data-state=gone])")].map(
    ({dataset}) => tasks.get(+dataset.task).targets.find(({id}) => id === +dataset.target))"""
_IN_TILE = """([target, [x, y]]) => {
    const picture = document.querySelector(`.grid-tile[data-target="${target}"] svg`);
    const place = new DOMPoint(x, y).matrixTransform(picture.getScreenCTM());
    return [place.x, place.y];
}"""
_TARGET_IN_EDITOR = """() => {
    const buttons = [...document.querySelectorAll(".targets > button")];
    const name = document.querySelector("h1").textContent;
    const {targets} = [...tasks.values()].findLast(
        task => task.item.name === name && task.targets.length === (buttons.length || 1));
    return targets[Math.max(buttons.findIndex(button => button.ariaPressed === "true"), 0)];
}"""
_LEVELS_IN_A_TILE = 30
_NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def by_length(threshold: float, seed: str, *, shortest_first: bool = False) -> Taste:
    """One of the tastes of `benchmarks.learning`. It gives a shape the same tips on any server."""

    def taste(target: Target) -> set[int]:
        stored = StoredAxis.model_validate(target["axis"])
        rng = random.Random(f"{seed} {stored.area} {stored.tip_points()}")
        tree, pool = AxisTree(from_stored(stored)), stored.ladders["autoske"].pool
        return set(answer_by_length(tree, pool, threshold, rng, shortest_first=shortest_first))

    return taste


def careless(target: Target) -> set[int]:
    return set(target["suggested"])


@dataclass
class Annotator:
    page: Page
    taste: Taste
    screens: int = 0
    # What they meant to answer, by the target's id. Attention checks are among them.
    answers: dict[int, set[int]] = field(default_factory=dict)

    @classmethod
    def at_work(
        cls, browser: Browser, url: str, dataset: int, username: str, taste: Taste
    ) -> "Annotator":
        context = browser.new_context(base_url=url, viewport={"width": 1440, "height": 900})
        context.add_init_script(_OBSERVER + _HASTE)
        context.request.post("/api/v1/session", data={"username": username, "password": PASSWORD})
        page = context.new_page()
        page.goto(f"/datasets/{dataset}/prune")
        return cls(page, taste)

    @property
    def inputs(self) -> int:
        """Their clicks and keys so far."""
        return int(self.page.evaluate("window.inputs"))

    def screen(self) -> str:
        """Waits until the page takes input. It is then `grid`, `editor` or `nothing`."""
        self.page.evaluate(_NEXT_FRAME)
        return str(self.page.wait_for_function(_SCREEN, timeout=120_000).json_value())

    def tiles(self) -> list[Target]:
        return list(self.page.evaluate(_TILES))

    def finish_screen(self) -> int:
        """Prunes and confirms what is on screen. Returns the number of targets, which may be 0."""
        screen = self.screen()
        if screen == "nothing":
            return 0
        if screen == "editor":
            self._finish_in_editor(self.page.evaluate(_TARGET_IN_EDITOR))
            return 1
        for target in (tiles := self.tiles()):
            self._prune_tile(target)
        self._confirm()
        return len(tiles)

    def in_tile(self, target: Target, tip: int) -> tuple[float, float]:
        x, y = self.page.evaluate(_IN_TILE, [target["id"], target["tips"][tip]["point"]])
        return x, y

    def _prune_tile(self, target: Target) -> None:
        """A click that does not do what they meant is undone, and they open the editor."""
        wanted = self.answers[target["id"]] = self.taste(target)
        rung, kept = _best_level(target, wanted, removal_cost=1, levels=_LEVELS_IN_A_TILE)
        if rung is not None:
            tile = self.page.locator(f'.grid-tile[data-target="{target["id"]}"]')
            tile.hover()
            tile.locator(f'[data-rung="{rung}"]').click()
            kept = self._tips_in_tile(target)
        for tip in [*sorted(wanted - kept), *sorted(kept - wanted)]:
            self.page.mouse.click(*self.in_tile(target, tip))
            if (now := self._tips_in_tile(target)) == kept ^ {tip}:
                kept = now
                continue
            if now != kept:
                self.page.keyboard.press("z")
            self.page.keyboard.press("o")
            self.page.wait_for_selector(".canvas")
            self.screen()
            self._edit_branches(target, kept, wanted)
            self.page.wait_for_selector(".grid-tile")
            self.screen()
            return

    def _tips_in_tile(self, target: Target) -> set[int]:
        dots = self.page.locator(f'.grid-tile[data-target="{target["id"]}"] [data-kept=true]')
        return set(dots.evaluate_all("dots => dots.map(dot => +dot.dataset.tip)"))

    def _finish_in_editor(self, target: Target) -> None:
        wanted = self.answers[target["id"]] = self.taste(target)
        rung, kept = _best_level(target, wanted, removal_cost=2)
        if rung is not None:
            self._slide_to(len(target["axis"]["ladders"]["autoske"]["rungs"]) - 1 - rung)
        self._edit_branches(target, kept, wanted)

    def _slide_to(self, value: int) -> None:
        """One drag of the slider, which is taken to end exactly where they mean it to."""
        self.page.get_by_role("slider", name="Level of detail").fill(str(value))
        self.page.evaluate("window.inputs++, document.activeElement.blur()")

    def _edit_branches(self, target: Target, kept: set[int], wanted: set[int]) -> None:
        """In the editor a click adds a branch, and a click and a key remove one."""
        for tip in [*sorted(wanted - kept), *sorted(kept - wanted)]:
            self.page.mouse.click(*self.page.evaluate(ON_SCREEN, target["tips"][tip]["point"]))
            if tip in kept:
                self.page.keyboard.press("Delete")
        self._confirm()

    def _confirm(self) -> None:
        self.page.keyboard.press("Enter")
        self.screens += 1


def _best_level(
    target: Target, wanted: set[int], *, removal_cost: int, levels: int | None = None
) -> tuple[int | None, set[int]]:
    """The rung that saves the most input, if any does, and the tips that they then have.

    A suggestion that is no rung counts as the nearest one with edits, and those stay at any level.
    """
    ladder, start = target["axis"]["ladders"]["autoske"], set(target["suggested"])
    rungs = [set(ladder["pool"][first:stop]) for _, first, stop in ladder["rungs"]]
    nearest = min(rungs, key=lambda tips: abs(len(tips) - len(start)))
    moves = [(at, tips - (nearest - start) | (start - nearest)) for at, tips in enumerate(rungs)]
    # The page tops up a skeleton with too few tips, which a person could not foresee.
    moves = [move for move in moves[::-1][:levels] if len(move[1]) >= len(rungs[-1])]

    def cost(move: tuple[int | None, set[int]]) -> int:
        rung, kept = move
        return (rung is not None) + len(wanted - kept) + removal_cost * len(kept - wanted)

    return min([(None, start), *moves], key=cost)
