"""Skeletonizes many shapes on all cores, holding only a few in memory."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import cv2

from midrib.cli.console import console, with_progress
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.names import check_name_encoding
from midrib.formats.gt.folder import FolderItem
from midrib.formats.gt.output_folder import OutputFolder
from midrib.formats.importing.pipeline import ImportPipeline, LoadedItem
from midrib.formats.importing.samples import ImportReport
from midrib.formats.items.automatic import (
    SkeletonizedSample,
    SkeletonizeSettings,
    skeletonize_sample,
)
from midrib.processes import SPAWN, follow_parent
from midrib.skeleton.warmup import compile_kernels

_SHAPES_A_PROCESS = 8  # fewer do not repay the second that a process takes to start

_Value = TypeVar("_Value")


def skeletonize_all(
    source: Path, out: Path, settings: SkeletonizeSettings, jobs: int, zip_encoding: str
) -> tuple[int, ImportReport]:
    """Returns the number of skeletons written, and what was refused or noted."""
    check_name_encoding(zip_encoding)
    destination = OutputFolder(out, source, "automatic", settings.contents)
    counts: list[int] = []
    with FileListing(zip_encoding) as listing:
        listing.add_path(source, leave_out=out)
        if not (listing.entries or listing.refusals):
            raise InputError(f"{source} holds no files.")
        intake = ImportPipeline(listing, settings.options)
        items = _items(intake, settings, jobs, counts)
        if first := next(items, None):
            for note in destination.write(chain([first], items), settings.for_manifest()):
                console.print(note)
    return sum(counts), intake.report


def _items(
    intake: ImportPipeline, settings: SkeletonizeSettings, jobs: int, counts: list[int]
) -> Iterator[FolderItem]:
    with _pool(min(jobs, intake.total // _SHAPES_A_PROCESS)) as pool:

        def start(draft: LoadedItem) -> tuple[LoadedItem, Future[SkeletonizedSample]]:
            return draft, pool.submit(
                skeletonize_sample,
                draft.files,
                settings,
                default_label=intake.namer.label_of(draft.sample),
                default_holes=draft.default_holes,
                stated_scale=draft.sample.scale,
            )

        results = _kept_ahead(map(start, intake.load_items()), 4 * jobs)
        for draft, result in with_progress(results, "Skeletonizing", intake.total):
            place = None
            with intake.report.refuse_on_error(draft.path):
                item, notes = result.result()
                place = intake.named(draft, notes)
            if place:
                counts.append(len(item.measures))
                yield replace(item, name=place.name, split=place.split)


def _pool(processes: int) -> Executor:
    compile_kernels()  # once here, and not in every process
    if processes <= 1:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(processes, SPAWN, initializer=_prepare_process)


def _prepare_process() -> None:
    follow_parent()
    cv2.setNumThreads(0)  # the other cores are busy with other shapes


def _kept_ahead(values: Iterator[_Value], count: int) -> Iterator[_Value]:
    waiting = deque(islice(values, count))
    while waiting:
        waiting.extend(islice(values, 1))
        yield waiting.popleft()
