"""Skeletonizes many shapes on all cores, holding only a few in memory."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import cv2

from midrib.choices import Foreground, Holes, Method
from midrib.cli.console import console, tracked
from midrib.errors import InputError
from midrib.formats.axis_conversion import profile_of
from midrib.formats.destination import Destination
from midrib.formats.folder import Contents, FolderItem, folder_files, measure
from midrib.formats.graph import TargetTruth
from midrib.formats.names import check_name_encoding
from midrib.formats.parts import basic_files, further_files
from midrib.formats.path_hints import PathHints
from midrib.formats.pictures import for_browsers, read_shape
from midrib.formats.sources import Entry, Listing, Names, Refusal
from midrib.formats.standard import Standard
from midrib.skeleton.analysis import analyse
from midrib.skeleton.automatic import best_skeleton
from midrib.skeleton.cleaning import clean_shape
from midrib.skeleton.pixels import Skeleton
from midrib.skeleton.warmup import compile_kernels
from midrib_workers.processes import SPAWN, follow_parent

_SHAPES_A_PROCESS = 8  # fewer do not repay the second that a process takes to start

_Made = tuple[dict[str, bytes], dict[str, Any]]  # an item's files and measures
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Recipe:
    method: Method
    k: int | None
    holes: Holes
    foreground: Foreground
    contents: Contents
    standard: Standard | None = None


def skeletonize_all(
    source: Path, out: Path, recipe: Recipe, jobs: int, zip_encoding: str
) -> tuple[int, list[Refusal]]:
    """Returns the number of skeletons written, and the files that were refused."""
    check_name_encoding(zip_encoding)
    destination = Destination(out, source, "automatic", recipe.contents)
    settings = {key: value for key, value in asdict(recipe).items() if value and key != "contents"}
    if recipe.standard:
        settings["standard"] = recipe.standard.model_dump()
    with Listing(zip_encoding) as listing:
        listing.add_path(source, leave_out=out)
        if not (found := len(listing.entries) + len(listing.refusals)):
            raise InputError(f"{source} holds no files.")
        items = _items(listing, recipe, jobs)
        if first := next(items, None):
            files = folder_files(chain([first], items), "automatic", settings, recipe.contents)
            if removed := destination.write(files):
                console.print(f"Removed {removed} files that an earlier run had written there.")
    return found - len(listing.refusals), listing.refusals


def _items(listing: Listing, recipe: Recipe, jobs: int) -> Iterator[FolderItem]:
    names, total = Names(), len(listing.entries)
    hints = PathHints(entry.path for entry in listing.entries)
    with _pool(min(jobs, total // _SHAPES_A_PROCESS)) as pool:
        started = (
            (entry, _start(pool, entry, hints.label(entry.path), recipe))
            for entry in listing.entries
        )
        results = _kept_ahead(started, 4 * jobs)
        for entry, result in tracked(results, "Skeletonizing", total):
            try:
                files, measures = result.result()
                yield FolderItem(
                    names.claim(entry.path), files, [measures], hints.split(entry.path)
                )
            except InputError as error:
                listing.refusals.append(Refusal(entry.path, str(error)))


def _pool(processes: int) -> Executor:
    compile_kernels()  # once here, and not in every process
    if processes <= 1:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(processes, SPAWN, initializer=_prepare_process)


def _prepare_process() -> None:
    follow_parent()
    cv2.setNumThreads(0)  # the other cores are busy with other shapes


def _start(pool: Executor, entry: Entry, label: str, recipe: Recipe) -> Future[_Made]:
    try:
        return pool.submit(_skeletonize, entry.read(), label, recipe)
    except InputError as error:
        refused: Future[_Made] = Future()
        refused.set_exception(error)
        return refused


def _kept_ahead(values: Iterator[_Value], count: int) -> Iterator[_Value]:
    waiting = deque(islice(values, count))
    while waiting:
        waiting.extend(islice(values, 1))
        yield waiting.popleft()


def _skeletonize(picture: bytes, label: str, recipe: Recipe) -> _Made:
    shape = clean_shape(read_shape(picture, recipe.foreground), recipe.holes).shape
    if recipe.standard:
        analysis = analyse(shape)
        tips = recipe.standard.choose(profile_of(analysis.axis, analysis.autoske))
        skeleton = Skeleton(analysis.axis, tips)
    else:
        skeleton = best_skeleton(shape, recipe.method, recipe.k)
    files = basic_files([TargetTruth.of(label, shape, skeleton)], (shape.shape[1], len(shape)))
    if recipe.contents != Contents():
        files |= further_files(
            files, for_browsers(picture)[0], recipe.contents, is_photograph=False
        )
    return files, measure(label, skeleton)
