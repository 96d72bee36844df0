"""Skeletonizes many shapes on all cores, holding only a few in memory."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path

import cv2

from midrib.cli.console import console, with_progress
from midrib.cli.import_options import small_targets_note
from midrib.errors import InputError
from midrib.evaluation.threads import prefetch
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
from midrib.processes import SPAWN, exit_with_parent
from midrib.skeleton.warmup import compile_kernels

_MIN_SHAPES_PER_PROCESS = 8  # fewer are not worth the second that a process takes to start


def skeletonize_all(
    source: Path, out: Path, settings: SkeletonizeSettings, jobs: int, zip_encoding: str
) -> tuple[int, ImportReport]:
    """Return the number of skeletons written, and the report of refusals and notes."""
    check_name_encoding(zip_encoding)
    output = OutputFolder(out, source, "automatic", settings.contents)
    counts = Counter[str]()
    with FileListing(zip_encoding) as listing:
        listing.add_path(source, leave_out=out)
        if not (listing.entries or listing.refusals):
            raise InputError(f"{source} holds no files.")
        pipeline = ImportPipeline(listing, settings.options)
        items = _skeletonize_items(pipeline, settings, jobs, counts)
        if first := next(items, None):
            for note in output.write(chain([first], items), settings.for_manifest()):
                console.print(note)
    if counts["small"]:
        console.print(small_targets_note(counts["small"]))
    return counts["targets"], pipeline.report


def _skeletonize_items(
    pipeline: ImportPipeline, settings: SkeletonizeSettings, jobs: int, counts: Counter[str]
) -> Iterator[FolderItem]:
    with _executor(min(jobs, pipeline.total // _MIN_SHAPES_PER_PROCESS)) as pool:

        def start(loaded: LoadedItem) -> tuple[LoadedItem, Future[SkeletonizedSample]]:
            return loaded, pool.submit(
                skeletonize_sample,
                loaded.files,
                settings,
                default_label=pipeline.namer.label_of(loaded.sample),
                default_holes=loaded.default_holes,
                offered_scale=loaded.offered_scale,
            )

        results = prefetch(map(start, pipeline.load_items()), 4 * jobs)
        for loaded, result in with_progress(results, "Skeletonizing", pipeline.total):
            named = None
            with pipeline.report.refuse_on_error(loaded.path):
                item, notes, small = result.result()
                named = pipeline.name_item(loaded, notes)
            if named:
                counts.update(targets=len(item.measures), small=small)
                by_model = loaded.sample.is_outlined_by_model
                yield replace(
                    item, name=named.name, split=named.split, is_outlined_by_model=by_model
                )


def _executor(processes: int) -> Executor:
    compile_kernels()  # once here, and not in every process
    if processes <= 1:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(processes, SPAWN, initializer=_prepare_process)


def _prepare_process() -> None:
    exit_with_parent()
    cv2.setNumThreads(0)  # the other cores are busy with other shapes
