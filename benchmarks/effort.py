"""The clicks and keys that a dataset's GT takes, in the grid and in an earlier commit's editor."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer
from playwright.sync_api import Browser

from benchmarks.learning import THRESHOLDS
from benchmarks.support.annotators import Annotator, Taste, by_length
from benchmarks.support.checkouts import checked_out
from tests.support.browsing import chromium
from tests.support.servers import serving, wait_until

_VOTERS = 3


@dataclass(frozen=True)
class Campaign:
    inputs: int
    screens: int
    votes: int  # on single targets, with the attention checks
    moved: int  # the people who were moved to the editor
    endpoints: list[object]  # of each target's GT

    def __str__(self) -> str:
        each = [count / len(self.endpoints) for count in (self.inputs, self.screens, self.votes)]
        return "{:6.2f} {:7.2f} {:5.2f}".format(*each)


def run_campaign(
    browser: Browser, server: Any, files: dict[str, bytes], tastes: list[Taste], **settings: Any
) -> Campaign:
    """The annotators take turns, so that all get on at the same pace, until every item is final."""
    admin = server.admin()
    dataset = admin.ok("POST", "/datasets", {"name": "Effort", **settings})["id"]
    manager = replace(admin, dataset=dataset)
    manager.upload(files)
    names = [f"person{dataset}-{number}" for number in range(len(tastes))]
    annotators = []
    for name, taste in zip(names, tastes, strict=True):
        manager.invite(name)
        annotators.append(Annotator.at_work(browser, server.url, dataset, name, taste))
    votes = 0

    def is_finished() -> bool:
        nonlocal votes
        while done := sum(annotator.finish_screen() for annotator in annotators):
            votes += done
            # People are slow enough for the decisions, and so the learning, to keep up.
            if done > len(annotators):
                manager.progress()
        progress = manager.progress()
        return bool(progress["final"] == progress["items"])

    wait_until(is_finished, seconds=7200)
    export = manager.export()
    graphs = sorted(path for path in export.namelist() if path.startswith("graph/"))
    campaign = Campaign(
        inputs=sum(annotator.inputs for annotator in annotators),
        screens=sum(annotator.screens for annotator in annotators),
        votes=votes,
        moved=sum(bool(manager.member(name).get("moved_by")) for name in names),
        endpoints=[t["endpoints"] for path in graphs for t in export.json(path)["targets"]],
    )
    for annotator in annotators:
        annotator.page.context.close()
    return campaign


def public_datasets(
    data: Path, every: int
) -> Iterator[tuple[str, dict[str, bytes], dict[str, Any]]]:
    """Yields a name, files and settings. One MPEG-7 shape in `every` is taken."""
    shapes = sorted((data / "mpeg7").rglob("*.png"))[::every]
    yield "mpeg7", {path.name: path.read_bytes() for path in shapes}, {}
    coco = [*(data / "coco").rglob("*.jpg"), *(data / "coco").rglob("*.json")]
    yield "coco", {path.name: path.read_bytes() for path in coco}, {"source": "image_and_shape"}


def main(
    data: Annotated[Path, typer.Argument(help="A folder with `mpeg7` and `coco` in it.")],
    baseline: Annotated[str, typer.Option(help="A commit that has only the editor.")] = "b74a5a9",
    every: Annotated[int, typer.Option(min=1, help="Take one MPEG-7 shape in so many.")] = 1,
    only: Annotated[str, typer.Option(help="Run only the rows that contain this.")] = "",
) -> None:
    """Both sides have their defaults. The grid also has `stop_early`, as New dataset sets it."""
    print(f"{'For each object':38}{'In the editor':27}In the grid")
    print(f"{'':38}{'Inputs Screens Votes':27}Inputs Screens Votes  Ratio  Same GT  Moved")
    with (
        tempfile.TemporaryDirectory() as old_folder,
        tempfile.TemporaryDirectory() as new_folder,
        checked_out(baseline, with_pages=True) as source,
        serving(old_folder, source=source) as old,
        serving(new_folder) as new,
        chromium() as browser,
    ):
        for (name, files, settings), shortest_first, (taste, threshold) in product(
            public_datasets(data, every), (False, True), THRESHOLDS.items()
        ):
            row = f"{name}, {taste}, {'shortest first' if shortest_first else 'along the ladder'}"
            if only not in row:
                continue
            tastes = [
                by_length(threshold, str(voter), shortest_first=shortest_first)
                for voter in range(_VOTERS)
            ]
            before = run_campaign(browser, old, files, tastes, **settings)
            after = run_campaign(browser, new, files, tastes, stop_early=True, **settings)
            same = sum(a == b for a, b in zip(before.endpoints, after.endpoints, strict=True))
            outcome = f"{after.inputs / before.inputs:6.2f} {same:4}/{len(after.endpoints)}"
            print(f"{row:38}{before!s:27}{after} {outcome} {after.moved:5}", flush=True)


if __name__ == "__main__":
    typer.run(main)
