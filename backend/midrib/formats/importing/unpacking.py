"""Turns a sample's files into those that an item is stored as: pictures, outlines, tracings."""

from collections.abc import Callable
from functools import partial

from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.pictures import encode_mask, open_header
from midrib.formats.importing.annotations.legends import LEGEND_ROLES
from midrib.formats.importing.annotations.matlab import SKELETONS, skeleton_gt
from midrib.formats.importing.annotations.orientation import (
    ORIENTATION,
    resolve_orientation,
    turn_needed,
    turned_mask,
    with_orientation,
)
from midrib.formats.importing.content_guess import is_thin, looks_like_mask
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pixels.array_files import is_matlab, read_arrays
from midrib.formats.importing.pixels.masks import read_shape
from midrib.formats.importing.pixels.pages import Page, is_turned_frame, pages_of
from midrib.formats.importing.samples import (
    RawTarget,
    SampleFiles,
    encode_outlines,
    mask_role,
    masks_in,
    tracing_roles,
)
from midrib.formats.stored.extras import EXTRA_ROLES
from midrib.limits import check_target_count


def unpack(
    files: SampleFiles, options: ImportOptions, notes: list[str]
) -> list[Callable[[], SampleFiles]]:
    """Return a loader for each page of the picture."""
    if not tracing_roles(files) and (known := _from_skeleton_gt(files, options)):
        return [lambda: known]
    unpaged = (*LEGEND_ROLES, *EXTRA_ROLES, "outlines", ORIENTATION, *tracing_roles(files))
    plain = {role: data for role, data in files.items() if role in unpaged}
    # If there is an annotation, `variable` chooses its array and not the picture's.
    variable = "" if options.has_pairs else options.variable
    paged = {"picture": pages_of(files["picture"], variable)}
    for role in files.keys() - plain.keys() - paged.keys():
        paged[role] = _annotation_pages(role, files[role], options.variable)
    count = len(paged["picture"])
    turned = {role for role, pages in paged.items() if is_turned_frame(pages[0], files[role])}
    if (
        count > 1
        and len(files) > 1
        and options.source == "image_and_shape"
        and all(len(pages) == 1 for role, pages in paged.items() if role != "picture")
    ):
        notes.append(
            f"It has {count:,} pages or channels but one annotation, so the first is used."
        )
        paged["picture"], count = paged["picture"][:1], 1
    if count == 1 and "mask" in paged and "classes" not in paged:
        roles = map(mask_role, range(len(masks_in(files))))
        masks = [page for role in roles for page in paged.pop(role)]
        check_target_count(len(masks), 1)
        if len(masks) > len(masks_in(files)):
            notes.append("Its mask has several pages, and each gives targets of its own.")
        paged |= {mask_role(position): [page] for position, page in enumerate(masks)}
    counts = {len(pages) for pages in paged.values()} | ({1} if "outlines" in plain else set())
    if others := counts - {count}:
        raise InputError(f"It and its annotation differ in their pages: {count} and {min(others)}.")
    if count > 1:
        width, height = open_header(paged["picture"][0]()).size
        notes.append(f"Each of its {count:,} pages is an item. They are {width} x {height} pixels.")

    def page(index: int) -> SampleFiles:
        one = {role: pages[index]() for role, pages in paged.items()} | plain
        # LabelMe, CVAT and YOLO annotate the upright photograph. COCO's reader has already checked.
        is_upright = "outlines" in one
        if turned != {"picture"}:
            return with_orientation(one, options, is_upright=is_upright)
        # Only the stack itself still has the tag.
        tagged = with_orientation(
            one | {"picture": files["picture"]}, options, is_upright=is_upright
        )
        return resolve_orientation(tagged, lambda _: False) | {"picture": one["picture"]}

    return [partial(page, index) for index in range(count)]


def _annotation_pages(role: str, data: bytes, variable: str) -> list[Page]:
    try:
        return pages_of(data, variable)
    except InputError as error:
        raise annotation_error("skeleton" if role == "skeleton" else "mask", error) from error


def annotation_error(what: str, error: InputError) -> InputError:
    """A refusal is reported under the picture's name, so this says which file is at fault."""
    offers = error.offers if isinstance(error, AmbiguityError) else ()
    return AmbiguityError(f"Its {what} cannot be used. {error}", *offers)


def _from_skeleton_gt(files: SampleFiles, options: ImportOptions) -> SampleFiles | None:
    """A file that holds only a skeleton takes its shape from the picture, if that is a mask."""
    role = next(role for role in ("skeleton", "mask", "picture") if role in files)
    is_alone, is_wanted = role == "picture", options.source == "skeleton"
    if options.source in ("image", "object") or not is_matlab(files[role]) or "mask 2" in files:
        return None
    arrays = {} if options.variable else read_arrays(files[role])
    if (found := skeleton_gt(arrays)) is None:
        if is_wanted and is_alone:
            raise InputError(f"It has none of the variables mysaving_mat, {', '.join(SKELETONS)}.")
        return None
    (shape, skeleton), picture = found, None if is_alone else pages_of(files["picture"])[0]()
    if shape is None and not is_wanted and not is_thin(skeleton):
        return None  # such as a mask that is called `gt`
    if picture:
        turn = turn_needed(picture, (skeleton.shape[1], skeleton.shape[0]), options)
        shape, skeleton = (
            shape if shape is None else turned_mask(shape, turn),
            turned_mask(skeleton, turn),
        )
    if shape is None and picture and looks_like_mask(picture):
        shape = read_shape(picture)
    if shape is None:
        name = next(name for name in SKELETONS if name in arrays)
        raise AmbiguityError(
            "The .mat file holds a skeleton but no shape. Upload its shape with it"
            + ("." if is_wanted else f", or give --variable {name} to take it as the shape."),
            *([] if is_wanted else [{"variable": name}]),
        )
    outlines = encode_outlines([RawTarget("", shape, skeleton)])
    return {"picture": picture or encode_mask(shape), "outlines": outlines}
