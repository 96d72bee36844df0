"""Turns detected skeletons into the items of a GT folder, and into predictions to score."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from midrib.choices import Split
from midrib.errors import InputError
from midrib.evaluation.detection.graphs import DetectedTarget, largest_pieces
from midrib.evaluation.detection.scoring import ScoringProtocol
from midrib.evaluation.kernels.thinning import thin
from midrib.evaluation.threads import in_threads
from midrib.formats.files.pictures import decode_mask
from midrib.formats.gt.folder import SKELETON, FolderItem
from midrib.formats.items.item_files import FinalTarget, ItemDetails, build_item
from midrib.formats.predictions.skeleton_maps import MapPair


def as_item(
    name: str, targets: Sequence[DetectedTarget], extent: Sequence[int], split: Split | None = None
) -> FolderItem:
    """`extent` starts with the picture's height and width."""
    details = ItemDetails(name, (extent[1], extent[0]), split)
    return build_item(details, [FinalTarget("", shape, skeleton) for shape, skeleton in targets])


def is_one_component(item: FolderItem) -> bool:
    return len(largest_pieces(decode_mask(item.files[SKELETON]))[1]) == 1


def as_graphs(
    pairs: Sequence[MapPair], protocol: ScoringProtocol, level: float, threads: int
) -> Iterator[tuple[MapPair, FolderItem | None]]:
    """Converts each prediction to graphs.

    An unreadable one is passed on, so that scoring reports it.
    """
    return in_threads(partial(_as_graph, protocol, level), pairs, threads)


def _as_graph(
    protocol: ScoringProtocol, level: float, pair: MapPair
) -> tuple[MapPair, FolderItem | None]:
    if pair.predictions:
        with suppress(InputError):
            extent = pair.read_truths([])[0].shape
            is_network = pair.item is not None and pair.item.structure != "shape"
            detection = pair.read_detection(extent, thin)
            targets = protocol.targets(detection, level, is_network=is_network)
            item = as_item(pair.name, targets, extent)
            return pair.with_prediction(item.files[SKELETON]), item
    return pair, None
