"""Skeletonizes many shapes on all cores, holding only a few in memory."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cv2

from midrib.choices import Holes, Method, Structure
from midrib.cli.console import console, with_progress
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.names import check_name_encoding
from midrib.formats.files.pictures import for_browsers
from midrib.formats.gt.folder import FolderContents, FolderItem, measure
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.gt.networks.parts import network_parts
from midrib.formats.gt.output_folder import OutputFolder
from midrib.formats.gt.parts import basic_files, further_files
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.gt_folders import import_notes
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline, LoadedItem
from midrib.formats.importing.pixels.masks import MaskRules
from midrib.formats.importing.samples import ImportReport, RawTarget, SampleFiles
from midrib.formats.importing.targets import read_targets
from midrib.formats.stored.axis_conversion import profile_of
from midrib.formats.stored.standard import Standard
from midrib.processes import SPAWN, follow_parent
from midrib.skeleton.arrays import Mask
from midrib.skeleton.automatic import best_tips
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.suggestion import suggest
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.shapes.cleaning import clean_shape
from midrib.skeleton.target_axis import prepare_decided_target, prepare_target
from midrib.skeleton.warmup import compile_kernels

_SHAPES_A_PROCESS = 8  # fewer do not repay the second that a process takes to start

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Recipe:
    method: Method
    k: int | None
    holes: Holes | None
    options: ImportOptions
    contents: FolderContents
    standard: Standard | None = None
    structure: Structure = "shape"
    scale: Scale | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """For the manifest."""
        usual = asdict(ImportOptions(is_masks_implied=self.options.is_masks_implied))
        settings: dict[str, Any] = {"method": self.method, "k": self.k}
        settings |= {"holes": self.holes or "small", "foreground": self.options.foreground}
        settings |= {key: own for key, own in asdict(self.options).items() if own != usual[key]}
        settings |= {} if self.structure == "shape" else {"structure": self.structure}
        settings |= self.scale._asdict() if self.scale else {}
        standard = self.standard and self.standard.model_dump()
        return {key: own for key, own in {**settings, "standard": standard}.items() if own}


class _Made(NamedTuple):
    files: dict[str, bytes]
    measures: list[dict[str, Any]]
    branches: list[dict[str, Any]]
    notes: list[str]
    scale: Scale


def skeletonize_all(
    source: Path, out: Path, recipe: Recipe, jobs: int, zip_encoding: str
) -> tuple[int, ImportReport]:
    """Returns the number of skeletons written, and what was refused or noted."""
    check_name_encoding(zip_encoding)
    destination = OutputFolder(out, source, "automatic", recipe.contents)
    counts: list[int] = []
    with FileListing(zip_encoding) as listing:
        listing.add_path(source, leave_out=out)
        if not (listing.entries or listing.refusals):
            raise InputError(f"{source} holds no files.")
        intake = ImportPipeline(listing, recipe.options)
        items = _items(intake, recipe, jobs, counts)
        if first := next(items, None):
            for note in destination.write(chain([first], items), recipe.settings):
                console.print(note)
    return sum(counts), intake.report


def _items(
    intake: ImportPipeline, recipe: Recipe, jobs: int, counts: list[int]
) -> Iterator[FolderItem]:
    with _pool(min(jobs, intake.total // _SHAPES_A_PROCESS)) as pool:

        def start(draft: LoadedItem) -> tuple[LoadedItem, Future[_Made]]:
            label = intake.placer.label_of(draft.sample)
            holes = recipe.holes or draft.default_holes
            scale = draft.sample.scale
            return draft, pool.submit(_skeletonize, draft.files, label, holes, scale, recipe)

        results = _kept_ahead(map(start, intake.load_items()), 4 * jobs)
        for draft, result in with_progress(results, "Skeletonizing", intake.total):
            place = None
            with intake.report.refuse_on_error(draft.path):
                made = result.result()
                place = intake.place(draft, made.notes)
            if place:
                counts.append(len(made.measures))
                yield FolderItem(
                    place.name,
                    made.files,
                    made.measures,
                    place.split,
                    branches=made.branches,
                    scale=made.scale,
                )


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


def _skeletonize(
    given: SampleFiles, label: str, holes: Holes, stated: Scale | None, recipe: Recipe
) -> _Made:
    """`stated` is the scale that its GT folder gives it."""
    source = recipe.options.source
    reading = read_targets(given, source, MaskRules.of(recipe.options))
    truths, measures, networks = [], [], []
    for target in reading.targets:
        shape = clean_shape(target.shape, holes).shape
        axis, choice = _choice_for(target, shape, recipe)
        skeleton = Skeleton(axis, choice.tips, choice.cuts)
        network = None if recipe.structure == "shape" else NetworkRecord.of(axis, choice)
        truths.append(TargetTruth.of(target.label or label, shape, skeleton, network))
        measures.append(measure(target.label or label, skeleton))
        if recipe.contents.has_networks:
            networks.append(measure_network(axis, shape, choice, recipe.structure))
    size, scale = reading.picture.size, recipe.scale or stated or reading.scale or Scale()
    files, branches = network_parts(networks, scale, size, recipe.contents)
    files = basic_files(truths, size) | files
    if recipe.contents != FolderContents():
        picture = for_browsers(given["picture"])[0]
        files |= further_files(
            files, picture, recipe.contents, is_photograph=source not in ("shape", "skeleton")
        )
    notes = import_notes(reading.targets, recipe.structure, scale, stated)
    return _Made(files, measures, branches, reading.notes + notes, scale)


def _choice_for(target: RawTarget, shape: Mask, recipe: Recipe) -> tuple[Axis, Choice]:
    if (network := target.network) and recipe.structure != "shape":
        axis = network.axis(depths_in(shape))
        return prepare_decided_target(shape, recipe.structure, axis, network.choice).suggestion[:2]
    if target.skeleton is not None:
        return prepare_target(shape, recipe.structure, target.skeleton, target.tracing).suggestion[
            :2
        ]
    analysis = analyse(shape, recipe.structure)
    if recipe.standard:
        tips = tuple(recipe.standard.choose(profile_of(analysis.axis, analysis.autoske)))
    else:
        tips = best_tips(analysis, recipe.method, recipe.k)
    return suggest(analysis.axis, shape, tips, recipe.structure)[:2]
