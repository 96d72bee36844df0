"""Applies rectangles that people drew in LabelMe to a GT folder's skeletons."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from rich.progress import track

from midrib.choices import Structure
from midrib.cli.console import console
from midrib.cli.gt_targets import open_gt_with_warnings
from midrib.errors import InputError
from midrib.formats.files.documents import parse_json
from midrib.formats.files.file_listing import FileEntry, FileListing, Refusal
from midrib.formats.files.names import item_name, name_key
from midrib.formats.gt.folder import COCO_JSON, FolderContents, FolderItem
from midrib.formats.gt.folder_extras import FolderExtras
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.output_folder import OutputFolder
from midrib.formats.gt.reader import GtFolder, GtItem
from midrib.formats.importing.annotations.labelme import LabelMe, is_labelme, read_labelme
from midrib.formats.importing.samples import ImportReport
from midrib.formats.items.item_files import FinalTarget, ItemDetails, build_item
from midrib.skeleton.axis.from_skeleton import axis_of_skeleton, depths_in
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruning.autoske import autoske_ladder


def prune_all(
    rich: Path, boxes: Path, out: Path, contents: FolderContents
) -> tuple[int, list[Refusal]]:
    """Return the number of items written, and the files that were refused."""
    output = OutputFolder(out, rich, "boxed", contents)
    with open_gt_with_warnings(rich, out) as gt, FileListing() as listing:
        contents.check_for(gt.manifest.structure)
        listing.add_path(boxes, leave_out=out)
        report, done = ImportReport(listing.refusals), set[str]()
        files = [entry for entry in listing.entries if entry.path.casefold().endswith(".json")]
        items = _prune_items(rich, gt, files, contents, report, done)
        if first := next(items, None):
            for note in output.write(chain([first], items), gt.manifest.settings):
                console.print(note)
        elif not report.refusals:
            raise InputError(f"{boxes} holds no LabelMe file.")
    if left_out := len(gt.items) - len(done):
        console.print(f"Items that have no boxes, and are left out: {left_out}")
    return len(done), report.refusals


def _prune_items(
    rich: Path,
    gt: GtFolder,
    files: list[FileEntry],
    contents: FolderContents,
    report: ImportReport,
    done: set[str],
) -> Iterator[FolderItem]:
    by_stem = {name_key(item.stem): item for item in gt.items}
    extras = FolderExtras(gt)
    for note in extras.notes:
        console.print(f"{COCO_JSON}: {note}")
    for file in track(files, "Pruning", console=console, disable=not console.is_terminal):
        with report.refuse_on_error(file.path):
            document = parse_json(file.read())
            if not isinstance(document, dict) or not is_labelme(document):
                continue  # LabelMe saves beside the pictures, among a GT folder's own files
            # The file may be inside other folders, such as that of the part that it was drawn on.
            parts = name_key(item_name(file.path)).split("/")
            keys = ("/".join(parts[start:]) for start in range(len(parts)))
            if (item := next((by_stem[key] for key in keys if key in by_stem), None)) is None:
                raise InputError(f"{rich} has no item of its name.")
            if item.name in done:
                raise InputError(f"Another file has the boxes for {item.name}.")
            pruned = _prune_item(
                item, extras, read_labelme(document), gt.manifest.structure, contents
            )
            done.add(item.name)
            yield pruned


def _prune_item(
    item: GtItem,
    extras: FolderExtras,
    labelme: LabelMe,
    structure: Structure,
    contents: FolderContents,
) -> FolderItem:
    targets = item.read_targets()
    if not targets:
        raise InputError("Its item has no target.")
    height, width = targets[0].shape.shape
    stretch = [width / (labelme.width or width), height / (labelme.height or height)] * 2
    boxes = [shape.box for shape in labelme.shapes if shape.kind == "rectangle" and shape.points]
    pruned = []
    for target in targets:
        axis, choice = _choose_boxed_tips(target, np.reshape(boxes, (-1, 4)) * stretch)
        is_network = target.network is not None
        pruned.append(
            FinalTarget.of(
                target.label, target.shape, axis, choice, is_network=is_network, drawn=target.drawn
            )
        )
    details = ItemDetails(
        name=item.name,
        size=(width, height),
        split=item.given_split,
        scale=item.scale,
        structure=structure,
        is_photograph=item.image is not None,
        extras=extras.of(item, targets),
        categories=extras.categories,
        read_picture=item.image.read if item.image else None,
    )
    is_set = item.read_scale().is_set_for_item
    return replace(build_item(details, pruned, contents), is_scale_set_for_item=is_set)


def _choose_boxed_tips(target: TargetTruth, boxes: np.ndarray) -> tuple[Axis, Choice]:
    """Keep the tips that lie in a box. A network also keeps its markup."""
    if target.network:
        target.network.check(*target.shape.shape[::-1])
        axis, rich = target.network.axis(depths_in(target.shape)), target.network.choice
    else:
        axis = axis_of_skeleton(target.shape, target.skeleton)
        rich = Choice(tuple(range(axis.tip_count)))
    # LabelMe measures from a pixel's corner, so the pixel's centre is 0.5 further on.
    centres = axis.nodes[: axis.tip_count, None, :2] + 0.5
    inside = (centres >= boxes[:, :2] - 0.5) & (centres <= boxes[:, 2:] + 0.5)
    is_boxed, tree = inside.all(axis=2).any(axis=1), AxisTree(axis)
    wanted = [tip for tip in rich.tips if is_boxed[tip]]
    if all(len(set(wanted) & set(part.tips)) < part.min_tips for part in tree.components):
        raise InputError(
            f"Its rectangles hold {len(wanted)} of a target's endpoints. Box at least two."
        )
    offered = set(rich.tips)
    tips = tree.top_up(wanted, filter(offered.__contains__, autoske_ladder(axis).pool))
    roots = tuple(root for root in rich.roots if root in tips or root >= axis.tip_count)
    return axis, rich._replace(tips=tips, roots=roots)
