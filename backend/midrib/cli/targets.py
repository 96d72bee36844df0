"""Works through the targets of a GT folder, on all cores."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from midrib.cli.console import cores, tracked
from midrib.errors import InputError
from midrib.evaluation.threads import in_threads
from midrib.formats.graph import TargetTruth
from midrib.formats.gt_reading import GtItem
from midrib.formats.sources import Refusal

_Result = TypeVar("_Result")


def for_each_target(
    items: Sequence[GtItem],
    work: Callable[[GtItem, TargetTruth], _Result],
    refusals: list[Refusal],
    threads: int | None,
) -> dict[str, _Result]:
    def work_on(item: GtItem) -> dict[str, _Result]:
        try:
            return {name: work(item, target) for name, target in item.read_targets().items()}
        except InputError as error:
            refusals.append(Refusal(item.graph.path, str(error)))
            return {}

    results = tracked(in_threads(work_on, items, threads or cores()), "Reading", len(items))
    return {name: result for own in results for name, result in own.items()}
