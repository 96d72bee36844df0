"""The last step for an item: `build_item` turns its targets into its files and rows.

It makes no difference here whether a method, people's votes, boxes or a detector chose a skeleton.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple, Self

from midrib.choices import Split, Structure
from midrib.formats.files.pictures import encode_union
from midrib.formats.gt.folder import GRAPH, SHAPE, SKELETON, FolderContents, FolderItem
from midrib.formats.gt.graph import TargetTruth, encode_graph
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.gt.parts.branches import branch_rows
from midrib.formats.gt.parts.ignore import write_any_ignore
from midrib.formats.gt.parts.interface import ItemWriter, PartInput
from midrib.formats.gt.scale import Scale
from midrib.formats.stored.extras import Extras
from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.drawn_widths import unmeasured_pixels
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.results import MeasuredNetwork
from midrib.skeleton.pruned_skeleton import Skeleton

_NO_PARTS = FolderContents()
_load_writer: Callable[[str], ItemWriter] = cache(resolve_name)


@dataclass(frozen=True)
class FinalTarget:
    """A target whose skeleton has been chosen."""

    label: str
    shape: Mask
    skeleton: Skeleton
    # What the skeleton was drawn from. A detector's skeleton comes without it.
    drawn_from: tuple[Axis, Choice] | None = None
    is_network: bool = False  # if so, its graph records the whole axis and the choice
    drawn: Mask | None = None  # the pixels whose width a person drew, or a detector made up

    @classmethod
    def of(
        cls,
        label: str,
        shape: Mask,
        axis: Axis,
        choice: Choice,
        *,
        is_network: bool,
        drawn: Mask | None = None,
    ) -> Self:
        skeleton = Skeleton.of(axis, choice)
        return cls(label, shape, skeleton, (axis, choice), is_network, drawn)


@dataclass(frozen=True)
class ItemDetails:
    """All that an item's files depend on, besides its targets."""

    name: str
    size: tuple[int, int]  # width and height
    split: Split | None = None
    scale: Scale | None = None
    structure: Structure = "shape"
    is_photograph: bool = False
    is_outlined_by_model: bool = False
    extras: Extras = field(default_factory=Extras)
    categories: bytes | None = None  # those of the COCO file that it came from, as they are stored
    # These are called only if a chosen part needs them. The picture is an upright PNG or JPEG.
    read_picture: Callable[[], bytes] | None = None
    read_history: Callable[[], bytes] | None = None


class BasicFiles(NamedTuple):
    """What every GT folder has for an item."""

    files: dict[str, bytes]  # its shape, skeleton and graph, by pattern
    measures: list[dict[str, Any]]  # a row of `measures.csv` for each target


def build_item(
    details: ItemDetails,
    targets: Sequence[FinalTarget],
    contents: FolderContents = _NO_PARTS,
    basic: BasicFiles | None = None,
) -> FolderItem:
    """Return the item with its basic files, and the files of all the chosen parts.

    A caller that has kept the result of `draw_basic_files` passes it as `basic`. The targets are
    then used only if a part needs networks.
    """
    basic = basic or draw_basic_files(targets, details.size)
    networks = (
        [_measure_network(target, details) for target in targets]
        if contents.needs("networks")
        else []
    )
    source = PartInput(
        basic_files=basic.files,
        size=details.size,
        scale=details.scale or Scale(),
        structure=details.structure,
        dilate=contents.dilate,
        is_photograph=details.is_photograph,
        target_labels=[measures["label"] for measures in basic.measures],
        networks=networks,
        extras=details.extras,
        read_picture=details.read_picture,
        read_history=details.read_history,
    )
    files = dict(basic.files)
    if "ignore" not in contents.parts:  # without its regions, the GT would mislead
        files |= write_any_ignore(source)
    for part in contents.chosen:
        if part.item_writer:
            files |= _load_writer(part.item_writer)(source)
    folder_needs = {need for part in contents.chosen if part.folder_writer for need in part.needs}
    return FolderItem(
        details.name,
        files,
        basic.measures,
        details.split,
        details.is_outlined_by_model,
        details.scale,
        picture=source.picture if "picture" in folder_needs else None,
        branches=_branches(source) if "networks" in folder_needs else (),
        size=details.size,
        extras=details.extras,
        categories=details.categories,
    )


def draw_basic_files(targets: Sequence[FinalTarget], size: tuple[int, int]) -> BasicFiles:
    truths = [_truth_of(target) for target in targets]
    files = {
        SHAPE: encode_union((truth.shape for truth in truths), size),
        SKELETON: encode_union((truth.skeleton for truth in truths), size),
        GRAPH: encode_graph(truths),
    }
    return BasicFiles(files, [_measures_of(target) for target in targets])


def _truth_of(target: FinalTarget) -> TargetTruth:
    if not (target.is_network and target.drawn_from):
        return TargetTruth.of(target.label, target.shape, target.skeleton, unmeasured=target.drawn)
    axis, choice = target.drawn_from
    network, unmeasured = NetworkRecord.of(axis, choice), unmeasured_pixels(axis, target.drawn)
    return TargetTruth.of(
        target.label, target.shape, target.skeleton, network, target.drawn, unmeasured
    )


def _measures_of(target: FinalTarget) -> dict[str, Any]:
    skeleton = target.skeleton
    return {
        "label": target.label,
        "endpoints": len(skeleton.endpoints),
        "junctions": len(skeleton.junctions),
        "reconstruction_error": round(skeleton.reconstruction_error, 6),
        "simplicity": round(skeleton.simplicity, 6),
    }


def _measure_network(target: FinalTarget, details: ItemDetails) -> MeasuredNetwork:
    assert target.drawn_from, "branches are measured on the axis"
    axis, choice = target.drawn_from
    aspect = (details.scale or Scale()).aspect
    return measure_network(axis, target.shape, choice, details.structure, aspect, target.drawn)


def _branches(item: PartInput) -> list[dict[str, Any]]:
    return [
        row
        for position, network in enumerate(item.networks)
        for row in branch_rows(position, network, item.scale, item.structure)
    ]
