"""Opens a GT folder for a command, and works through its targets on all cores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from midrib.cli.console import console, core_count, print_refusals, stop, with_progress
from midrib.errors import InputError
from midrib.evaluation.threads import in_threads
from midrib.formats.files.file_listing import Refusal
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.reader import GtFolder, GtItem, open_gt

_Result = TypeVar("_Result")


@contextmanager
def open_gt_with_warnings(
    path: Path, leave_out: Path | None = None, *, by_split: bool = False
) -> Iterator[GtFolder]:
    """Open a GT folder, and print a warning for anything in it that is not used."""
    with open_gt(path, leave_out) as gt:
        print_warnings(gt, by_split=by_split)
        yield gt


def print_warnings(gt: GtFolder, *, by_split: bool) -> None:
    for warning in gt.split_warnings if by_split else gt.warnings:
        console.print(warning)


def for_each_target(
    folder: Path, work: Callable[[GtItem, TargetTruth], _Result], threads: int | None
) -> tuple[dict[str, _Result], int]:
    """Return the results by target name, and the exit status. Refused items are printed."""
    refusals = []

    def work_on(item: GtItem) -> dict[str, _Result]:
        try:
            return {name: work(item, target) for name, target in item.read_named_targets().items()}
        except InputError as error:
            refusals.append(Refusal(item.graph.path, str(error)))
            return {}

    try:
        with open_gt_with_warnings(folder) as gt:
            results = in_threads(work_on, gt.items, threads or core_count())
            all_results: dict[str, _Result] = {}
            for by_name in with_progress(results, "Reading", len(gt.items)):
                all_results |= by_name
    except (InputError, OSError) as error:
        stop(f"{folder}: {error}")
    return all_results, print_refusals(refusals)
