"""Decides whether a tracing is in pixels or in a unit of length, and brings it to pixels."""

from dataclasses import replace

import numpy as np

from midrib.choices import TracingUnit
from midrib.errors import AmbiguityError, InputError
from midrib.formats.gt.length_units import micrometres_per
from midrib.formats.gt.scale import Scale, StatedScale
from midrib.formats.importing.annotations.orientation import (
    ORIENTATION,
    annotated_size,
    upright_size,
)
from midrib.formats.importing.pixels.calibration import calibration_in
from midrib.formats.importing.samples import SampleFiles, tracing_roles
from midrib.formats.importing.tracings.rsml import points_with_scale
from midrib.formats.importing.tracings.swc import SwcFile, read_swc
from midrib.formats.stored.placement import PLACEMENT, Placement
from midrib.skeleton.arrays import Floats, Size
from midrib.skeleton.traced.drawing import is_inside
from midrib.skeleton.traced.traced_graph import TracedGraph

_FITS = 0.9  # the share of its points that a plausible reading has on the picture
_CORNER = 0.1  # a reading that stays within this share of the picture's sides is not plausible


def swc_roles(files: SampleFiles) -> list[str]:
    return [role for role in tracing_roles(files) if role.startswith("swc")]


def with_placement(
    files: SampleFiles, unit: TracingUnit, given: Scale | None, notes: list[str]
) -> SampleFiles:
    """Adds the pixel size that places each tracing which is not in pixels and states none.

    A tracing program takes that size from the picture's calibration, so it comes before the size
    that a person has `given`.
    """
    files, sizes = {role: data for role, data in files.items() if role != PLACEMENT}, {}
    for role in tracing_roles(files) if unit != "px" else ():
        calibration = calibration_in(files)
        known, scale = calibration.scale if calibration else given, None
        if role.startswith("swc"):
            scale = _swc_pixel_size(read_swc(files[role], []), files, unit, known, notes)
        elif role.startswith("rsml") and (found := points_with_scale(files[role])):
            scale = _rsml_pixel_size(*found, files, known, notes)
        if scale:
            sizes[role] = StatedScale(**scale.as_fields())
    placement = Placement(pixel_sizes=sizes).model_dump_json().encode()
    return files | {PLACEMENT: placement} if sizes else files


def _swc_pixel_size(
    swc: SwcFile, files: SampleFiles, unit: TracingUnit, known: Scale | None, notes: list[str]
) -> Scale | None:
    header = swc.header
    if header.unit == "px" or not swc.lines:
        return None
    stated_unit = header.unit or "um"
    if header.is_scale_a_default:
        prefers_known = calibration_in(files) is not None
        points = swc.points[:, :2]
        return _in_place_of_one(
            points, stated_unit, files, known, notes, prefers_known=prefers_known
        )
    if header.scale:
        return None
    scale = _in_unit(known, stated_unit, files) if known else None
    is_stated = header.unit or unit == "um"
    if scale:
        return scale if is_stated or _is_in_micrometres(swc, scale, files, notes) else None
    if is_stated:
        raise AmbiguityError(
            f"It is in {stated_unit}, and the size of a pixel is not known. "
            "Set the pixel size, or add a first line such as: # pixel_size 0.5 um",
            {"tracing_unit": "px"},
        )
    notes.append(
        "Its tracing states no unit, and is read in pixels. If it is in micrometres, set the "
        "pixel size and give --tracing-unit um."
    )
    return None


def _rsml_pixel_size(
    points: Floats, stated: Scale, files: SampleFiles, known: Scale | None, notes: list[str]
) -> Scale | None:
    """RSML's points are pixels, but some programs write them in the unit of the resolution."""
    if stated.pixel_size == 1:
        return _in_place_of_one(points, stated.unit, files, known, notes)
    size = _traced_size(files)
    if stated.pixel_size > _CORNER or _plausibility(points, size) == 2:
        return None
    if _plausibility(points / stated.pixel_size, size) < 2:
        return None
    notes.append(
        f"Its tracing fits the picture in {stated.unit} and not in pixels, and is read so. "
        "--tracing-unit px reads it in pixels."
    )
    return stated


