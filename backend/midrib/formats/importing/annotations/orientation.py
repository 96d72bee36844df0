"""Aligns an annotation with a photograph that its EXIF tag turns.

Some tools show such a photograph upright, and others as it is stored. An annotation from the second
kind must be turned as the photograph is. An item's files then have the role `orientation`, which
holds the tag's value as one digit.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from midrib.errors import AmbiguityError
from midrib.formats.files.pictures import open_header, orientation_of, translate_decoder_errors
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.samples import RawTarget, SampleFiles, masks_in, tracing_roles
from midrib.formats.stored.extras import EXTRAS, read_extras
from midrib.formats.stored.outlines import read_outlines
from midrib.formats.stored.polylines import POLYLINES, read_polylines
from midrib.skeleton.arrays import Floats, Size

ORIENTATION = "orientation"
ASPECT_TOLERANCE = 0.02
_UNDECIDED = b"?"  # replaces the digit until `resolve_orientation` has run
_Value = TypeVar("_Value", bound=np.generic)

# By the tag's value: whether x and y change places, and then whether x and y are mirrored.
_STEPS = {
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}


def with_orientation(
    files: SampleFiles, options: ImportOptions, *, is_upright: bool = False
) -> SampleFiles:
    """Adds the role `orientation` to the files, if their annotation must be turned.

    `is_upright` is for formats whose tools show a photograph upright.
    """
    pictures = [*masks_in(files), *(files[r] for r in ("classes", "skeleton") if r in files)]
    is_annotated = pictures or "outlines" in files or tracing_roles(files)
    if ORIENTATION in files or not is_annotated or orientation_of(files["picture"]) == 1:
        return files
    if any(orientation_of(picture) != 1 for picture in pictures):
        return files  # it has a tag of its own
    size = None
    if POLYLINES in files:
        size = read_polylines(files[POLYLINES]).size
    elif "outlines" in files:
        targets = read_outlines(files["outlines"]).targets
        if not (outlines := targets or read_extras(files.get(EXTRAS)).ignored):
            return files
        size = outlines[0].shape.size[::-1]
    elif pictures:
        size = _stored_size(pictures[0])
    try:
        turn = turn_needed(files["picture"], size, options, is_upright=is_upright)
    except AmbiguityError:
        return files | {ORIENTATION: _UNDECIDED}
    return files if turn == 1 else files | {ORIENTATION: str(turn).encode()}


def turn_needed(
    picture: bytes, size: Size | None, options: ImportOptions, *, is_upright: bool = False
) -> int:
    """Returns the EXIF orientation to apply to an annotation of this size. 1 leaves it as it is."""
    if (orientation := orientation_of(picture)) == 1:
        return 1
    if size:
        stored = _stored_size(picture)
        fits_stored = has_aspect_of(size, stored)
        if not (fits_stored and has_aspect_of(size, _turned_size(stored, orientation))):
            return orientation if fits_stored else 1
    if options.mask_orientation == "auto" and not is_upright:
        raise _orientation_question()
    return orientation if options.mask_orientation == "stored" else 1


def resolve_orientation(files: SampleFiles, is_known: Callable[[SampleFiles], bool]) -> SampleFiles:
    """Resolves an ambiguous orientation as the dataset already has it, or else asks the person."""
    if files.get(ORIENTATION) != _UNDECIDED:
        return files
    upright = {role: data for role, data in files.items() if role != ORIENTATION}
    stored = upright | {ORIENTATION: str(orientation_of(files["picture"])).encode()}
    if known := next(filter(is_known, (upright, stored)), None):
        return known
    raise _orientation_question()


def _orientation_question() -> AmbiguityError:
    return AmbiguityError(
        "Its EXIF tag turns it, and its annotation could fit it upright or as it is stored. "
        "Give --mask-orientation upright or --mask-orientation stored.",
        {"mask_orientation": "upright"},
        {"mask_orientation": "stored"},
    )


def has_aspect_of(size: Size, other: Size) -> bool:
    width, height = size
    return abs(width * other[1] / other[0] - height) <= ASPECT_TOLERANCE * height + 1


def annotated_size(files: SampleFiles, upright_size: Size) -> Size:
    """Returns the picture's width and height as its annotator saw it."""
    return _turned_size(upright_size, int(files.get(ORIENTATION, 1)))


def turned_upright(
    targets: list[RawTarget], files: SampleFiles, notes: list[str]
) -> list[RawTarget]:
    if ORIENTATION not in files:
        return targets
    notes.append("Its EXIF tag turns it upright, and its annotation is turned with it.")
    orientation = int(files[ORIENTATION])

    def turned(target: RawTarget) -> RawTarget:
        # Beside a skeleton, the shape is the picture itself, which is upright already.
        shape = target.shape if "skeleton" in files else turned_mask(target.shape, orientation)
        skeleton = None if target.skeleton is None else turned_mask(target.skeleton, orientation)
        if tracing := target.tracing:
            flat = _turned_points(tracing.points[:, :2], shape.shape, orientation)
            tracing = replace(tracing, points=np.column_stack([flat, tracing.points[:, 2]]))
        drawn = None if target.drawn is None else turned_mask(target.drawn, orientation)
        return replace(target, shape=shape, skeleton=skeleton, tracing=tracing, drawn=drawn)

    return [turned(target) for target in targets]


def turned_mask(mask: NDArray[_Value], orientation: int) -> NDArray[_Value]:
    swaps, mirrors_x, mirrors_y = _STEPS.get(orientation, (False, False, False))
    mask = mask.T if swaps else mask
    return np.ascontiguousarray(mask[:: -1 if mirrors_y else 1, :: -1 if mirrors_x else 1])


def _turned_points(points: Floats, upright_shape: tuple[int, ...], orientation: int) -> Floats:
    swaps, *mirrors = _STEPS[orientation]
    points = points[:, ::-1] if swaps else points
    return np.where(mirrors, np.array(upright_shape[::-1]) - 1 - points, points)


def _turned_size(size: Size, orientation: int) -> Size:
    return size[::-1] if orientation >= 5 else size


def upright_size(picture: bytes) -> Size:
    return _turned_size(_stored_size(picture), orientation_of(picture))


def _stored_size(picture: bytes) -> Size:
    with translate_decoder_errors():
        header = open_header(picture)
        # Pillow gives a TIFF's size as it is once upright.
        is_tiff = header.format == "TIFF"
        return _turned_size(header.size, orientation_of(picture)) if is_tiff else header.size
