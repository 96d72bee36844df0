"""Turns a sample's files into those that an item is stored as: pictures, outlines, tracings."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.pictures import encode_mask, has_orientation_tag, open_header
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
from midrib.formats.importing.pixels.channels import photograph_files
from midrib.formats.importing.pixels.class_channels import class_masks, with_classes_as_channels
from midrib.formats.importing.pixels.masks import read_shape
from midrib.formats.importing.pixels.pages import Page, pages_of
from midrib.formats.importing.pixels.stacks import Stack, read_stack
from midrib.formats.importing.samples import (
    MASK_LABELS,
    RawTarget,
    SampleFiles,
    encode_outlines,
    mask_labels_in,
    mask_role,
    masks_in,
    tracing_roles,
)
from midrib.formats.importing.stack_reading import photograph_pages, with_chosen_channel
from midrib.formats.stored.extras import EXTRA_ROLES
from midrib.limits import check_target_count


def unpack(
    files: SampleFiles, options: ImportOptions, notes: list[str], *, by_axes: bool = True
) -> list[Callable[[], SampleFiles]]:
    """Return a loader for each item that the picture gives. A loader may add to the notes.

    Without `by_axes`, a file's pages are taken as they are stored, and none is changed. Earlier
    versions read them so, and that is how their items are recognised.
    """
    if not tracing_roles(files) and (known := _from_skeleton_gt(files, options)):
        return [lambda: known]
    unpaged = (*LEGEND_ROLES, *EXTRA_ROLES, "outlines", ORIENTATION, *tracing_roles(files))
    plain = {role: data for role, data in files.items() if role in unpaged}
    picture, annotations = _stacks_of(
        {role: data for role, data in files.items() if role not in unpaged}, options, by_axes
    )
    paged = {role: stack.pages for role, stack in annotations.items()}
    counts = {len(pages) for pages in paged.values()} | ({1} if "outlines" in plain else set())
    pictures = picture.pages
    if len(files) > 1 and options.source == "image_and_shape":
        pictures = photograph_pages(picture, max(counts, default=1), notes)
    count, mask_roles = len(pictures), [mask_role(at) for at in range(len(masks_in(files)))]
    has_all_masks = count == 1 and "mask" in paged and "classes" not in paged
    if has_all_masks:
        check_target_count(sum(len(paged[role]) for role in mask_roles), 1)
        if counts != {1}:
            notes.append("Its mask has several pages, and each gives targets of its own.")
    elif others := counts - {count}:
        raise InputError(f"It and its annotation differ in their pages: {count} and {min(others)}.")
    if count > 1:
        width, height = open_header(picture.first()).size
        notes.append(f"Each of its {count:,} pages is an item. They are {width} x {height} pixels.")
    is_turned = _is_turned(picture, files["picture"]) and not any(
        _is_turned(stack, files[role]) for role, stack in annotations.items()
    )

    def annotation_files(index: int) -> SampleFiles:
        found, masks, labels = SampleFiles(), list[bytes](), list[str]()
        for role in sorted(paged.keys() - mask_roles):
            with _naming_annotation(role):
                (found[role],) = class_masks(paged[role][index], options, notes, as_one=True)
        for position, role in enumerate(mask_roles):
            for page in paged[role] if has_all_masks else [paged[role][index]]:
                with _naming_annotation(role):
                    masks += class_masks(page, options, notes)
            labels += [mask_labels_in(files).get(position, "")] * (len(masks) - len(labels))
        if MASK_LABELS in files:
            found[MASK_LABELS] = json.dumps(labels).encode()
        return found | {mask_role(position): mask for position, mask in enumerate(masks)}

    def page(index: int) -> SampleFiles:
        channels = pictures[index]
        one = _picture_files(channels, picture, options, notes) if by_axes else {}
        one = (one or {"picture": channels[0]()}) | plain | annotation_files(index)
        # LabelMe, CVAT and YOLO annotate the upright photograph. COCO's reader has already checked.
        is_upright = "outlines" in one
        if not is_turned or one["picture"] is files["picture"]:
            return with_orientation(one, options, is_upright=is_upright)
        # Only the file itself still has the tag.
        tagged = with_orientation(
            one | {"picture": files["picture"]}, options, is_upright=is_upright
        )
        return resolve_orientation(tagged, lambda _: False) | {"picture": one["picture"]}

    return [partial(page, index) for index in range(count)]


def _stacks_of(
    files: SampleFiles, options: ImportOptions, by_axes: bool
) -> tuple[Stack, dict[str, Stack]]:
    """Return the picture, and its annotations by role."""

    def read(role: str, variable: str, *, is_mask: bool) -> Stack:
        if not by_axes:
            return Stack.of_time_points(pages_of(files[role], variable))
        stack = read_stack(files[role], variable)
        return with_classes_as_channels(stack) if is_mask else stack

    # If there is an annotation, `variable` chooses its array and not the picture's.
    variable = "" if options.has_pairs else options.variable
    picture = read("picture", variable, is_mask=not options.has_photographs)
    annotations = {}
    for role in sorted(files.keys() - {"picture"}):
        with _naming_annotation(role):
            annotations[role] = read(role, options.variable, is_mask=True)
    if options.channel:
        return with_chosen_channel(picture, annotations, options.channel)
    return picture, annotations


def _picture_files(
    channels: list[Page], stack: Stack, options: ImportOptions, notes: list[str]
) -> SampleFiles:
    # An object is cut out by its picture's own values, so those are not stretched.
    if len(channels) == 1 and options.source not in ("image", "image_and_shape"):
        return {"picture": channels[0]()}
    if options.has_photographs:
        if len(channels) > 1:
            notes.append(f"Its {len(channels)} channels are blended. --channel reads one alone.")
        return photograph_files(channels, stack.channels)
    masks = class_masks(channels, options, notes, as_one=options.has_pairs)
    if len(masks) == 1:
        return {"picture": masks[0]}
    (union,) = class_masks(channels, options, [], as_one=True)
    return {"picture": union} | {mask_role(position): mask for position, mask in enumerate(masks)}


def _is_turned(stack: Stack, data: bytes) -> bool:
    """Tell whether its pages are turned by the file's EXIF tag."""
    return stack.first.is_turned and has_orientation_tag(data)


@contextmanager
def _naming_annotation(role: str) -> Iterator[None]:
    try:
        yield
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
