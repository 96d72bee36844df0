"""Lists the pictures that `midrib detect` runs a model on."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from midrib.choices import ModelName, Split
from midrib.cli.console import console
from midrib.cli.gt_targets import print_warnings
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry, FileListing, Refusal
from midrib.formats.files.names import item_name, name_key
from midrib.formats.gt.reader import GtItem, manifest_in, read_gt
from midrib.formats.gt.scale import Scale
from midrib.formats.gt.splits import default_split, left_out_note
from midrib.formats.importing.file_pool import is_picture_or_array
from midrib.formats.importing.paths.path_words import SplitFolders
from midrib.formats.importing.pixels.calibration import SampleCalibration
from midrib.models.detectors.dataset import labelled_pictures
from midrib.models.detectors.preprocessing import InputPicture, read_input
from midrib.skeleton.arrays import Bytes


class ScalesOfPicture(NamedTuple):
    set_for_item: Scale | None
    stated: Scale | None
    by_dpi: Scale | None
    notes: list[str]


class ModelInput(NamedTuple):
    path: str
    name: str
    split: Split | None  # as stated
    read: Callable[[], InputPicture]
    read_scales: Callable[[], ScalesOfPicture]


def list_inputs(
    listing: FileListing, model: ModelName, split: Split | None, channel: int | None
) -> list[ModelInput]:
    """Files that cannot be used are added to the listing's refusals."""
    inputs = list(_all_inputs(listing, model, channel))
    if split is None:
        return inputs
    default = default_split(picture.split for picture in inputs)
    if left_out := sum(not (picture.split or default) for picture in inputs):
        console.print(left_out_note(left_out))
    return [picture for picture in inputs if (picture.split or default) == split]


def _all_inputs(
    listing: FileListing, model: ModelName, channel: int | None
) -> Iterator[ModelInput]:
    if manifest := manifest_in(listing.entries):
        if channel:
            raise InputError("A GT folder's pictures have no further channels. Drop --channel.")
        print_warnings(gt := read_gt(listing.entries, manifest), by_split=False)
        for sample in chain.from_iterable(labelled_pictures(gt, model).values()):
            item = sample.item
            yield ModelInput(
                sample.picture.path,
                item.name,
                item.given_split,
                partial(_from_gt, sample.read_picture, sample.picture),
                partial(_scales_in_gt, item),
            )
        return
    split_folders, taken = SplitFolders(entry.path for entry in listing.entries), dict[str, str]()
    for entry in listing.entries:
        try:
            name = item_name(entry.path)
            if not is_picture_or_array(entry.path):
                raise InputError("It is not a picture.")
            if (first := taken.setdefault(name_key(name), entry.path)) != entry.path:
                raise InputError(f"{first} has the same name. Rename one of them.")
            split = split_folders.split(entry.path)
            read = partial(read_input, entry, model, channel)
            yield ModelInput(entry.path, name, split, read, partial(_scales_in_file, entry))
        except InputError as error:
            listing.refusals.append(Refusal(entry.path, str(error)))


def _from_gt(read_pixels: Callable[[], Bytes], picture: FileEntry) -> InputPicture:
    return InputPicture(read_pixels(), picture.read(), [])


def _scales_in_gt(item: GtItem) -> ScalesOfPicture:
    scale, warnings, is_set = item.read_scale()
    return ScalesOfPicture(scale if is_set else None, scale, None, list(warnings))


def _scales_in_file(picture: FileEntry) -> ScalesOfPicture:
    files, notes = {"picture": picture.read()}, list[str]()
    tags = SampleCalibration(files, notes)
    stated, by_dpi = tags.stated(files, notes), tags.by_dpi()
    return ScalesOfPicture(
        None, stated.scale if stated else None, by_dpi.scale if by_dpi else None, notes
    )