def _in_place_of_one(
    points: Floats,
    unit: str,
    files: SampleFiles,
    known: Scale | None,
    notes: list[str],
    *,
    prefers_known: bool = False,
) -> Scale | None:
    """Some programs state a pixel size of 1 only to name the unit of their points."""
    size, stated = _traced_size(files), f"Its tracing states a pixel size of 1 {unit}"
    fits_as_stated = _plausibility(points, size) == 2
    scale = _in_unit(known, unit, files) if known else None
    if not scale and not fits_as_stated:
        notes.append(f"{stated}, but does not fill its picture so. Set the true pixel size.")
    if not scale or scale.agrees_with(Scale(1, unit)) or (fits_as_stated and not prefers_known):
        return None
    if _plausibility(points / _sides(scale)[:2], size) < 2:
        return None
    notes.append(
        f"{stated}. Its points are read in {unit}, and placed at {known} a pixel. "
        "--tracing-unit px reads them as pixels."
    )
    return scale


def swc_in_pixels(
    graph: TracedGraph, swc: SwcFile, placed: Scale | None, files: SampleFiles, notes: list[str]
) -> TracedGraph:
    header = swc.header
    if scale := placed or (None if header.unit == "px" else header.scale):
        points, radii = graph.points / _sides(scale), graph.radii / scale.pixel_size
        return replace(graph, points=points, radii=radii)
    depth = 1 if header.is_midribs else header.slice_distance
    depth = depth or noted_slice_distance(graph.points[:, 2], files, notes)
    return replace(graph, points=graph.points * (1, 1, depth))


def noted_slice_distance(depths: Floats, files: SampleFiles, notes: list[str]) -> float:
    """Slices mostly lie farther apart than pixels, so lengths come out short if no file says so."""
    calibration = calibration_in(files)
    if (depths != depths[:1]).any() and not (calibration and calibration.z_spacing):
        notes.append(
            "Its tracing has z, but no file states the distance between slices, so it is taken to "
            "be a pixel's width. If it is not, calibrate the stack, or use projected_length."
        )
    return slice_distance(files)


def slice_distance(files: SampleFiles) -> float:
    """Where x and y count pixels, z counts slices. Returns their distance in pixel widths."""
    calibration = calibration_in(files)
    if calibration and calibration.z_spacing:
        return calibration.z_spacing / calibration.pixel_size
    return 1


def _traced_size(files: SampleFiles) -> Size:
    return annotated_size(files, upright_size(files["picture"]))


def _sides(scale: Scale) -> tuple[float, float, float]:
    return scale.pixel_size, scale.pixel_size * scale.aspect, scale.pixel_size


def _in_unit(scale: Scale, unit: str, files: SampleFiles) -> Scale | None:
    """Returns the upright picture's pixel size in this unit, and as the tracer saw the picture."""
    factor, wanted = micrometres_per(scale.unit), micrometres_per(unit)
    if not (factor and wanted):
        return None
    width, aspect = scale.pixel_size * factor / wanted, scale.aspect
    if int(files.get(ORIENTATION, 1)) >= 5:
        width, aspect = width * aspect, 1 / aspect
    if not 1e-9 <= min(width, width * aspect) <= max(width, width * aspect) <= 1e9:
        raise InputError(f"A pixel size of {scale} cannot place a tracing in {unit}.")
    return Scale(width, unit, aspect)


def _is_in_micrometres(swc: SwcFile, scale: Scale, files: SampleFiles, notes: list[str]) -> bool:
    size = _traced_size(files)
    as_pixels = swc.points * (1, 1, slice_distance(files))
    as_micrometres = swc.points / _sides(scale)
    differences = as_pixels - as_micrometres
    if max(np.abs(differences[:, :2]).max(), np.ptp(differences[:, 2])) < 0.5:
        return False  # both readings are the same
    in_pixels, in_micrometres = _plausibility(as_pixels, size), _plausibility(as_micrometres, size)
    if in_pixels == in_micrometres > 0:
        raise AmbiguityError(
            "It states no unit, and fits its picture both in pixels and in micrometres, at "
            f"{scale} a pixel. Give --tracing-unit px or --tracing-unit um.",
            {"tracing_unit": "um"},
            {"tracing_unit": "px"},
        )
    if in_pixels or in_micrometres:
        unit = "micrometres" if in_micrometres > in_pixels else "pixels"
        notes.append(
            f"Its tracing states no unit. It fits the picture in {unit}, and is read so. "
            "--tracing-unit chooses the unit."
        )
    return in_micrometres > in_pixels


def _plausibility(points: Floats, size: Size) -> int:
    """Returns 2 if the reading fits the picture, 1 if it is only possible, and 0 if it is not."""
    share = is_inside(points[:, :2], size).mean()
    is_in_corner = (points[:, :2] / size).max() < _CORNER
    return 0 if share < 0.5 else 1 if share < _FITS or is_in_corner else 2
