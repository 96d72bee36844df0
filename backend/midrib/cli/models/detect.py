"""`midrib detect`, which runs a trained detector on pictures."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from midrib.choices import ModelName, Split
from midrib.cli import import_options
from midrib.cli.console import console, exit_with_summary, with_progress
from midrib.cli.models import options
from midrib.errors import InputError

if TYPE_CHECKING:
    from midrib.formats.files.file_listing import FileEntry, FileListing
    from midrib.formats.gt.folder import FolderItem
    from midrib.formats.gt.older_folders import RecoveredScale
    from midrib.models.detectors.detector import Detector
    from midrib.skeleton.arrays import Bytes


class _Input(NamedTuple):
    path: str
    name: str
    split: Split | None  # as stated
    read: Callable[[], "Bytes"]
    read_scale: Callable[[], "RecoveredScale"]


def detect(
    model: Annotated[
        Path, typer.Argument(exists=True, help="A folder from `midrib train`, or its zip.")
    ],
    images: Annotated[
        Path, typer.Argument(exists=True, help="A picture, a folder, a zip or a GT folder.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write.")],
    graphs: Annotated[
        bool,
        typer.Option("--graphs", help="Write a GT folder of thin, connected skeletons instead."),
    ] = False,
    split: Annotated[
        Split | None, typer.Option(case_sensitive=False, help="Only the pictures of this split.")
    ] = None,
    zip_encoding: import_options.ZipEncodingOption = "utf-8",
) -> None:
    """Write a soft map of each picture's skeleton, as NAME.png."""
    with options.using_device() as device:
        from midrib.formats.files.file_listing import FileListing
        from midrib.formats.files.names import check_name_encoding
        from midrib.formats.gt.folder import FolderContents
        from midrib.formats.gt.output_folder import OutputFolder, check_folder_for_maps
        from midrib.models.detectors.detector import load_detector

        check_name_encoding(zip_encoding)
        destination = OutputFolder(out, images, "detected", FolderContents()) if graphs else None
        if not graphs:
            check_folder_for_maps(out, images)
        detector, card = load_detector(model, device)
        with FileListing(zip_encoding) as listing:
            listing.add_path(images, leave_out=out).require_entries()
            inputs = _of_split(list(_read_inputs(listing, card.settings.model)), split)
            if not (inputs or listing.refusals):
                raise InputError(
                    f"{images} holds no pictures{f' of the split {split}' if split else ''}."
                )
            written: list[str] = []
            items = _detect_items(
                detector, inputs, card.threshold if graphs else None, listing, written
            )
            if destination:
                settings = card.settings.model_dump() | {"threshold": round(card.threshold, 4)}
                for note in destination.write(items, settings):
                    console.print(note)
            else:
                for item in items:
                    (path := out / f"{item.name}.png").parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(item.files["{}.png"])
    exit_with_summary(len(written), "skeleton" if graphs else "map", listing.refusals, out)


def _of_split(inputs: list[_Input], split: Split | None) -> list[_Input]:
    from midrib.formats.gt.splits import default_split, left_out_note

    if split is None:
        return inputs
    default = default_split(picture.split for picture in inputs)
    if left_out := sum(not (picture.split or default) for picture in inputs):
        console.print(left_out_note(left_out))
    return [picture for picture in inputs if (picture.split or default) == split]


def _read_inputs(listing: "FileListing", model: ModelName) -> Iterator[_Input]:
    from midrib.cli.gt_targets import print_warnings
    from midrib.formats.files.file_listing import Refusal
    from midrib.formats.files.names import item_name, name_key
    from midrib.formats.gt.reader import manifest_in, read_gt
    from midrib.formats.importing.file_pool import is_picture_or_array
    from midrib.formats.importing.paths.path_words import SplitFolders
    from midrib.models.detectors.dataset import labelled_pictures
    from midrib.models.detectors.preprocessing import read_input

    if manifest := manifest_in(listing.entries):
        print_warnings(gt := read_gt(listing.entries, manifest), by_split=False)
        for sample in chain.from_iterable(labelled_pictures(gt, model).values()):
            item, read = sample.item, sample.read_picture
            yield _Input(sample.picture.path, item.name, item.given_split, read, item.read_scale)
        return
    split_folders, taken = SplitFolders(entry.path for entry in listing.entries), dict[str, str]()
    for entry in listing.entries:
        try:
            name = item_name(entry.path)
            if not is_picture_or_array(entry.path):
                raise InputError("It is not a picture.")
            if (first := taken.setdefault(name_key(name), entry.path)) != entry.path:
                raise InputError(f"{first} has the same name. Rename one of them.")
            split, read = split_folders.split(entry.path), partial(read_input, entry, model)
            yield _Input(entry.path, name, split, read, partial(_calibrated_scale, entry))
        except InputError as error:
            listing.refusals.append(Refusal(entry.path, str(error)))


def _calibrated_scale(picture: "FileEntry") -> "RecoveredScale":
    from midrib.formats.gt.older_folders import RecoveredScale
    from midrib.formats.importing.pixels.calibration import SampleCalibration

    files, notes = {"picture": picture.read()}, list[str]()
    stated = SampleCalibration(files, notes).stated(files, notes)
    return RecoveredScale(stated.scale if stated else None, tuple(notes))


def _detect_items(
    detector: "Detector",
    inputs: list[_Input],
    threshold: float | None,
    listing: "FileListing",
    written: list[str],
) -> Iterator["FolderItem"]:
    """Yields items with graphs if a threshold is given, and otherwise with a soft map."""
    from midrib.evaluation.detection.detected_items import as_item
    from midrib.formats.files.file_listing import Refusal
    from midrib.formats.files.names import item_name
    from midrib.formats.gt.folder import FolderItem

    for path, name, split, read, read_scale in with_progress(inputs, "Detecting", len(inputs)):
        try:
            item_name(f"{name}.png")  # A manifest can hold any text, so check the name.
            output = detector.detect(picture := read())
            if threshold is None:
                yield FolderItem(name, {"{}.png": output.png}, [])
            else:
                item = as_item(name, output.targets(threshold), picture.shape, split)
                scale, warnings, is_set = read_scale()
                import_options.print_notes((path, warning) for warning in warnings)
                yield replace(item, scale=scale, is_scale_set_for_item=is_set)
            written.append(name)
        except InputError as error:
            listing.refusals.append(Refusal(path, str(error)))
