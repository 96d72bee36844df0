"""From a sample's files to a GT folder's item, with a method or a standard choosing the skeletons.

A server takes the same steps, but stores each target after `TargetShape.prepare` and lets people
choose.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from midrib.choices import Holes, Method, Structure
from midrib.formats.files.pictures import for_browsers
from midrib.formats.gt.folder import FolderContents, FolderItem
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.gt_folders import import_notes
from midrib.formats.importing.item_scale import dpi_notes, item_scale
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.samples import SampleFiles
from midrib.formats.importing.targets import count_small_targets, read_targets
from midrib.formats.items.item_files import FinalTarget, ItemDetails, build_item
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis_conversion import profile_of
from midrib.formats.stored.extras import CATEGORIES
from midrib.formats.stored.standard import Standard
from midrib.skeleton.automatic import best_tips
from midrib.skeleton.network.suggestion import Suggestion, suggest
from midrib.skeleton.pruning.shape_analysis import analyse


@dataclass(frozen=True)
class SkeletonizeSettings:
    method: Method
    k: int | None
    holes: Holes | None  # None leaves it to each sample's kind of annotation
    options: ImportOptions
    contents: FolderContents
    standard: Standard | None = None
    structure: Structure = "shape"
    scale: Scale | None = None
    strands_cross: bool = True

    def for_manifest(self) -> dict[str, Any]:
        """Return the manifest's `settings`, which leave out the import options that are default."""
        defaults = asdict(ImportOptions(is_masks_implied=self.options.is_masks_implied))
        settings: dict[str, Any] = {"method": self.method, "k": self.k}
        settings |= {"holes": self.holes or "small", "foreground": self.options.foreground}
        options = asdict(replace(self.options, scale=None))
        settings |= {k: value for k, value in options.items() if value != defaults[k]}
        settings |= {} if self.structure == "shape" else {"structure": self.structure}
        settings |= self.scale.as_fields() if self.scale else {}
        settings["standard"] = self.standard and self.standard.model_dump()
        settings = {key: value for key, value in settings.items() if value}
        return settings if self.strands_cross else settings | {"strands_cross": False}


class SkeletonizedSample(NamedTuple):
    item: FolderItem  # the caller gives it its name and split
    notes: list[str]
    small_targets: int


def skeletonize_sample(
    files: SampleFiles,
    settings: SkeletonizeSettings,
    *,
    default_label: str = "",
    default_holes: Holes = "small",
    offered_scale: Scale | None = None,
) -> SkeletonizedSample:
    """`offered_scale` is the one that the picture's dpi would give."""
    source, structure = settings.options.source, settings.structure
    decoded = read_targets(files, source, MaskRules.of(settings.options))
    targets = []
    for raw in decoded.targets:
        holes = settings.holes or default_holes
        target = TargetShape.clean(raw, holes, structure, strands_cross=settings.strands_cross)
        if structure != "shape" and target.cleaned.specks_dropped:
            decoded.notes.append("Its specks are left out. --holes keep keeps them.")
        axis, choice, _ = _choose_skeleton(target, settings)
        label, shape = target.label or default_label, target.cleaned.shape
        is_network, drawn = structure != "shape", target.drawn_pixels
        targets.append(
            FinalTarget.of(label, shape, axis, choice, is_network=is_network, drawn=drawn)
        )
    _, chosen, scale_notes = item_scale(files, decoded.scale, settings.scale)
    if settings.contents.needs("networks"):  # no other part has a length
        scale_notes += dpi_notes(offered_scale, chosen)
    is_photograph = settings.options.has_photographs
    details = ItemDetails(
        name="",
        size=decoded.picture.size,
        scale=chosen.scale,
        structure=structure,
        is_photograph=is_photograph,
        extras=decoded.extras,
        categories=files.get(CATEGORIES),
        read_picture=lambda: for_browsers(files["picture"], is_mask=not is_photograph)[0],
    )
    notes = decoded.notes + scale_notes + import_notes(decoded.targets, structure)
    item = build_item(details, targets, settings.contents)
    item = replace(item, is_scale_set_for_item=chosen.source == "item")
    return SkeletonizedSample(item, notes, count_small_targets(decoded, settings.options))


def _choose_skeleton(target: TargetShape, settings: SkeletonizeSettings) -> Suggestion:
    if target.given_skeleton is not None:
        return target.prepare(settings.structure).suggestion
    # `prepare` would compute the ladder of every method for the editor, and only one is needed.
    shape = target.cleaned.shape
    analysis = analyse(shape, settings.structure)
    if settings.standard:
        tips = tuple(settings.standard.choose(profile_of(analysis.axis, analysis.autoske)))
    else:
        tips = best_tips(analysis, settings.method, settings.k)
    return suggest(
        analysis.axis, shape, tips, settings.structure, strands_cross=target.strands_cross
    )
