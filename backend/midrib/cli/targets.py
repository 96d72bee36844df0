"""Works through the targets of a GT folder, on all cores."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from midrib.cli.console import cores, name_refusals, stop, tracked
from midrib.errors import InputError
from midrib.evaluation.threads import in_threads
from midrib.formats.graph import TargetTruth
from midrib.formats.gt_reading import GtItem, gt_items
from midrib.formats.sources import Listing, Refusal

_Result = TypeVar("_Result")


def for_each_target(
    folder: Path, work: Callable[[GtItem, TargetTruth], _Result], threads: int | None
) -> tuple[dict[str, _Result], int]:
    """The results by name, and the exit status. It names each item that it refuses."""

    def work_on(item: GtItem) -> dict[str, _Result]:
        try:
            return {name: work(item, target) for name, target in item.read_targets().items()}
        except InputError as error:
            listing.refusals.append(Refusal(item.graph.path, str(error)))
            return {}

    with Listing() as listing:
        try:
            items = gt_items(listing.add_path(folder).required())
            results = tracked(in_threads(work_on, items, threads or cores()), "Reading", len(items))
            found = {name: result for own in results for name, result in own.items()}
        except (InputError, OSError) as error:
            stop(f"{folder}: {error}")
    return found, name_refusals(listing.refusals)
