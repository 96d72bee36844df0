"""Gathers what an imported item's files say of its scale, and applies the rule to it."""

from typing import NamedTuple

from midrib.errors import InputError
from midrib.formats.gt.scale import ChosenScale, Scale, choose_scale, parse_scale
from midrib.formats.importing.pixels.calibration import SampleCalibration, calibration_in
from midrib.formats.importing.samples import Sample, SampleFiles
from midrib.formats.stored.calibration import CALIBRATION, Calibration


class ItemScale(NamedTuple):
    stated: Calibration | None
    chosen: ChosenScale
    notes: list[str]


def with_calibration(
    page: SampleFiles, sample: Sample, tags: SampleCalibration, use_dpi: bool, notes: list[str]
) -> tuple[SampleFiles, Scale | None]:
    """Return the page with its calibration, and any scale that its dpi offers in place of one."""
    if sample.is_from_gt_folder:
        flag = sample.is_scale_set_for_item
        found = sample.scale and Calibration.of(sample.scale, "gt_folder", set_for_item=flag)
    elif not (found := tags.stated(page, notes)) and (found := tags.by_dpi()) and not use_dpi:
        return page, found.scale
    return page | ({CALIBRATION: found.encode()} if found else {}), None


def item_scale(files: SampleFiles, traced: Scale | None, given: Scale | None) -> ItemScale:
    """`traced` is the scale that its tracing states, and `given` the dataset's or the command's."""
    notes: list[str] = []
    stated = with_tracing(calibration_in(files), traced, notes)
    scale = stated.scale if stated else None
    chosen = choose_scale(scale if stated and stated.set_for_item else None, given, scale)
    if chosen.source == "item" and given and not given.agrees_with(chosen.scale):
        notes.append(f"Its pixel size was set to {chosen.scale}, which is used, and not {given}.")
    return ItemScale(stated, chosen, notes + ([chosen.note] if chosen.note else []))


def with_tracing(
    pictured: Calibration | None, traced: Scale | None, notes: list[str]
) -> Calibration | None:
    """A tracing's scale comes before its picture's, because its points were placed by it."""
    if traced is None or traced.unit == "px" or (pictured and pictured.scale.agrees_with(traced)):
        return pictured
    try:
        parse_scale(traced.pixel_size, traced.unit, traced.pixel_height)
    except InputError as error:
        notes.append(f"Its tracing's scale is left out. {error}")
        return pictured
    if pictured:
        notes.append(
            f"Its tracing states a pixel size of {traced}, and its picture {pictured.scale}. "
            "The picture's is left out."
        )
    return Calibration.of(traced, "tracing")


def dpi_notes(offered: Scale | None, chosen: ChosenScale) -> list[str]:
    if not offered or chosen.source != "none":
        return []
    return [
        f"It is measured in pixels. By its dpi, a pixel is {offered}. "
        "If it is a scan, --use-dpi takes that size."
    ]
